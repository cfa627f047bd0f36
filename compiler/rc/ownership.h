// Where a function's variables come from, and which uses take a reference (see compiler/ir/ir.h).
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::rc {

// Whether `instr` takes a reference from its argument at `position`.
bool takes(const ir::Program& program, const ir::Instr& instr, size_t position);

// Whether the result of `instr` is read from its first argument, and holds no reference of its own.
bool is_read(const ir::Instr& instr);

// Whether the result of `instr` needs no counting, whatever its arguments are.
bool is_immortal(const ir::Instr& instr);

// An index of a function's definitions. It stays valid while the instructions stay where they are.
struct Definitions {
  explicit Definitions(const ir::Function& function);

  const ir::Instr* of(ir::VarId var) const { return instrs[var.index]; }
  const std::vector<ir::Param>& params_of(ir::JoinId join) const { return joins[join.index]->params; }
  bool is_projection(ir::VarId var, ir::VarId value, uint32_t field) const;

  std::vector<const ir::Instr*> instrs;  // by variable; null for a parameter
  std::vector<const ir::Exit*> joins;
};

}  // namespace beans::rc
