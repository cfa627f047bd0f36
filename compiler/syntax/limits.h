// What the parser refuses. Within these, support/budget.h bounds the work of all stages.
#pragma once

#include <cstddef>

namespace beans::syntax::limits {

constexpr size_t file_bytes = size_t{8} << 20;
// Brackets, blocks, branches and scopes inside one another.
constexpr size_t nesting = 2000;
// Links of a chain: operators, arguments, items, `let`s, `else if`s, or elements of a `do` block,
// counted together with those of the chains around it.
constexpr size_t chain = 200'000;

}  // namespace beans::syntax::limits
