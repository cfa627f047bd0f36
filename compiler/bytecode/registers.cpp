// Linear scan: a register keeps its word from the first position where it matters to the last.
#include "compiler/bytecode/registers.h"

#include <queue>
#include <utility>

namespace beans::bytecode {
namespace {

struct Intervals {
  explicit Intervals(size_t registers) : first(registers), last(registers) {}

  void touch(lir::Register which) {
    if (first[which.index] == 0) {
      first[which.index] = position;
      by_start.push_back(which);
    }
    last[which.index] = position;
  }

  void touch(lir::Operand operand) {
    if (operand.is_register()) touch(operand.as_register());
  }

  template <class Range>
  void touch_all(const Range& range) {
    for (const auto& item : range) touch(item);
  }

  size_t position = 0;
  std::vector<size_t> first;
  std::vector<size_t> last;
  std::vector<lir::Register> by_start;
};

}  // namespace

RegisterPlaces place_registers(const lir::Function& function, const lir::Flow& flow,
                               const lir::Liveness& liveness) {
  Intervals intervals(function.registers.size());
  const auto touch_entry = [&](lir::BlockId block) {
    intervals.touch_all(function[block].params);
    intervals.touch_all(liveness.on_entry(block));
  };
  for (lir::BlockId id : flow.order) {
    const lir::Block& block = function[id];
    ++intervals.position;
    touch_entry(id);
    for (const lir::Instr& instr : block.instrs) {
      ++intervals.position;
      intervals.touch_all(instr.args);
      intervals.touch_all(instr.results);
    }
    ++intervals.position;
    intervals.touch_all(block.exit.args);
    for (lir::BlockId target : block.exit.targets) touch_entry(target);
  }

  RegisterPlaces places{std::vector<Code>(function.registers.size())};
  using Held = std::pair<size_t, Code>;  // until when, and the word
  std::priority_queue<Held, std::vector<Held>, std::greater<>> held;
  for (lir::Register which : intervals.by_start) {
    Code& place = places.place[which.index];
    if (!held.empty() && held.top().first < intervals.first[which.index]) {
      place = held.top().second;
      held.pop();
    } else {
      place = places.count++;
    }
    held.emplace(intervals.last[which.index], place);
  }
  return places;
}

}  // namespace beans::bytecode
