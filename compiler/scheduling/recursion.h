// The cycles of calls, which may go through closures, and through the tasks and thunks that run them.
#pragma once

#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"

namespace beans::scheduling {

class Recursion {
 public:
  explicit Recursion(const ir::Program& program);

  // Whether `instr`, which stands in `function`, may run that function again before it is done.
  bool may_return_to(ir::FunctionId function, const ir::Instr& instr) const;
  // Whether `instr` lies on a cycle that has no poll, and is where to break it.
  bool needs_poll(ir::FunctionId function, const ir::Instr& instr) const;

 private:
  // Of graphs whose last node stands for every closure.
  ir::Components all_;
  ir::Components unpolled_;        // only the steps that no poll precedes
  ir::Components unpolled_calls_;  // of those, only calls and applications
};

}  // namespace beans::scheduling
