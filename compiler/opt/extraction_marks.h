// How far `@[never_extract]` and `compiler.extract_closed false` reach.
#pragma once

#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// What Lean does with a function before it looks for closed terms.
struct Unfolding {
  std::vector<bool> is_inlined;
  std::vector<bool> shows_mark;  // it is `@[never_extract]`, or its call is replaced by code with such a call
  std::vector<bool> shows_users_mark;  // the same, without `panic` and `dbgTrace`
};

Unfolding find_unfolding(const Program& program);

// By function: whether it runs on behalf of one that wants no constants. The optimiser may have moved that
// one's literals into it.
std::vector<bool> find_opted_out(const Program& program);

}  // namespace beans::opt
