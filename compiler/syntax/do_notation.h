// Turns `do` blocks into ordinary terms.
#pragma once

#include "compiler/syntax/syntax.h"

namespace beans::syntax {

// The meaning of the Do node `block` at the type `monad result_type`. Both may be Elaborated nodes;
// the result mentions them many times. Blocks nested inside terms are left as Do nodes.
// The monad `Id` is recognised by the text "Id" on its node. Throws CompileError.
const Node* expand_do(Arena& arena, const Node* block, const Node* monad, const Node* result_type);

}  // namespace beans::syntax
