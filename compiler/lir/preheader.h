// The code before a loop's fast copy. It computes what no turn changes, and bounds what the index decides. If
// any of its tests fails, the original loop runs instead.
#pragma once

#include "compiler/lir/builder.h"
#include "compiler/lir/loop.h"

namespace beans::lir {

// The least and the greatest of a Nat in any turn. Both are small.
struct Bounds {
  Operand least;
  Operand most;
};

// A parameter of the header that only rises to a limit, or only falls.
struct Induction {
  Register param;
  Bounds bounds;
  bool rises = false;
  BlockId tested_in;  // if valid, the bounds hold only after this block's test
};

class Preheader {
 public:
  // Nothing leads to it until `finish`.
  Preheader(Program& program, Function& function, const Loop& loop);

  // The value, computed here, if it is the same in each turn.
  std::optional<Operand> invariant(Operand value);
  // The same of a Nat or Int, which is then required to be small.
  std::optional<Operand> small_invariant(Operand value);
  // An array that has the size that this one has in each turn.
  std::optional<Operand> array_of_same_size(Operand array);
  std::optional<Induction> find_induction();

  // Of nat_add and the like on numbers within these bounds. It requires that no result overflows.
  Bounds apply(ir::Prim operation, Bounds left, Bounds right);
  Operand small(ir::Prim operation, Operand left, Operand right);
  Operand word(ir::Prim operation, Operand left, Operand right);
  Operand plain(Operand number);
  Operand compute(Instr instr, Slot result) { return out_.add(std::move(instr), {result})[0]; }
  void require(Operand condition);
  void require_element(Operand array, Operand index, const Slots& element);

  // Puts it on the ways into the loop, and has it go on to `copy`.
  void finish(BlockId copy, Value args);

 private:
  bool is_invariant(Operand value);
  bool can_hoist(const Instr& instr);
  std::optional<Induction> as_induction(size_t position);
  bool is_step(Operand next, Register param, ir::Prim operation);
  // The number that `index` is below if the branch that ends `block` takes its first target.
  std::optional<Operand> limit_tested(BlockId block, Operand index);
  BlockId first_test() const;
  std::optional<Operand> limit_of_turns(size_t position);
  Operand larger(Operand a, Operand b) { return small(ir::Prim::nat_add, small(ir::Prim::nat_sub, a, b), b); }

  Function& function_;
  const Loop& loop_;
  Builder out_;
  BlockId start_;
  BlockId fallback_;
  std::map<Register, bool> is_invariant_;
  std::map<Register, Operand> hoisted_;
  std::map<Operand, Operand> plain_;
  std::set<Operand> known_small_;
  std::set<Operand> required_;
  std::set<std::pair<Operand, Operand>> elements_;
};

}  // namespace beans::lir
