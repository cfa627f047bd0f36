// A function of the prelude has the explicit parameters of its namesake in Lean, but may order its implicit
// ones in another way, and take fewer proofs and instances.
#pragma once

#include "compiler/core/declaration.h"

namespace beans::import {

// A term of `lean_type` that calls `function`. It is `function` itself if the parameters agree, and null if
// Lean's arguments do not determine the prelude's.
const core::Term* adapt(const core::Declaration& function, const core::Term* lean_type);

}  // namespace beans::import
