// The ownership of operands and results.
#include "compiler/rc/ownership.h"

#include "compiler/ir/primitives.h"

namespace beans::rc {

using namespace ir;

bool takes(const Program& program, const Instr& instr, size_t position) {
  switch (instr.op) {
    case Op::Fork:
    case Op::Call: return !program[instr.callee].params[position].borrowed;
    case Op::Primitive: return !primitive(instr.primitive).params[position].borrowed;
    case Op::Construct:
    case Op::Apply: return !instr.lends(position);
    case Op::Await: return position == 0;
    case Op::Project:
    case Op::Inc: return false;
    default: return true;
  }
}

bool takes_any(const Program& program, const Function& function, const Instr& instr) {
  for (size_t i = 0; i < instr.args.size(); ++i) {
    if (takes(program, instr, i) && program.types.is_counted(function.type_of(instr.args[i]))) return true;
  }
  return false;
}

bool is_read(const Instr& instr) {
  return instr.op == Op::Project || (instr.op == Op::Primitive && primitive(instr.primitive).result.borrowed);
}

VarId source_of(const Program& program, const Instr& instr) {
  if (is_read(instr)) return instr.args[0];
  const std::optional<uint32_t> lender = instr.op == Op::Call ? program[instr.callee].lender : std::nullopt;
  return lender ? instr.args[*lender] : VarId();
}

bool is_immortal(const Instr& instr) {
  switch (instr.op) {
    case Op::Literal:
    case Op::Hole: return true;
    case Op::Construct:
    case Op::Pap:
    case Op::Call: return instr.args.empty();
    default: return false;
  }
}

bool owns_result(const Program& program, const Function& function, const Instr& instr) {
  return instr.result.valid() && program.types.is_counted(function.type_of(instr.result)) &&
         !source_of(program, instr).valid() && !is_view(instr) && !is_immortal(instr);
}

}  // namespace beans::rc
