// Call graphs.
#include "compiler/ir/analysis/calls.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/ir/analysis/closure_kinds.h"

namespace beans::ir {
namespace {

// The instruction of that operation whose result `block` returns at once, or null.
const Instr* returned(const Block& block, Op op) {
  if (block.exit.kind != ExitKind::Return || block.instrs.empty()) return nullptr;
  const Instr& last = block.instrs.back();
  return last.op == op && last.result == block.exit.value && !last.args.empty() ? &last : nullptr;
}

Graph tail_call_graph(const Program& program) {
  Graph graph(program.functions.size());
  for (size_t caller = 0; caller < graph.size(); ++caller) {
    for_each_block(program.functions[caller].body, [&](const Block& block) {
      if (const Instr* call = tail_call(block)) graph[caller].push_back(call->callee.index);
    });
  }
  return graph;
}

}  // namespace

const Instr* tail_call(const Block& block) { return returned(block, Op::Call); }

Graph call_graph(const Program& program) {
  Graph graph(program.functions.size());
  for (size_t caller = 0; caller < graph.size(); ++caller) {
    for_each_instr(program.functions[caller].body, [&](const Instr& instr) {
      if (instr.op == Op::Call) graph[caller].push_back(instr.callee.index);
    });
  }
  return graph;
}

Components tail_call_groups(const Program& program) { return find_components(tail_call_graph(program)); }

// Each way to apply a closure is a node after the functions, so the graph stays as small as the program.
TailCycles::TailCycles(const Program& program) : is_entered_as_closure(program.functions.size()) {
  const ClosureKinds kinds(program);
  Graph graph = tail_call_graph(program);
  std::map<std::pair<TypeId, size_t>, uint32_t> applications;
  for (size_t caller = 0; caller < program.functions.size(); ++caller) {
    const Function& function = program.functions[caller];
    for_each_block(function.body, [&](const Block& block) {
      const Instr* apply = returned(block, Op::Apply);
      if (apply == nullptr) return;
      const TypeId type = function.type_of(apply->args[0]);
      const auto [node, is_new] = applications.try_emplace({type, apply->args.size() - 1}, graph.size());
      graph[caller].push_back(node->second);
      if (!is_new) return;
      graph.emplace_back();
      for (FunctionId callee : kinds.callees(type, apply->args.size() - 1))
        graph.back().push_back(callee.index);
    });
  }
  cycle_of = find_components(graph).of;
  for (const auto& [application, node] : applications) {
    for (uint32_t callee : graph[node]) {
      if (cycle_of[callee] == cycle_of[node]) is_entered_as_closure[callee] = true;
    }
  }
}

std::vector<bool> find_observers(const Program& program) {
  std::vector<bool> observes(program.functions.size());
  for (size_t index = 0; index < observes.size(); ++index) {
    for_each_instr(program.functions[index].body, [&](const Instr& instr) {
      if (instr.op == Op::Apply || effects_of(instr).has(kActs | kBlocks)) observes[index] = true;
    });
  }
  return reaching(call_graph(program), std::move(observes));
}

bool ever_spawns(const Program& program) {
  bool spawns = false;
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) { spawns |= effects_of(instr).has(kSpawns); });
  }
  return spawns;
}

std::vector<bool> find_panics(const Program& program) {
  std::vector<bool> panics(program.functions.size());
  for (const std::vector<uint32_t>& component : find_components(call_graph(program)).members) {
    for (uint32_t index : component) panics[index] = is_panic(program.functions[index].body, panics);
  }
  return panics;
}

bool is_panic(const Block& block, const std::vector<bool>& panics) {
  return std::any_of(block.instrs.begin(), block.instrs.end(), [&](const Instr& instr) {
    return effects_of(instr).has(kReports) || (instr.op == Op::Call && panics[instr.callee.index]);
  });
}

}  // namespace beans::ir
