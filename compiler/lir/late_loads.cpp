// Loads a field as late as is safe: at its first use, or before something could free or overwrite its cell.
// So each branch loads only what it uses. The fields of a cell that is to be reused stay in its token even
// across calls, and then take no register there.
#include <algorithm>
#include <utility>

#include "compiler/lir/flow.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

// Bounds the cost of a branch.
constexpr size_t kMostDelayed = 64;

struct Delayed {
  Register result;
  Operand address;
  uint32_t offset = 0;
  bool is_in_token = false;  // and so is loaded anew for each use
};

// Rewrites one block, given the loads that are outstanding where it begins.
class LoadDelayer {
 public:
  LoadDelayer(Block& block, std::vector<Delayed> delayed) : block_(block), delayed_(std::move(delayed)) {}

  // Gives those that are outstanding at its end, if it may hand them on.
  std::vector<Delayed> run(bool may_hand_on) {
    for (Instr& instr : std::exchange(block_.instrs, {})) {
      span_ = instr.span;
      if (instr.op == Op::Load) {
        delayed_.push_back({instr.results[0], instr.args[0], instr.number});
        if (delayed_.size() > kMostDelayed) load_those([](const Delayed&) { return true; });
      } else {
        add(std::move(instr));
      }
    }
    span_ = block_.exit.span;
    for (Operand operand : block_.exit.args) use(operand);
    if (!may_hand_on) load_those([](const Delayed&) { return true; });
    return std::move(delayed_);
  }

 private:
  void add(Instr instr) {
    for (Operand operand : instr.args) use(operand);
    if (footprint_of(instr) == Footprint::Any)
      load_those([](const Delayed& load) { return !load.is_in_token; });
    if (instr.op == Op::ReuseCell || instr.op == Op::FreeToken)
      load_those([&](const Delayed& load) { return load.address == instr.args[0]; });
    for (const auto& [held, position] : instr.cell.holds) {
      std::erase_if(delayed_, [which = held](const Delayed& load) { return load.result == which; });
      delayed_.push_back({held, Operand::of(instr.results[0], Slot::Token),
                          kHeaderBytes + instr.cell.record->offsets[position], true});
    }
    block_.instrs.push_back(std::move(instr));
  }

  void use(Operand operand) {
    if (!operand.is_register()) return;
    const auto found = std::ranges::find(delayed_, operand.as_register(), &Delayed::result);
    if (found == delayed_.end()) return;
    const Delayed load = *found;
    if (!load.is_in_token) delayed_.erase(found);
    write(load);
  }

  void write(const Delayed& load) {
    use(load.address);
    block_.instrs.push_back({.op = Op::Load,
                             .results = {load.result},
                             .args = {load.address},
                             .number = load.offset,
                             .span = span_});
  }

  // Those that nothing needs are dropped later.
  template <class Predicate>
  void load_those(Predicate is_due) {
    for (auto found = delayed_.end(); (found = std::ranges::find_if(delayed_, is_due)) != delayed_.end();) {
      const Delayed load = *found;
      delayed_.erase(found);
      write(load);
    }
  }

  Block& block_;
  std::vector<Delayed> delayed_;
  Span span_;
};

void delay_loads(Function& function) {
  const Flow flow(function);
  std::vector<std::vector<Delayed>> on_entry(function.blocks.size());
  for (BlockId id : flow.order) {
    const std::vector<BlockId>& targets = function[id].exit.targets;
    const bool leads_to_arms =
        std::ranges::all_of(targets, [&](BlockId target) { return flow.is_arm(target); });
    const std::vector<Delayed> delayed =
        LoadDelayer(function[id], std::move(on_entry[id.index])).run(leads_to_arms);
    for (BlockId target : targets) {
      if (leads_to_arms) on_entry[target.index] = delayed;
    }
  }
}

}  // namespace

void late_loads(Program& program) {
  for (FunctionId id : Needed(program).functions) delay_loads(program[id]);
}

}  // namespace beans::lir
