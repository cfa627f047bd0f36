// A turn has no cycle, so one pass over the blocks in order follows each value.
#include "compiler/lir/loop.h"

#include <algorithm>

namespace beans::lir {
namespace {

bool is_same_value(Operand a, Operand b) { return a.kind == b.kind && a.value == b.value; }

bool is_element_update(const Instr& instr) {
  return instr.op == Op::Primitive &&
         (ir::primitive(instr.primitive).has(ir::kKeepsSize) || instr.primitive == ir::Prim::array_push);
}

bool is_array_read(const Instr& instr) {
  using enum ir::Prim;
  return instr.op == Op::Primitive &&
         (instr.primitive == array_size || instr.primitive == array_has || instr.primitive == array_get);
}

}  // namespace

std::vector<Loop> Loop::innermost_of(const Function& function, const Flow& flow) {
  std::vector<size_t> position(function.blocks.size());
  for (size_t i = 0; i < flow.order.size(); ++i) position[flow.order[i].index] = i;
  std::vector<Loop> loops;
  for (BlockId header : flow.order) {
    if (!flow.starts_loop[header.index]) continue;
    std::vector<BlockId> members{header};
    std::set<BlockId> seen{header};
    bool is_simple = true;
    for (size_t i = 0; i < members.size() && is_simple; ++i) {
      for (BlockId before : flow.predecessors[members[i].index]) {
        const bool is_earlier = position[before.index] < position[header.index];
        if ((i == 0 && is_earlier) || !seen.insert(before).second) continue;
        is_simple = is_simple && !is_earlier && !flow.starts_loop[before.index];
        members.push_back(before);
      }
    }
    std::ranges::sort(members, {}, [&](BlockId block) { return position[block.index]; });
    if (is_simple) loops.push_back(Loop(function, flow, std::move(members)));
  }
  return loops;
}

Loop::Loop(const Function& function, const Flow& flow, std::vector<BlockId> members)
    : blocks(std::move(members)), function_(&function) {
  for (size_t i = 0; i < blocks.size(); ++i) positions_[blocks[i]] = i;
  for (BlockId before : flow.predecessors[header().index]) {
    if (contains(before)) {
      turns.push_back({before, &function[before].exit.args});
    } else {
      entries.push_back(before);
    }
  }
  for (BlockId id : blocks) trace_block(id, flow);
  const std::vector<Register>& params = function[header()].params;
  for (size_t i = 0; i < params.size(); ++i) {
    const auto keeps = [&](const Turn& turn) {
      return is_same_value(original((*turn.args)[i]), function.operand(params[i]));
    };
    if (!std::ranges::all_of(turns, keeps)) changing_.insert(params[i]);
  }
  find_always_run();
  find_carried();
}

void Loop::trace_block(BlockId id, const Flow& flow) {
  const Block& block = (*function_)[id];
  for (size_t i = 0; i < block.params.size() && id != header(); ++i) {
    Value args;
    for (BlockId before : flow.predecessors[id.index])
      args.push_back(original((*function_)[before].exit.args[i]));
    const auto all_alike = [&](auto view) {
      return std::ranges::all_of(args, [&](Operand arg) { return is_same_value(view(arg), view(args[0])); });
    };
    changing_.insert(block.params[i]);
    if (all_alike(std::identity())) {
      copies_.emplace(block.params[i], args[0]);
      continue;
    }
    if (all_alike([&](Operand arg) { return first_state(arg); }))
      first_states_.emplace(block.params[i], first_state(args[0]));
    merged_.emplace(block.params[i], std::move(args));
  }
  for (const Instr& instr : block.instrs) {
    for (size_t i = 0; i < instr.results.size(); ++i) {
      const Register result = instr.results[i];
      changing_.insert(result);
      if (instr.op == Op::Move && are_alike(instr.args[i].slot, function_->slot_of(result))) {
        copies_.emplace(result, original(instr.args[i]));
      } else {
        definitions_.emplace(result, &instr);
      }
    }
    if (is_element_update(instr)) first_states_.emplace(instr.results[0], first_state(instr.args[0]));
  }
}

// Every turn runs a block if, in the order of `blocks`, no edge leaps over it or turns back before it.
void Loop::find_always_run() {
  size_t furthest = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (furthest <= i) always_run_.insert(blocks[i]);
    for (BlockId target : (*function_)[blocks[i]].exit.targets) {
      if (contains(target))
        furthest = std::max(furthest, target == header() ? blocks.size() : positions_[target]);
    }
  }
}

