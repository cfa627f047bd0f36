// Handles the base cases of a branching recursion without a call.
//
// Half the calls of a function like `fib`, or of a walk over a tree, end in a base case, where entering
// and leaving cost more than the work. Its recursive calls go to a guard: a copy of its first tests and
// of the short paths after them, small enough to stand in each caller. Any other path of the
// guard calls the function, which starts again, so the tests must change nothing.
#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/ownership.h"
#include "compiler/reshape/passes.h"

namespace beans::reshape {

using namespace ir;

namespace {

// In instructions and tests.
constexpr int kLongestBaseCase = 10;
constexpr size_t kLargestGuard = 24;

// Whether some path calls the function and then goes on to another call of it, or to a loop's next turn.
bool branches(const Function& function, FunctionId self) {
  const std::vector<bool> loops = find_loops(function);
  std::vector<bool> called_before(function.join_count);
  bool found = false;
  auto visit = [&](const auto& again, const Block& block, bool has_called) -> void {
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::Call && instr.callee == self) found |= std::exchange(has_called, true);
    }
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump && has_called) {
      called_before[exit.join.index] = true;
      found |= loops[exit.join.index];
    }
    for (const Block& next : exit.blocks) {
      const bool is_body = exit.kind == ExitKind::Join && &next == &exit.body();
      again(again, next, is_body ? bool(called_before[exit.join.index]) : has_called);
    }
  };
  visit(visit, function.body, false);
  return found;
}

class GuardBuilder {
 public:
  GuardBuilder(const Program& program, FunctionId self)
      : program_(program),
        self_(self),
        function_(program[self]),
        definitions_(function_),
        loops_(find_loops(function_)),
        renamed_(function_.vars.size()),
        guard_{.name = function_.name + " guard",
               .lean_name = function_.lean_name,
               .span = function_.span,
               .result = function_.result,
               .version = Version::Guard} {}

  std::optional<Function> run() {
    for (const Param& param : function_.params) guard_.params.push_back({bind(param.var), param.borrowed});
    std::optional<Block> body = peel(function_.body, {});
    if (!body) return std::nullopt;
    size_t size = 0;
    for_each_block(*body, [&](const Block& block) { size += block.instrs.size() + 1; });
    if (size > kLargestGuard) return std::nullopt;
    guard_.body = std::move(*body);
    return std::move(guard_);
  }

 private:
  struct Path {
    int steps_left = kLongestBaseCase;
    bool may_restart = true;
    bool in_loop = false;
  };

  VarId bind(VarId var) {
    const Variable& variable = function_.vars[var.index];
    return renamed_[var.index] = guard_.new_var(variable.type, variable.name);
  }

  Instr copy_of(Instr instr) {
    for (VarId& arg : instr.args) arg = renamed_[arg.index];
    for (KeptField& kept : instr.kept) kept.var = renamed_[kept.var.index];
    if (instr.token.valid()) instr.token = renamed_[instr.token.index];
    if (instr.result.valid()) instr.result = bind(instr.result);
    return instr;
  }

  // A copy of `block` with its jumps followed, or nothing if it leads to no base case.
  std::optional<Block> peel(const Block& block, Path path) {
    // A test of ownership only picks a version, and this one will do for a base case.
    if (block.instrs.size() == 1 && block.instrs[0].has(kTestsCount)) return peel(block.exit.blocks[0], path);
    std::vector<Instr> instrs;
    for (const Instr& instr : block.instrs) {
      // No turn of the loop has ended yet, so its context is still empty.
      if (instr.op == Op::EmptyContext) continue;
      if (instr.op == Op::Plug) {
        renamed_[instr.result.index] = renamed_[instr.args[1].index];
        continue;
      }
      const Effects effects = effects_of(instr);
      if (!effects.has_only(kComputes | kAllocates | kCounts) || --path.steps_left < 0) return std::nullopt;
      path.may_restart &= effects.only_computes() && !rc::takes_any(program_, function_, instr) &&
                          !rc::owns_result(program_, function_, instr);
      instrs.push_back(copy_of(instr));
    }
    std::optional<Block> rest = peel(block.exit, path);
    if (rest) rest->instrs.insert(rest->instrs.begin(), instrs.begin(), instrs.end());
    return rest;
  }

  std::optional<Block> peel(const Exit& exit, Path path) {
    switch (exit.kind) {
      case ExitKind::Return: return Block{.exit = Exit::ret(renamed_[exit.value.index], exit.span)};
      case ExitKind::Join: return peel(exit.scope(), path);
      case ExitKind::Jump: return peel_jump(exit, path);
      case ExitKind::Case: return peel_case(exit, path);
      default: return std::nullopt;
    }
  }

  std::optional<Block> peel_jump(const Exit& jump, Path path) {
    if (loops_[jump.join.index] && std::exchange(path.in_loop, true)) return std::nullopt;
    const Exit& definition = *definitions_.joins[jump.join.index];
    for (size_t i = 0; i < jump.args.size(); ++i)
      renamed_[definition.params[i].var.index] = renamed_[jump.args[i].index];
    return peel(definition.body(), path);
  }

  std::optional<Block> peel_case(const Exit& cases, Path path) {
    if (--path.steps_left < 0) return std::nullopt;
    const VarId value = renamed_[cases.value.index];
    std::vector<Block> arms;
    bool restarts = false;
    for (const Block& arm : cases.blocks) {
      std::optional<Block> peeled = peel(arm, path);
      restarts |= !peeled;
      if (!peeled) continue;
      peeled->labels = arm.labels;
      arms.push_back(std::move(*peeled));
    }
    if (arms.empty() || (restarts && !path.may_restart)) return std::nullopt;
    if (restarts) add_restart(cases, arms);
    return Block{.exit = Exit::cases(value, std::move(arms), cases.span)};
  }

  // One arm for all the values of `cases` that `arms` leave out.
  void add_restart(const Exit& cases, std::vector<Block>& arms) {
    Instr call{.op = Op::Call, .result = guard_.new_var(guard_.result), .span = guard_.span, .callee = self_};
    for (const Param& param : guard_.params) call.args.push_back(param.var);
    Block restart{.instrs = {call}, .exit = Exit::ret(call.result, call.span)};
    if (!arms.back().labels.empty()) return arms.push_back(std::move(restart));
    for (const Block& arm : cases.blocks) {
      auto is_same = [&](const Block& kept) { return kept.labels == arm.labels; };
      if (std::none_of(arms.begin(), arms.end(), is_same))
        restart.labels.insert(restart.labels.end(), arm.labels.begin(), arm.labels.end());
    }
    arms.insert(arms.end() - 1, std::move(restart));
  }

  const Program& program_;
  FunctionId self_;
  const Function& function_;
  Definitions definitions_;
  std::vector<bool> loops_;
  std::vector<VarId> renamed_;  // by variable of the function: its copy on the current path
  Function guard_;
};

}  // namespace

void base_cases(Program& program) {
  const auto count = static_cast<uint32_t>(program.functions.size());
  for (uint32_t index = 0; index < count; ++index) {
    const FunctionId self(index);
    if (program[self].inline_hint == InlineHint::Never || program[self].lender ||
        !branches(program[self], self))
      continue;
    std::optional<Function> guard = GuardBuilder(program, self).run();
    if (!guard) continue;
    const FunctionId added = program.add(std::move(*guard));
    for_each_block(program[self].body, [&](Block& block) {
      for (Instr& instr : block.instrs) {
        if (instr.op == Op::Call && instr.callee == self && &instr != tail_call(block)) instr.callee = added;
      }
    });
  }
}

}  // namespace beans::reshape
