// `deriving`: the instances that a programmer would write for a type, as syntax.
#pragma once

#include <string>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/syntax/syntax.h"

namespace beans::elab {

// Commands that declare instances of the prelude's class `class_name` for `types`, which are one
// inductive type or structure, or a mutual group. The commands are elaborated in the root namespace
// with nothing open, and name the user's constants as "_root_.FULL.NAME". Throws CompileError at
// `span` for a class that cannot be derived.
std::vector<const syntax::Node*> derive(syntax::Arena& arena, const std::string& class_name,
                                        const std::vector<const core::Declaration*>& types, Span span);

}  // namespace beans::elab
