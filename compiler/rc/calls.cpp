// Call graphs.
#include "compiler/rc/calls.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/primitives.h"

namespace beans::rc {

using namespace ir;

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
      const bool acts = instr.op == Op::Primitive && primitive(instr.primitive).takes_world;
      if (acts || instr.op == Op::Apply || has_property(instr, kBlocks)) observes[index] = true;
    });
  }
  return reaching(call_graph(program), std::move(observes));
}

bool ever_spawns(const Program& program) {
  bool spawns = false;
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) { spawns |= has_property(instr, kSpawns); });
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
    return has_property(instr, kKeep) || (instr.op == Op::Call && panics[instr.callee.index]);
  });
}

std::vector<bool> find_loops(const Function& function) {
  std::vector<bool> loops(function.join_count);
  std::vector<bool> entered(function.join_count);
  // Blocks come in order, a join point's scope before its body, and nothing after that can jump to it.
  std::unordered_map<const Block*, JoinId> bodies;
  for_each_block(function.body, [&](const Block& block) {
    if (auto body = bodies.find(&block); body != bodies.end()) entered[body->second.index] = true;
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Join) bodies.emplace(&exit.body(), exit.join);
    if (exit.kind == ExitKind::Jump && entered[exit.join.index]) loops[exit.join.index] = true;
  });
  return loops;
}

bool has_property(const Instr& instr, uint32_t mask) {
  if (instr.op == Op::Fork) return (mask & (kSpawns | kShares)) != 0;
  if (instr.op == Op::Await) return (mask & (kShares | kBlocks)) != 0;
  return instr.op == Op::Primitive && primitive(instr.primitive).has(mask);
}

bool is_plain(const Instr& instr) {
  switch (instr.op) {
    case Op::Literal:
    case Op::Construct:
    case Op::Project:
    case Op::Pap:
    case Op::MakeArray:
    case Op::Hole: return true;
    case Op::Primitive:
      return !primitive(instr.primitive).takes_world &&
             !has_property(instr, kUpdates | kSpawns | kShares | kBlocks | kKeep | kNoReturn);
    default: return false;
  }
}

}  // namespace beans::rc
