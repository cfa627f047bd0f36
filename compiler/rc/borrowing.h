// Which parameters of a program in λpure are best borrowed.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::rc {

// Why a parameter is not borrowed.
struct OwnershipReason {
  std::string text;  // empty if it is borrowed, or holds no reference
  Span span;
};

// By function, then by parameter.
using OwnershipReasons = std::vector<std::vector<OwnershipReason>>;

struct Borrowing {
  // By function, then by variable: it is a borrowed parameter, of the function or of a join point.
  std::vector<std::vector<bool>> borrowed;
  OwnershipReasons reasons;
};

// `will_reuse`: a cell that could be reused is a reason to own it.
Borrowing find_borrowing(const ir::Program& program, bool will_reuse);

}  // namespace beans::rc
