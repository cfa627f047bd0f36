// Builds the body of one IR function from top to bottom, and drops what it does not use.
#pragma once

#include <unordered_set>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::lower {

class FunctionBuilder {
 public:
  explicit FunctionBuilder(ir::Function& function) : function_(function), block_(&function.body) {}

  ir::Function& function() const { return function_; }

  // Instructions go to this block from now on. Blocks do not move while the function is built.
  void continue_in(ir::Block* block) { block_ = block; }

  ir::VarId emit(ir::Instr instr, ir::TypeId type);
  ir::Exit& end_block(ir::Exit exit);
  // Ends the block with a new join point, and goes on in its scope.
  ir::Exit& open_join(Span span);
  // As open_join, for a scope that only computes the arguments of the join point.
  ir::Exit& open_value_join(Span span);

  // Removes pure computations whose results are not used.
  void remove_unused();

 private:
  bool is_unused_computation(const ir::Exit& join, const std::vector<bool>& used) const;
  void sweep(ir::Block& block, std::vector<bool>& used);

  ir::Function& function_;
  ir::Block* block_;
  std::unordered_set<ir::JoinId> value_joins_;
};

}  // namespace beans::lower
