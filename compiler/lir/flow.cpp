// Walks of the graph of blocks, and of the graph of functions and data.
#include "compiler/lir/flow.h"

#include <algorithm>
#include <utility>

namespace beans::lir {
namespace {

void add_registers(const std::vector<Operand>& operands, RegisterSet& live) {
  for (Operand operand : operands) {
    if (operand.is_register()) live.insert(operand.as_register());
  }
}

}  // namespace

Flow::Flow(const Function& function)
    : predecessors(function.blocks.size()),
      starts_loop(function.blocks.size()),
      is_arm_(function.blocks.size()) {
  std::vector<bool> is_open(function.blocks.size());
  // Each open block, with how many of its targets are yet to be followed.
  std::vector<std::pair<BlockId, size_t>> path{
      {function.entry, function[function.entry].exit.targets.size()}};
  while (!path.empty()) {
    const BlockId block = path.back().first;
    is_open[block.index] = path.back().second != 0;
    if (!is_open[block.index]) {
      order.push_back(block);
      path.pop_back();
      continue;
    }
    const BlockId target = function[block].exit.targets[--path.back().second];
    if (is_open[target.index]) starts_loop[target.index] = true;
    if (predecessors[target.index].empty() && target != function.entry)
      path.emplace_back(target, function[target].exit.targets.size());
    predecessors[target.index].push_back(block);
  }
  std::ranges::reverse(order);
  for (BlockId block : order)
    is_arm_[block.index] = predecessors[block.index].size() == 1 && function[block].params.empty();
}

// Follows each use back to where its register is set, so the cost is that of the answer.
Liveness::Liveness(const Function& function, const Flow& flow) : on_entry_(function.blocks.size()) {
  std::vector<RegisterSet> set_in(function.blocks.size());
  std::vector<std::pair<BlockId, Register>> pending;
  for (BlockId id : flow.order) {
    const Block& block = function[id];
    RegisterSet& live = on_entry_[id.index];
    add_registers(block.exit.args, live);
    for (size_t i = block.instrs.size(); i-- > 0;) {
      step_back(block.instrs[i], live);
      set_in[id.index].insert(block.instrs[i].results.begin(), block.instrs[i].results.end());
    }
    for (Register param : block.params) {
      live.erase(param);
      set_in[id.index].insert(param);
    }
    for (Register needed : live) pending.emplace_back(id, needed);
  }
  while (!pending.empty()) {
    const auto [block, needed] = pending.back();
    pending.pop_back();
    for (BlockId before : flow.predecessors[block.index]) {
      if (!set_in[before.index].contains(needed) && on_entry_[before.index].insert(needed).second)
        pending.emplace_back(before, needed);
    }
  }
}

RegisterSet Liveness::before(const Block& block, size_t position) const {
  RegisterSet live;
  for (BlockId target : block.exit.targets) live.insert(on_entry(target).begin(), on_entry(target).end());
  add_registers(block.exit.args, live);
  for (size_t i = block.instrs.size(); i-- > position;) step_back(block.instrs[i], live);
  return live;
}

void Liveness::step_back(const Instr& instr, RegisterSet& live) {
  for (Register result : instr.results) live.erase(result);
  add_registers(instr.args, live);
}

ir::Graph find_mentions(const Program& program) {
  const size_t first_datum = program.functions.size();
  ir::Graph mentions(first_datum + program.data.size());
  const auto mention = [&](size_t node, const std::vector<Operand>& operands) {
    for (Operand operand : operands) {
      if (operand.kind == Operand::Kind::Datum) mentions[node].push_back(first_datum + operand.value);
    }
  };
  for (size_t id = 0; id < first_datum; ++id) {
    const Function& function = program.functions[id];
    for (BlockId block : function.blocks.empty() ? std::vector<BlockId>() : Flow(function).order) {
      mention(id, function[block].exit.args);
      for (const Instr& instr : function[block].instrs) {
        mention(id, instr.args);
        if (instr.callee.valid()) mentions[id].push_back(instr.callee.index);
      }
    }
  }
  for (size_t id = 0; id < program.data.size(); ++id) {
    mention(first_datum + id, program.data[id].contents);
    for (FunctionId function : program.data[id].functions) {
      if (function.valid()) mentions[first_datum + id].push_back(function.index);
    }
  }
  return mentions;
}

Needed::Needed(const Program& program) {
  const size_t first_datum = program.functions.size();
  const ir::Graph mentions = find_mentions(program);
  std::vector<uint32_t> starts{program.entry.index};
  for (const Export& exported : program.exports) starts.push_back(exported.function.index);
  const std::vector<bool> reached = ir::reachable(mentions, starts);
  for (const std::vector<uint32_t>& component : ir::find_components(mentions).members) {
    for (uint32_t node : component) {
      if (reached[node] && node < first_datum) functions.emplace_back(node);
    }
  }
  for (size_t id = 0; id < program.data.size(); ++id) {
    if (reached[first_datum + id]) data.emplace_back(id);
  }
}

}  // namespace beans::lir
