// Arity raising: a function that does no work before it returns a closure takes the closure's arguments
// itself, and its former calls become closures. No work is delayed or repeated, as there is none.
//
// A function that does work first keeps its arity. Where its result is applied at once, inline gives that
// caller a longer copy.
#include <algorithm>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

// How many more arguments every closure that the function returns takes before it runs.
size_t free_arity(const Program& program, const Function& function) {
  if (function.is_constant() || program.types.kind(function.result) != TypeKind::Function) return 0;
  // Its calls count as effects, and must not turn into closures that could be dropped.
  auto is_world = [&](const Param& param) { return function.type_of(param.var) == kWorld; };
  if (function.inline_hint == InlineHint::Never || is_world(function.params.back())) return 0;

  const Definitions definitions(function);
  size_t arity = SIZE_MAX;
  for_each_block(function.body, [&](const Block& block) {
    if (!std::all_of(block.instrs.begin(), block.instrs.end(),
                     [](const Instr& instr) { return effects_of(instr).is_free(); }))
      arity = 0;
    if (block.exit.kind != ExitKind::Return) return;
    const Instr* closure = definitions.of(block.exit.value, Op::Pap);
    bool known = closure != nullptr;
    arity = std::min(arity, known ? program[closure->callee].params.size() - closure->args.size() : 1);
  });
  return arity == SIZE_MAX ? 0 : arity;
}

}  // namespace

void add_parameters(const TypeTable& types, Function& function, size_t count) {
  std::vector<VarId> added;
  for (size_t i = 0; i < count; ++i) {
    const Type& closure = types[function.result];
    added.push_back(function.new_var(closure.args[0]));
    function.params.push_back({added.back()});
    function.result = closure.args[1];
  }
  for_each_block(function.body, [&](Block& block) {
    if (block.exit.kind != ExitKind::Return) return;
    Instr apply{
        .op = Op::Apply, .result = function.new_var(function.result), .args = added, .span = block.exit.span};
    apply.args.insert(apply.args.begin(), block.exit.value);
    block.exit.value = apply.result;
    block.instrs.push_back(std::move(apply));
  });
}

void arity(Workspace& workspace) {
  Program& program = workspace.program;
  std::vector<bool> raised(program.functions.size());
  for (size_t i = 0; i < raised.size(); ++i) {
    size_t count = free_arity(program, program.functions[i]);
    if (count > 0) add_parameters(program.types, program.functions[i], count);
    raised[i] = count > 0;
  }
  for (Function& function : program.functions) {
    for_each_instr(function.body, [&](Instr& instr) {
      if (instr.op == Op::Call && raised[instr.callee.index]) instr.op = Op::Pap;
    });
  }
  workspace.forget(raised);
}

}  // namespace beans::opt
