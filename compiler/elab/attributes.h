// The attributes that are more than a flag: they need a finished declaration, or change what follows it.
#pragma once

#include "compiler/elab/declaration_group.h"

namespace beans::elab {

// Carries out those of a definition or theorem that has just been declared. `place` is inside its name.
void apply_own_attributes(Environment& environment, const CommandPlace& place, const Node* modifiers,
                          core::Declaration* declaration);

// Carries out an Attribute command.
void apply_attribute_command(Environment& environment, const CommandPlace& place, const Node* command);

}  // namespace beans::elab
