// Which of a chosen set of variables are still to be used, at the edges of each block.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// Sorted, without repeats.
using VarSet = std::vector<VarId>;

bool contains(const VarSet& set, VarId var);

// Blocks are known by address: their instructions may change afterwards, but they must not move.
class Liveness {
 public:
  // `tracked` says for each variable whether it is of interest.
  Liveness(const Function& function, const std::vector<bool>& tracked);

  const VarSet& at_entry(const Block& block) const { return blocks_.at(&block).at_entry; }
  // Before the exit, so with the exit's own operands.
  const VarSet& at_exit(const Block& block) const { return blocks_.at(&block).at_exit; }
  // What a jump to `join` must keep, apart from its arguments.
  const VarSet& at_join(JoinId join) const { return joins_[join.index]; }

 private:
  struct Sets {
    VarSet at_entry;
    VarSet at_exit;
    std::vector<JoinId> targets;  // the outer join points that it jumps to, sorted
  };

  const Sets& collect_uses(const Block& block);
  void add_targets_uses(const Block& block);

  const std::vector<bool>& tracked_;
  std::unordered_map<const Block*, Sets> blocks_;
  std::vector<VarSet> joins_;
};

}  // namespace beans::ir
