// Finds the tasks that are spawned and got within one function, and makes them a Fork and an Await.
//
// Such a task cannot outlive the function's frame, so it is kept there and costs no allocation. Its
// captures are the arguments of a call that has been put off: they are borrowed if the callee borrows
// them, so a parallel walk over a shared structure counts nothing. Only publication makes a closure.
#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/liveness.h"
#include "compiler/ir/primitives.h"
#include "compiler/scheduling/passes.h"

namespace beans::scheduling {

using namespace ir;

namespace {

// By variable: whether it is a task of the default priority, whose closure was made for it alone.
std::vector<bool> find_plain_spawns(const Program& program, const Function& function) {
  const Definitions definitions(function);
  const std::vector<uint32_t> uses = count_uses(function);
  std::vector<bool> tasks(function.vars.size());

  for_each_block(function.body, [&](const Block& block) {
    VarSet closures;
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::Pap && uses[instr.result.index] == 1 &&
          instr.args.size() + 1 == program[instr.callee].params.size()) {
        closures.push_back(instr.result);
      }
      if (!instr.is(Prim::task_spawn)) continue;
      const Instr* priority = definitions.of(instr.args[1]);
      tasks[instr.result.index] = uses[instr.result.index] != 0 &&
                                  std::count(closures.begin(), closures.end(), instr.args[0]) != 0 &&
                                  priority != nullptr && priority->op == Op::Literal && priority->text == "0";
    }
  });

  return tasks;
}

// Of `tasks`, those whose one use on every path is a `get`.
std::vector<bool> keep_those_got_once(const Function& function, const std::vector<bool>& tasks) {
  const Liveness liveness(function, tasks);
  std::vector<bool> kept = tasks;
  for_each_block(function.body, [&](const Block& block) {
    const VarSet& at_exit = liveness.at_exit(block);
    VarSet got;
    for (const Instr& instr : block.instrs) {
      for (VarId arg : instr.args) {
        if (!tasks[arg.index]) continue;
        if (!instr.is(Prim::task_get) || contains(at_exit, arg) ||
            std::count(got.begin(), got.end(), arg) != 0) {
          kept[arg.index] = false;
        }
        got.push_back(arg);
      }
    }
    const Exit& exit = block.exit;
    if (exit.value.valid()) kept[exit.value.index] = false;
    for (VarId arg : exit.args) kept[arg.index] = false;
    for (size_t arm = 0; exit.kind == ExitKind::Case && arm < exit.blocks.size(); ++arm) {
      for (VarId task : at_exit) {
        if (!contains(liveness.at_entry(exit.blocks[arm]), task)) kept[task.index] = false;
      }
    }
  });
  return kept;
}

void rewrite_as_forks(Block& block, const std::vector<bool>& forked) {
  std::vector<Instr>& instrs = block.instrs;
  for (size_t i = 0; i < instrs.size(); ++i) {
    if (instrs[i].is(Prim::task_get) && forked[instrs[i].args[0].index]) instrs[i].op = Op::Await;
    if (!instrs[i].is(Prim::task_spawn) || !forked[instrs[i].result.index]) continue;
    const auto closure = std::find_if(instrs.begin(), instrs.end(),
                                      [&](const Instr& instr) { return instr.result == instrs[i].args[0]; });
    instrs[i] = {.op = Op::Fork,
                 .result = instrs[i].result,
                 .args = std::move(closure->args),
                 .span = instrs[i].span,
                 .callee = closure->callee};
    instrs.erase(closure);
    --i;
  }
}

}  // namespace

void forks(Program& program) {
  for (Function& function : program.functions) {
    const std::vector<bool> tasks = find_plain_spawns(program, function);
    if (std::find(tasks.begin(), tasks.end(), true) == tasks.end()) continue;
    const std::vector<bool> forked = keep_those_got_once(function, tasks);
    for_each_block(function.body, [&](Block& block) { rewrite_as_forks(block, forked); });
  }
}

}  // namespace beans::scheduling