void Loop::find_carried() {
  const std::vector<Register>& params = (*function_)[header()].params;
  for (size_t i = 0; i < params.size(); ++i) {
    const auto hands_on = [&](const Turn& turn) {
      return is_same_value(first_state((*turn.args)[i]), function_->operand(params[i]));
    };
    if (changing_.contains(params[i]) && std::ranges::all_of(turns, hands_on)) carried[params[i]];
  }
  const auto escape = [&](Operand value) {
    if (const std::optional<Register> array = carrier(value)) carried[*array].escapes = true;
  };
  for (const auto& [param, args] : merged_) {
    if (!first_states_.contains(param)) std::ranges::for_each(args, escape);
  }
  for (const Turn& turn : turns) {
    for (size_t i = 0; i < params.size(); ++i) {
      if (carrier((*turn.args)[i]) != params[i]) escape((*turn.args)[i]);
    }
  }
  for (BlockId id : blocks) {
    for (const Instr& instr : (*function_)[id].instrs) {
      if (instr.op == Op::Move && copies_.contains(instr.results[0])) continue;
      const bool is_access = is_element_update(instr) || is_array_read(instr);
      std::for_each(instr.args.begin() + (is_access ? 1 : 0), instr.args.end(), escape);
      const std::optional<Register> array = is_access ? carrier(instr.args[0]) : std::nullopt;
      if (!array || instr.primitive == ir::Prim::array_size) continue;
      Carried& facts = carried[*array];
      const bool writes = is_element_update(instr) && instr.primitive != ir::Prim::array_release;
      facts.pushes += instr.primitive == ir::Prim::array_push ? 1 : 0;
      facts.is_indexed = facts.is_indexed || instr.primitive != ir::Prim::array_push;
      facts.is_updated = facts.is_updated || writes;
      facts.may_copy = facts.may_copy || (writes && !instr.is_unique);
    }
  }
}

bool Loop::uses_array() const {
  for (BlockId id : blocks) {
    for (const Instr& instr : (*function_)[id].instrs) {
      if (instr.element || instr.op == Op::ElementAddress) return true;
    }
  }
  return false;
}

Operand Loop::original(Operand value) const {
  const auto copy = value.is_register() ? copies_.find(value.as_register()) : copies_.end();
  return copy == copies_.end() ? value : copy->second.as(value.slot);
}

Operand Loop::first_state(Operand array) const {
  array = original(array);
  const auto known = array.is_register() ? first_states_.find(array.as_register()) : first_states_.end();
  return known == first_states_.end() ? array : known->second;
}

const Instr* Loop::definition(Operand value) const {
  value = original(value);
  const auto known = value.is_register() ? definitions_.find(value.as_register()) : definitions_.end();
  return known == definitions_.end() ? nullptr : known->second;
}

bool Loop::is_fixed(Operand value) const {
  value = original(value);
  return !value.is_register() || !changing_.contains(value.as_register());
}

Value Loop::sources(Operand value) const {
  Value found;
  RegisterSet seen;
  for (Value pending{original(value)}; !pending.empty();) {
    const Operand next = pending.back();
    pending.pop_back();
    const auto args = next.is_register() ? merged_.find(next.as_register()) : merged_.end();
    if (args == merged_.end()) {
      found.push_back(next);
    } else if (seen.insert(args->first).second) {
      pending.insert(pending.end(), args->second.begin(), args->second.end());
    }
  }
  return found;
}

std::optional<Register> Loop::carrier(Operand array) const {
  array = first_state(array);
  return array.is_register() && carried.contains(array.as_register()) ? std::optional(array.as_register())
                                                                      : std::nullopt;
}

}  // namespace beans::lir
