// See recursion.h.
#include "compiler/scheduling/recursion.h"

#include <optional>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/primitives.h"

namespace beans::scheduling {

using namespace ir;

namespace {

bool is_call(const Instr& instr) { return instr.op == Op::Call || instr.op == Op::Apply; }

// The node that `instr` may run, at once or as a task.
std::optional<uint32_t> target_of(const Instr& instr, uint32_t any_closure) {
  if (instr.op == Op::Call || instr.op == Op::Fork) return instr.callee.index;
  if (instr.op == Op::Apply || effects_of(instr).has(kSpawns) || instr.has(kForces)) return any_closure;
  return std::nullopt;
}

// Calls `visit` with each instruction, and whether every path to it has polled.
template <class Visit>
void visit_with_polls(const Block& block, bool polled, std::vector<bool>& polled_at_join,
                      const Visit& visit) {
  for (const Instr& instr : block.instrs) {
    polled |= instr.op == Op::Poll && !instr.if_big;
    visit(instr, polled);
  }
  const Exit& exit = block.exit;
  if (exit.kind == ExitKind::Jump && !polled) polled_at_join[exit.join.index] = false;
  for (const Block& next : exit.blocks) {
    const bool is_body = exit.kind == ExitKind::Join && &next == &exit.body();
    visit_with_polls(next, is_body ? bool(polled_at_join[exit.join.index]) : polled, polled_at_join, visit);
  }
}

bool is_on_cycle(const Components& components, FunctionId function, const Instr& instr) {
  const std::optional<uint32_t> target = target_of(instr, components.of.size() - 1);
  return target && components.of[*target] == components.of[function.index];
}

}  // namespace

Recursion::Recursion(const Program& program) {
  const uint32_t any_closure = program.functions.size();
  Graph all(any_closure + 1);
  Graph unpolled = all;
  Graph unpolled_calls = all;
  for (uint32_t caller = 0; caller < any_closure; ++caller) {
    const Function& function = program.functions[caller];
    std::vector<bool> polled_at_join(function.join_count, true);
    visit_with_polls(function.body, false, polled_at_join, [&](const Instr& instr, bool polled) {
      const std::optional<uint32_t> target = target_of(instr, any_closure);
      if (!target) return;
      all[caller].push_back(*target);
      if (!polled) unpolled[caller].push_back(*target);
      if (!polled && is_call(instr)) unpolled_calls[caller].push_back(*target);
    });
  }
  const ClosureKinds closures(program);
  for (const auto& [type, kinds] : closures.by_type()) {
    for (const ClosureKind& kind : kinds) all[any_closure].push_back(kind.function.index);
  }
  unpolled[any_closure] = unpolled_calls[any_closure] = all[any_closure];
  all_ = find_components(all);
  unpolled_ = find_components(unpolled);
  unpolled_calls_ = find_components(unpolled_calls);
}

// A fork runs at its Await, which does not name it.
bool Recursion::may_return_to(FunctionId function, const Instr& instr) const {
  return instr.op == Op::Await ? bool(all_.on_cycle[function.index]) : is_on_cycle(all_, function, instr);
}

// A cycle through a task or thunk polls there, so its calls need not poll as well.
bool Recursion::needs_poll(FunctionId function, const Instr& instr) const {
  return is_on_cycle(is_call(instr) ? unpolled_calls_ : unpolled_, function, instr);
}

}  // namespace beans::scheduling
