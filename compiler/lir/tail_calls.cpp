// Turns into jumps the tail calls by which functions may reach themselves again, so that they take no stack
// in any back end. Several such functions become one, which each of them calls with its own number.
#include <algorithm>
#include <utility>

#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

using Starts = std::map<FunctionId, BlockId>;

const Instr* tail_call_of(const Block& block) {
  return !block.instrs.empty() && block.instrs.back().is_tail ? &block.instrs.back() : nullptr;
}

void jump_instead_of_calling(Function& function, const Starts& starts) {
  for (Block& block : function.blocks) {
    const Instr* call = tail_call_of(block);
    if (call == nullptr || !starts.contains(call->callee)) continue;
    block.exit = {
        .kind = ExitKind::Jump, .args = call->args, .targets = {starts.at(call->callee)}, .span = call->span};
    block.instrs.pop_back();
  }
}

// Nothing may jump to an entry, so it gets a new one.
void make_loop(Program& program, FunctionId id) {
  Function& function = program[id];
  const BlockId start = function.entry;
  Builder out(program, function);
  out.continue_in(function.entry = out.new_block());
  Value args;
  for (Register param : function[start].params) {
    const RegisterInfo original = function.registers[param.index];
    args.push_back(out.parameters(function.entry, {original.slot}, original.name)[0]);
  }
  out.jump(start, std::move(args));
  jump_instead_of_calling(function, {{id, start}});
}

// Moves the blocks of `member` to the end of `merged`, and gives the one that was its entry.
BlockId move_body(Function& member, Function& merged) {
  const size_t first_register = merged.registers.size();
  const size_t first_block = merged.blocks.size();
  const auto shift_registers = [&](std::vector<Register>& registers) {
    for (Register& which : registers) which.index += first_register;
  };
  const auto shift_operands = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) operand.value += operand.is_register() ? first_register : 0;
  };
  merged.registers.insert(merged.registers.end(), member.registers.begin(), member.registers.end());
  member.registers.clear();
  for (Block& block : std::exchange(member.blocks, {})) {
    shift_registers(block.params);
    for (Instr& instr : block.instrs) {
      shift_registers(instr.results);
      shift_operands(instr.args);
      for (auto& held : instr.cell.holds) held.first.index += first_register;
    }
    shift_operands(block.exit.args);
    for (BlockId& target : block.exit.targets) target.index += first_block;
    merged.blocks.push_back(std::move(block));
  }
  return BlockId(first_block + std::exchange(member.entry, BlockId(0)).index);
}

// The members share the merged function's parameters, as far as their slots are alike. Gives their positions.
std::vector<size_t> share_parameters(Slots& shared, const Slots& wanted) {
  std::vector<size_t> positions;
  for (Slot slot : wanted) {
    size_t i = 0;
    while (i < shared.size() && (std::ranges::count(positions, i) != 0 || !are_alike(shared[i], slot))) ++i;
    if (i == shared.size()) shared.push_back(slot);
    positions.push_back(i);
  }
  return positions;
}

void merge(Program& program, const std::vector<uint32_t>& members) {
  const Function& first = program.functions[members[0]];
  const FunctionId merged = program.add(helper_of(first, "group", first.result));
  program[merged].recurs = true;
  Slots shared;
  std::vector<std::vector<size_t>> positions;
  positions.reserve(members.size());
  for (uint32_t member : members)
    positions.push_back(share_parameters(shared, program.functions[member].parameter_slots()));

  Builder out(program, program[merged]);
  const BlockId entry = out.function().entry;
  Exit dispatch{.kind = ExitKind::Switch, .args = out.parameters(entry, {Slot::U32}, "member")};
  const Value params = out.parameters(entry, shared);
  Starts starts;
  for (size_t number = 0; number < members.size(); ++number) {
    Function& member = program.functions[members[number]];
    const Slots own = member.parameter_slots();
    const BlockId start = starts[FunctionId(members[number])] = move_body(member, program[merged]);
    Builder wrapper(program, member);
    Value passed = fillers(shared);
    Value taken;
    for (size_t i = 0; i < own.size(); ++i) {
      passed[positions[number][i]] = wrapper.parameters(member.entry, {own[i]})[0];
      taken.push_back(params[positions[number][i]]);
    }
    passed.insert(passed.begin(), Operand::bits(Slot::U32, number));
    wrapper.ret(wrapper.add({.op = Op::Call, .args = std::move(passed), .callee = merged}, member.result));

    if (number + 1 < members.size()) dispatch.labels.push_back({number});
    out.continue_in(dispatch.targets.emplace_back(out.new_block()));
    out.jump(start, std::move(taken));
  }
  out.continue_in(entry);
  out.end(std::move(dispatch));
  jump_instead_of_calling(program[merged], starts);
}

}  // namespace

void tail_calls(Program& program) {
  ir::Graph calls(program.functions.size());
  for (FunctionId id : Needed(program).functions) {
    for (const Block& block : program[id].blocks) {
      if (const Instr* call = tail_call_of(block)) calls[id.index].push_back(call->callee.index);
    }
  }
  const ir::Components groups = ir::find_components(calls);
  for (const std::vector<uint32_t>& members : groups.members) {
    if (members.size() > 1) merge(program, members);
    if (members.size() == 1 && groups.on_cycle[members[0]]) make_loop(program, FunctionId(members[0]));
  }
}

}  // namespace beans::lir
