// Finding the constants and namespaces that a name stands for.
#pragma once

#include "compiler/elab/environment.h"

namespace beans::elab {

struct GlobalName {
  std::vector<const core::Declaration*> candidates;  // several if the name is overloaded
  std::vector<std::string> fields;                   // the components left over, for dot notation
};

// Follows Lean: the longest prefix that names a constant; enclosing namespaces before open ones.
GlobalName resolve_global(Environment& environment, const Scope& scope, std::string_view name);

// The one constant that the identifier names. Throws if there is none.
const core::Declaration* resolve_constant(Environment& environment, const Scope& scope,
                                          const syntax::Node* identifier);

std::vector<std::string> resolve_namespace(Environment& environment, const Scope& scope,
                                           const syntax::Node* name);

// `scope` after the Open command `open`.
Scope with_open(Environment& environment, Scope scope, const syntax::Node* open);

// Whether scoped instances of that namespace apply.
bool is_namespace_active(const Scope& scope, const std::string& name);

}  // namespace beans::elab
