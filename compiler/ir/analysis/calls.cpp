// Call graphs.
#include "compiler/ir/analysis/calls.h"

#include <algorithm>
#include <utility>

namespace beans::ir {

const Instr* tail_call(const Block& block) {
  if (block.exit.kind != ExitKind::Return || block.instrs.empty()) return nullptr;
  const Instr& last = block.instrs.back();
  return last.op == Op::Call && last.result == block.exit.value && !last.args.empty() ? &last : nullptr;
}

Graph call_graph(const Program& program) {
  Graph graph(program.functions.size());
  for (size_t caller = 0; caller < graph.size(); ++caller) {
    for_each_instr(program.functions[caller].body, [&](const Instr& instr) {
      if (instr.op == Op::Call) graph[caller].push_back(instr.callee.index);
    });
  }
  return graph;
}

Components tail_call_groups(const Program& program) {
  Graph graph(program.functions.size());
  for (size_t caller = 0; caller < graph.size(); ++caller) {
    for_each_block(program.functions[caller].body, [&](const Block& block) {
      if (const Instr* call = tail_call(block)) graph[caller].push_back(call->callee.index);
    });
  }
  return find_components(graph);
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
