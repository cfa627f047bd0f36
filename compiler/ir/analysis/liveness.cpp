// Liveness in two walks, with no fixed point: upwards for what a block and those below it mention,
// then downwards to add what the join points that it jumps to need.
#include "compiler/ir/analysis/liveness.h"

#include <algorithm>
#include <iterator>

namespace beans::ir {

namespace {

template <class Id>
void normalise(std::vector<Id>& set) {
  std::sort(set.begin(), set.end());
  set.erase(std::unique(set.begin(), set.end()), set.end());
}

template <class Id>
void unite(std::vector<Id>& set, const std::vector<Id>& more) {
  if (more.empty()) return;
  std::vector<Id> both;
  both.reserve(set.size() + more.size());
  std::set_union(set.begin(), set.end(), more.begin(), more.end(), std::back_inserter(both));
  set = std::move(both);
}

void remove_params(VarSet& set, const std::vector<Param>& params) {
  for (const Param& param : params) std::erase(set, param.var);
}

}  // namespace

bool contains(const VarSet& set, VarId var) { return std::binary_search(set.begin(), set.end(), var); }

Liveness::Liveness(const Function& function, const std::vector<bool>& tracked)
    : tracked_(tracked), joins_(function.join_count) {
  collect_uses(function.body);
  for_each_block(function.body, [&](const Block& block) { add_targets_uses(block); });
}

const Liveness::Sets& Liveness::collect_uses(const Block& block) {
  Sets sets;
  auto note = [&](VarSet& set, VarId var) {
    if (var.valid() && tracked_[var.index]) set.push_back(var);
  };

  const Exit& exit = block.exit;
  note(sets.at_exit, exit.value);
  for (VarId arg : exit.args) note(sets.at_exit, arg);
  normalise(sets.at_exit);
  if (exit.kind == ExitKind::Jump) sets.targets.push_back(exit.join);
  for (const Block& below : exit.blocks) {
    const Sets& inner = collect_uses(below);
    unite(sets.at_exit, inner.at_entry);
    unite(sets.targets, inner.targets);
  }
  if (exit.kind == ExitKind::Join) {
    remove_params(sets.at_exit, exit.params);
    std::erase(sets.targets, exit.join);
  }

  VarSet defined;
  sets.at_entry = sets.at_exit;
  for (const Instr& instr : block.instrs) {
    note(defined, instr.result);
    note(sets.at_entry, instr.token);
    for (VarId arg : instr.args) note(sets.at_entry, arg);
  }
  normalise(defined);
  normalise(sets.at_entry);
  std::erase_if(sets.at_entry, [&](VarId var) { return contains(defined, var); });
  return blocks_[&block] = std::move(sets);
}

void Liveness::add_targets_uses(const Block& block) {
  Sets& sets = blocks_.at(&block);
  for (JoinId target : sets.targets) {
    unite(sets.at_entry, joins_[target.index]);
    unite(sets.at_exit, joins_[target.index]);
  }
  if (block.exit.kind != ExitKind::Join) return;
  const Sets& body = blocks_.at(&block.exit.body());
  VarSet needed = body.at_entry;
  remove_params(needed, block.exit.params);
  for (JoinId target : body.targets) unite(needed, joins_[target.index]);
  joins_[block.exit.join.index] = std::move(needed);
}

}  // namespace beans::ir
