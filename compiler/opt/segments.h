// A function's body as straight runs of steps, in which a branching computation whose paths all meet again,
// as in `let x := if c then a else b`, is one step.
#pragma once

#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

struct Segment;

struct Step {
  Instr instr;                 // unless it branches
  Exit join;                   // if it does: where its paths meet, without the blocks
  std::vector<Segment> scope;  // and those paths; else empty

  bool branches() const { return !scope.empty(); }
  std::vector<VarId> results() const;
};

struct Segment {
  std::vector<Step> steps;
  Exit exit;  // without its blocks, which are the children
  std::vector<Segment> children;
  std::vector<uint64_t> labels;
  // Segments are numbered in preorder. This one and all within it had the numbers [number, end).
  uint32_t number = 0;
  uint32_t end = 0;
};

// Takes the function's body.
Segment to_segments(Function& function);
Block to_blocks(Segment segment);

// Replaces the arms from `first` to `last` of the segment's case by one, which tests the value again.
void nest_arms(Segment& segment, size_t first, size_t last);
// Undoes that.
void unnest_arm(Segment& segment, size_t position);

// Visits the segment and all within it.
template <class Visit>
void for_each_segment(const Segment& segment, const Visit& visit) {
  visit(segment);
  for (const Step& step : segment.steps) {
    if (step.branches()) for_each_segment(step.scope[0], visit);
  }
  for (const Segment& child : segment.children) for_each_segment(child, visit);
}

}  // namespace beans::opt
