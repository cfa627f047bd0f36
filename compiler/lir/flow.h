// The order of a function's blocks, and which registers are still needed where.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/lir/lir.h"

namespace beans::lir {

struct Flow {
  explicit Flow(const Function& function);

  // Whether control comes to the block from one place only, and passes it nothing.
  bool is_arm(BlockId block) const { return is_arm_[block.index]; }

  bool has_loop() const { return std::ranges::count(starts_loop, true) != 0; }

  // The blocks that the entry reaches. Each comes after those that lead to it, except round a loop.
  std::vector<BlockId> order;
  std::vector<std::vector<BlockId>> predecessors;  // by block
  std::vector<bool> starts_loop;                   // by block

 private:
  std::vector<bool> is_arm_;
};

using RegisterSet = std::set<Register>;

class Liveness {
 public:
  Liveness(const Function& function, const Flow& flow);

  // Without its parameters.
  const RegisterSet& on_entry(BlockId block) const { return on_entry_[block.index]; }
  // Before the instruction at `position`, or before the exit.
  RegisterSet before(const Block& block, size_t position) const;

  static void step_back(const Instr& instr, RegisterSet& live);

 private:
  std::vector<RegisterSet> on_entry_;
};

// Visits the instructions of the blocks that the entry reaches. `F` is Function or const Function.
template <class F, class Visit>
void for_each_instr(F& function, Visit visit) {
  for (BlockId block : Flow(function).order) {
    for (auto& instr : function[block].instrs) visit(instr);
  }
}

// Which functions and data each of them names. The nodes are the functions, and then the data.
ir::Graph find_mentions(const Program& program);

// The functions and the data that the entry needs. Callees come before their callers, recursion aside.
struct Needed {
  explicit Needed(const Program& program);

  std::vector<FunctionId> functions;
  std::vector<DatumId> data;
};

}  // namespace beans::lir
