// Which uses take a reference (see compiler/ir/ir.h).
#pragma once

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/ir.h"

namespace beans::rc {

// Whether `instr` takes a reference from its argument at `position`.
bool takes(const ir::Program& program, const ir::Instr& instr, size_t position);

// Whether it takes one from any argument of a counted type.
bool takes_any(const ir::Program& program, const ir::Function& function, const ir::Instr& instr);

// Whether the result of `instr` is read from its first argument, and holds no reference of its own.
bool is_read(const ir::Instr& instr);

// What the result of `instr` is read from, if anything: as above, or the argument that lends the result of a
// call.
ir::VarId source_of(const ir::Program& program, const ir::Instr& instr);

// Whether it builds a flat value of borrowed fields, to be lent to the function's caller.
inline bool is_view(const ir::Instr& instr) { return instr.op == ir::Op::Construct && instr.lent != 0; }

// Whether the result of `instr` needs no counting, whatever its arguments are.
bool is_immortal(const ir::Instr& instr);

// Whether the result of `instr` is of a counted type, and comes with a reference that must be given up.
bool owns_result(const ir::Program& program, const ir::Function& function, const ir::Instr& instr);

}  // namespace beans::rc
