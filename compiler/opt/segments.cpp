// From blocks to segments, and back.
#include "compiler/opt/segments.h"

#include <algorithm>
#include <utility>

namespace beans::opt {
namespace {

class SegmentReader {
 public:
  explicit SegmentReader(const Function& function)
      : loops_(find_loops(function)), order_(function.join_count) {}

  // Lowers `outermost` to the order of the outermost join point that the block jumps to; a return is 0.
  Segment read(Block block, uint32_t& outermost) {
    Segment segment{.labels = std::move(block.labels), .number = segments_++};
    std::vector<Block> below;
    for (;; block = std::move(below[1])) {
      for (Instr& instr : block.instrs) segment.steps.push_back({std::move(instr)});
      segment.exit = std::move(block.exit);
      below = std::exchange(segment.exit.blocks, {});
      if (segment.exit.kind != ExitKind::Join) break;
      const JoinId join = segment.exit.join;
      order_[join.index] = ++joins_;
      uint32_t of_scope = UINT32_MAX;
      segment.children.push_back(read(std::move(below[0]), of_scope));
      outermost = std::min(outermost, of_scope);
      if (of_scope < order_[join.index] || loops_[join.index]) {
        below.erase(below.begin());
        break;
      }
      segment.steps.push_back(
          {.join = std::move(segment.exit), .scope = std::exchange(segment.children, {})});
    }
    if (segment.exit.kind == ExitKind::Return) outermost = 0;
    if (segment.exit.kind == ExitKind::Jump) outermost = std::min(outermost, order_[segment.exit.join.index]);
    for (Block& child : below) segment.children.push_back(read(std::move(child), outermost));
    segment.end = segments_;
    return segment;
  }

 private:
  std::vector<bool> loops_;
  std::vector<uint32_t> order_;  // by join point: one that is in scope where another is defined comes first
  uint32_t joins_ = 0;
  uint32_t segments_ = 0;
};

}  // namespace

std::vector<VarId> Step::results() const {
  if (!branches()) return {instr.result};
  std::vector<VarId> vars;
  vars.reserve(join.params.size());
  for (const Param& param : join.params) vars.push_back(param.var);
  return vars;
}

Segment to_segments(Function& function) {
  SegmentReader reader(function);
  uint32_t outermost = 0;
  return reader.read(std::move(function.body), outermost);
}

void nest_arms(Segment& segment, size_t first, size_t last) {
  std::vector<Segment>& arms = segment.children;
  Segment nest{.exit = segment.exit, .number = arms[first].number, .end = arms[last].end};
  for (size_t i = first; i <= last; ++i) {
    nest.labels.insert(nest.labels.end(), arms[i].labels.begin(), arms[i].labels.end());
    nest.children.push_back(std::move(arms[i]));
  }
  if (nest.children.back().labels.empty()) nest.labels.clear();  // it has the default arm, and so is one
  arms[first] = std::move(nest);
  arms.erase(arms.begin() + first + 1, arms.begin() + last + 1);
}

void unnest_arm(Segment& segment, size_t position) {
  std::vector<Segment> nested = std::move(segment.children[position].children);
  const auto place = segment.children.erase(segment.children.begin() + position);
  segment.children.insert(place, std::make_move_iterator(nested.begin()),
                          std::make_move_iterator(nested.end()));
}

Block to_blocks(Segment segment) {
  Block first{.labels = std::move(segment.labels)};
  Block* block = &first;
  for (Step& step : segment.steps) {
    if (!step.branches()) {
      block->instrs.push_back(std::move(step.instr));
      continue;
    }
    block->exit = Exit::define_join(step.join.join, std::move(step.join.params), {},
                                    to_blocks(std::move(step.scope[0])), step.join.span);
    block = &block->exit.body();
  }
  block->exit = std::move(segment.exit);
  for (Segment& child : segment.children) block->exit.blocks.push_back(to_blocks(std::move(child)));
  return first;
}

}  // namespace beans::opt
