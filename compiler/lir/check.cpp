// One walk over each function that the entry needs.
#include "compiler/lir/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/lir/flow.h"

namespace beans::lir {
namespace {

class FunctionChecker {
 public:
  FunctionChecker(const Program& program, const Function& function)
      : program_(program), function_(function), flow_(function) {}

  void run() const {
    expect(flow_.predecessors[function_.entry.index].empty(), "a block leads to the entry");
    for (BlockId id : flow_.order) {
      for (const Instr& instr : function_[id].instrs) check(instr);
      check(function_[id].exit);
    }
    const Liveness liveness(function_, flow_);
    const RegisterSet& unset = liveness.on_entry(function_.entry);
    if (!unset.empty()) expect(false, fmt::format("r{} may be used before it is set", unset.begin()->index));
  }

 private:
  void expect(bool holds, std::string_view otherwise) const {
    if (!holds) throw std::logic_error(fmt::format("in {}: {}", function_.name, otherwise));
  }

  Slots slots_of(const std::vector<Operand>& operands) const {
    Slots slots;
    for (Operand operand : operands) {
      slots.push_back(operand.slot);
      if (operand.kind == Operand::Kind::Datum)
        expect(operand.value < program_.data.size(), "there is no such datum");
      if (!operand.is_register()) continue;
      expect(operand.value < function_.registers.size(), "there is no such register");
      expect(are_alike(operand.slot, function_.slot_of(operand.as_register())),
             fmt::format("r{} is read as another slot", operand.value));
    }
    return slots;
  }

  static bool agree(const Slots& a, const Slots& b) { return std::ranges::equal(a, b, are_alike); }

  void check(const Instr& instr) const {
    const Slots args = slots_of(instr.args);
    const Slots results = function_.slots_of(instr.results);
    const std::string_view name = info(instr.op).name;
    const auto fits = [&](bool holds) { expect(holds, fmt::format("{} has the wrong slots", name)); };
    const auto is_address = [&] {
      return !args.empty() && (args[0] == Slot::Address || are_alike(args[0], Slot::Word));
    };
    switch (instr.op) {
      case Op::Move: return fits(args.size() == 1 ? results.size() == 1 : agree(args, results));
      case Op::Load: return fits(is_address() && args.size() == 1 && results.size() == 1);
      case Op::Store: return fits(is_address() && args.size() == 2 && results.empty());
      case Op::Equal:
        return fits(args.size() == 2 && are_alike(args[0], args[1]) && results == Slots{Slot::U8});
      case Op::Inc:
      case Op::Dec: return fits(args.size() == 1 && repr::is_reference(args[0]) && results.empty());
      case Op::NewCell: return fits(agree(args, instr.cell.record->slots));
      case Op::ReuseCell:
        return fits(is_address() && agree({args.begin() + 1, args.end()}, instr.cell.record->slots));
      case Op::Call:
        return fits(agree(args, program_[instr.callee].parameter_slots()) &&
                    agree(results, program_[instr.callee].result));
      default: return;
    }
  }

  void check(const Exit& exit) const {
    const Slots args = slots_of(exit.args);
    if (exit.kind == ExitKind::Return) expect(agree(args, function_.result), "a return has the wrong slots");
    if (exit.kind == ExitKind::Jump)
      expect(exit.targets.size() == 1 && agree(args, function_.slots_of(function_[exit.targets[0]].params)),
             "a jump has the wrong slots");
    if (exit.kind != ExitKind::Branch && exit.kind != ExitKind::Switch) return;
    expect(args.size() == 1 &&
               exit.targets.size() == (exit.kind == ExitKind::Branch ? 2 : exit.labels.size() + 1),
           "a test has the wrong shape");
    for (BlockId target : exit.targets)
      expect(flow_.is_arm(target), "an arm has parameters, or another way in");
  }

  const Program& program_;
  const Function& function_;
  const Flow flow_;
};

}  // namespace

void check(const Program& program) {
  for (FunctionId id : Needed(program).functions) FunctionChecker(program, program[id]).run();
}

void check_finished(const Program& program) {
  check(program);
  for (FunctionId id : Needed(program).functions) {
    for_each_instr(program[id], [&](const Instr& instr) {
      if (!info(instr.op).removed_by.empty())
        throw std::logic_error(fmt::format("in {}: {} is left over from `{}`", program[id].name,
                                           info(instr.op).name, info(instr.op).removed_by));
    });
  }
}

}  // namespace beans::lir
