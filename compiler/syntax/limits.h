// What the parser refuses, so that no input exhausts the stack or the memory of a later stage.
#pragma once

#include <cstddef>

namespace beans::syntax::limits {

constexpr size_t file_bytes = size_t{8} << 20;
// Terms, blocks and scopes inside one another.
constexpr size_t nesting = 2000;
// Links of a chain: operators, arguments, items, `let`s, `else if`s, or elements of a `do` block,
// counted together with those of the chains around it.
constexpr size_t chain = 200'000;
// Terms made by all uses of the program's own notations.
constexpr size_t notation_nodes = 2'000'000;

}  // namespace beans::syntax::limits
