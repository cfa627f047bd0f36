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
         !is_read(instr) && !is_immortal(instr);
}

}  // namespace beans::rc
