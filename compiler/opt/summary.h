// What the rewriter needs to know about a function before it copies the body.
#pragma once

#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// A function whose calls here, two or more, all hand their result straight to the same place.
struct LocalCallee {
  FunctionId callee;
  JoinId continuation;  // invalid for the function's return
  uint32_t calls = 0;
};

struct Summary {
  Summary(const Function& summarised, FunctionId id);

  const Function& function;
  size_t size;
  bool recursive = false;  // it names itself
  bool branches = false;
  bool builds_result = true;    // it returns nothing but new cells
  std::vector<uint32_t> uses;   // by variable; a case does not count
  std::vector<bool> inspected;  // by variable: by a case, a projection or an application
  std::vector<bool> loops;      // by join point: its body jumps to it
  std::vector<LocalCallee> local_callees;
  std::vector<FunctionId> closures;  // the functions that it makes closures of
};

// Whether the block ends by returning `var`, or by jumping with it alone.
bool hands_on(const Exit& exit, VarId var);

}  // namespace beans::opt
