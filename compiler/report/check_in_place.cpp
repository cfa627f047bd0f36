// Holds functions marked `-- beans: in-place` to their promise.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/report/costs.h"
#include "compiler/support/diagnostics.h"

namespace beans::report {

using namespace ir;

namespace {

// Direct callees, and every function that a closure of an applied type may stand for.
Graph possible_callees(const Program& program, const std::vector<bool>& panics) {
  const ClosureKinds closures(program);
  Graph callees;
  for (const Function& function : program.functions) {
    std::vector<uint32_t>& own = callees.emplace_back();
    for_each_normal_block(function, panics, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (instr.op == Op::Call && !instr.args.empty()) own.push_back(instr.callee.index);
        if (instr.op != Op::Apply) continue;
        for (FunctionId target : closures.callees(function.type_of(instr.args[0]), instr.args.size() - 1))
          own.push_back(target.index);
      }
    });
  }
  return callees;
}

}  // namespace

void check_in_place(const Program& program) {
  auto is_marked = [](const Function& function) { return function.in_place; };
  if (std::none_of(program.functions.begin(), program.functions.end(), is_marked)) return;
  const auto allocations = find_allocations(program);
  const Graph callees = possible_callees(program, find_panics(program));

  for (uint32_t index = 0; index < callees.size(); ++index) {
    const Function& marked = program.functions[index];
    if (!marked.in_place) continue;
    auto reject_any_in = [&](uint32_t culprit) {
      if (allocations[culprit].empty()) return;
      const Allocation& first = allocations[culprit][0];
      const Span place = first.instr->span;
      const SourceDefinition* written = program.source_map.find(place);
      const std::string& name = written != nullptr ? written->name : program.functions[culprit].lean_name;
      throw CompileError(
          place.is_users() ? place : marked.span,
          fmt::format("`{}` is marked in-place, but {} {}", marked.lean_name,
                      name == marked.lean_name ? "it" : "it calls `" + name + "`, which", first.text));
    };
    reject_any_in(index);
    const std::vector<bool> called = reachable(callees, {index});
    for (uint32_t callee = 0; callee < called.size(); ++callee) {
      if (called[callee]) reject_any_in(callee);
    }
  }
}

}  // namespace beans::report
