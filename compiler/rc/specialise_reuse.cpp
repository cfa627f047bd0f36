// Finds the fields that a reused cell holds already, so that only the others are written (Perceus,
// section 2.5).
#include "compiler/ir/analysis/definitions.h"
#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

void specialise_reuse(Program& program) {
  for (Function& function : program.functions) {
    const Definitions definitions(function);
    for_each_instr(function.body, [&](Instr& instr) {
      if (instr.op != Op::Construct || !instr.token.valid() || definitions.of(instr.token) == nullptr) return;
      const Instr& reset = *definitions.of(instr.token);
      const VarId cell = reset.args[0];
      if (function.type_of(cell) != function.type_of(instr.result) || reset.ctor != instr.ctor) return;
      for (uint32_t field = 0; field < instr.args.size(); ++field) {
        if (definitions.is_projection(instr.args[field], cell, field)) instr.unchanged.push_back(field);
      }
    });
  }
}

}  // namespace beans::rc
