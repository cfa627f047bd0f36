// Which values may come to be updated in place. A pass that keeps such a value alive for longer, or gives
// it a second holder, turns that update into a copy.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// Follows λpure's data flow without regard to order, so it errs towards "may". The answers hold while no
// function or type is added.
class Updates {
 public:
  // A set of the types whose objects can be updated. In a large program some of them share a bit.
  using Kinds = uint64_t;
  static constexpr Kinds kSequences = (Kinds{1} << 44U) - 1;  // arrays and strings; the rest: cells, thunks

  explicit Updates(const Program& program);

  // What a value of this type may hold. A world holds whatever is in references.
  Kinds within(TypeId type) const { return within_[type.index]; }
  // What the result of `instr` may have in common with its argument `arg`.
  Kinds passed_on(const Function& function, const Instr& instr, VarId arg) const;
  // What `instr` may update, while it runs, in its argument at `position`.
  Kinds by(const Function& function, const Instr& instr, size_t position) const;
  // By variable: what may be updated in it later, here or after the function has returned.
  std::vector<Kinds> later_in(const Function& function) const { return trace(function, ~Kinds{0}); }

 private:
  void classify(const TypeTable& types);
  std::vector<Kinds> trace(const Function& function, Kinds in_result) const;

  std::vector<Kinds> own_;  // by type: its own bit, if it has one
  std::vector<Kinds> within_;
  std::vector<std::vector<Kinds>> in_parameters_;  // by function
  Kinds by_closures_ = 0;                          // what any closure may update in its arguments
};

}  // namespace beans::ir
