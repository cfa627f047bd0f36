// Where a function's variables and join points are defined.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// An index of a function's definitions. It stays valid while the instructions stay where they are.
struct Definitions {
  explicit Definitions(const Function& function);

  const Instr* of(VarId var) const { return instrs[var.index]; }
  // Null unless `var` is the result of this operation.
  const Instr* of(VarId var, Op op) const {
    return of(var) != nullptr && of(var)->op == op ? of(var) : nullptr;
  }
  const std::vector<Param>& params_of(JoinId join) const { return joins[join.index]->params; }
  bool is_projection(VarId var, VarId value, uint32_t field) const;

  std::vector<const Instr*> instrs;  // by variable; null for a parameter
  std::vector<const Exit*> joins;
};

// Whether the word, as a Nat, is as likely as not too large for a small value, going by its own instruction.
bool may_fill_word(const Definitions& definitions, VarId word);

// For each join point, whether its own body jumps to it.
std::vector<bool> find_loops(const Function& function);

}  // namespace beans::ir
