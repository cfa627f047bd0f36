// Marks the functions that do a thing themselves, and then all that call them.
#include "compiler/ir/analysis/reach.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/definitions.h"

namespace beans::ir {
namespace {

constexpr size_t kCostly = 200;  // steps

bool runs_closure(const Instr& instr) { return instr.op == Op::Apply || instr.is(Prim::thunk_get); }

bool is_costly_by_itself(const Instr& instr) {
  if (instr.op == Op::MakeArray) return instr.args.size() >= kCostly;
  if (instr.op != Op::Primitive) return instr.op == Op::Apply;
  // An empty array's room is only set aside.
  if (instr.is(Prim::array_with_capacity)) return false;
  return instr.has(kSlow) || !instr.has(kConstantTime | kHasSmallForm);
}

}  // namespace

Reach::Reach(const Program& program) {
  const Graph calls = find_calls(program);
  waits_ = acts_ = users_code_ = std::vector<bool>(calls.size());
  for (size_t id = 0; id < program.functions.size(); ++id) {
    users_code_[id] = program.functions[id].span.is_users();
    for_each_instr(program.functions[id].body, [&](const Instr& instr) {
      if (instr.has(kWaitsForTask)) waits_[id] = true;
      if (instr.is(Prim::world_new)) acts_[id] = true;
    });
  }
  for (std::vector<bool>* marks : {&waits_, &acts_, &users_code_})
    *marks = reaching(calls, std::move(*marks));
  measure(program, find_components(calls));
}

Graph Reach::find_calls(const Program& program) {
  Graph calls(program.functions.size());
  const auto node_of = [&](TypeId type, size_t operands) {
    const auto [entry, is_new] = applications_.try_emplace({type, operands}, calls.size());
    if (is_new) calls.emplace_back();
    return entry->second;
  };
  for (size_t id = 0; id < program.functions.size(); ++id) {
    const Function& function = program.functions[id];
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.op == Op::Call) calls[id].push_back(instr.callee.index);
      if (runs_closure(instr)) {
        const uint32_t applied = node_of(function.type_of(instr.args[0]), instr.args.size());
        calls[id].push_back(applied);
      } else if (instr.is(Prim::thunk_new)) {
        const uint32_t forced = node_of(function.type_of(instr.result), 1);
        const uint32_t applied = node_of(function.type_of(instr.args[0]), 2);
        calls[forced].push_back(applied);
      }
    });
  }
  const ClosureKinds closures(program);
  for (const auto& [application, node] : applications_) {
    for (FunctionId callee : closures.callees(application.first, application.second - 1))
      calls[node].push_back(callee.index);
  }
  return calls;
}

void Reach::measure(const Program& program, const Components& components) {
  steps_.assign(components.of.size(), kCostly);
  for (const std::vector<uint32_t>& members : components.members) {
    const uint32_t id = members[0];
    if (components.on_cycle[id] || id >= program.functions.size()) continue;
    const Function& function = program.functions[id];
    size_t steps = kCostly * std::ranges::count(find_loops(function), true);
    for_each_instr(function.body, [&](const Instr& instr) {
      if (is_costly_by_itself(instr)) steps += kCostly;
      if (!instr.args.empty()) steps += 1 + (instr.op == Op::Call ? steps_[instr.callee.index] : 0);
      // Only the first use of a constant computes it, but that may be this one.
      if (instr.op == Op::Call && instr.args.empty() && is_costly(instr)) steps += kCostly;
    });
    steps_[id] = std::min(steps, kCostly);
  }
}

bool Reach::is_costly(const Instr& instr) const {
  return instr.op == Op::Call ? steps_[instr.callee.index] == kCostly : is_costly_by_itself(instr);
}

bool Reach::leads_to(const std::vector<bool>& marks, const Function& function, const Instr& instr) const {
  if (instr.op == Op::Call) return marks[instr.callee.index];
  return runs_closure(instr) && marks[applications_.at({function.type_of(instr.args[0]), instr.args.size()})];
}

}  // namespace beans::ir
