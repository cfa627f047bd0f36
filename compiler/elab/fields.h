// Dot notation: fields of structures, and functions in the namespace of the receiver's type.
#pragma once

#include "compiler/elab/application.h"

namespace beans::elab {

// `receiver.name arguments`.
Typed apply_field(Elaborator& elaborator, Typed receiver, const std::string& name, Arguments arguments,
                  const core::Term* expected);

// `type.casesOn subject cases` as a match.
const Node* cases_as_match(Elaborator& elaborator, const core::Declaration* type, const Node* subject,
                           const Arguments& cases);

// The field `name`, own or inherited, of a value of a structure type; no term if there is none.
Typed project_field(Typed value, const std::string& name);

// `function`, which takes a structure's parameters and then the structure, applied to `value`.
Typed apply_to_structure(const core::Declaration* function, Typed value);

}  // namespace beans::elab
