// The `where` and `let rec` functions of a definition, as constants of their own: `f.go`.
#pragma once

#include "compiler/elab/environment.h"

namespace beans::elab {

// Publishes those that capture nothing but the definition's parameters, which they take first.
void publish_local_functions(Environment& environment, const core::Declaration* definition,
                             const Scope* scope);

}  // namespace beans::elab
