// Marks each pure instruction that may wait for a task, so that no later pass drops or moves it.
//
// It runs when the optimiser knows what Lean's does and no more, so what is left here waits on Lean too.
// Later passes may find that the result is not needed, as when no task of the program ever fails and the
// source looks only for a failure. But a program may count on the task's having ended.
#include "compiler/ir/analysis/reach.h"
#include "compiler/opt/passes.h"

namespace beans::opt {

void keep_waits(Workspace& workspace) {
  Program& program = workspace.program;
  const Reach reach(program);
  for (Function& function : program.functions) {
    for_each_instr(function.body, [&](Instr& instr) {
      // A call that gives an action only prepares it, and must be free to join with its application.
      const bool gives_action = instr.op != Op::Primitive &&
                                program.types.kind(function.type_of(instr.result)) == TypeKind::Function;
      instr.may_wait |=
          reach.may_wait_for_task(function, instr) && !must_run(function, instr) && !gives_action;
    });
  }
}

}  // namespace beans::opt
