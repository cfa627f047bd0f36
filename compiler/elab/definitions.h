// `def`, `abbrev`, `instance`, `opaque` and `theorem`.
#pragma once

#include "compiler/elab/declaration_group.h"

namespace beans::elab {

// One definition, or a mutual group. In the prelude a value waits until something needs it.
void declare_definitions(Environment& environment, const CommandPlace& place, const Nodes& nodes);

// `deriving C` on a type synonym: the instance of the type that it stands for.
void derive_for_synonym(Environment& environment, const CommandPlace& place, const core::Declaration* synonym,
                        const Node* class_syntax);

}  // namespace beans::elab
