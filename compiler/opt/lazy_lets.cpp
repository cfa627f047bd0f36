// Computes a costly `let` only in the branch that uses it, whatever the test for that branch does. What
// depends on it moves with it. Four things hold it back:
//
//   - It reads a value that is updated on the way, which would then have to be copied, or a stream that
//     is walked on the way, which could then not be freed behind the walk.
//   - It gives a task, which is meant to run beside what follows.
//   - It would pass a wait for a task only to get behind a check for failure, and so lose their overlap.
//   - It waits for a task, and would pass an effect that may count on that. Then it moves only as Lean's
//     does: straight to an arm of the next test, and if nothing else needs the task.
#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/ir/analysis/reach.h"
#include "compiler/ir/analysis/updates.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/segments.h"

namespace beans::opt {
namespace {

// These keep the pass linear on long chains of branches.
constexpr uint32_t kMaxLevelsDown = 200;
constexpr size_t kMaxGatherings = 8;

struct Knowledge {
  const Reach reach;
  const Updates updates;
  const std::vector<bool> holds_task;  // by type
};

// Groups the variables that may hold a common object.
class Aliases {
 public:
  Aliases(const Function& function, const Updates& updates) : parent_(function.vars.size()) {
    std::iota(parent_.begin(), parent_.end(), 0);
    const Definitions definitions(function);
    for_each_block(function.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        for (VarId arg : instr.args) {
          if (updates.passed_on(function, instr, arg) != 0) parent_[group_of(arg)] = group_of(instr.result);
        }
      }
      for (size_t i = 0; i < block.exit.args.size(); ++i)
        parent_[group_of(block.exit.args[i])] = group_of(definitions.params_of(block.exit.join)[i].var);
    });
  }

  uint32_t group_of(VarId var) {
    uint32_t at = var.index;
    while (parent_[at] != at) at = parent_[at] = parent_[parent_[at]];
    return at;
  }

 private:
  std::vector<uint32_t> parent_;
};

// What a step, or a whole segment, does.
struct Behaviour {
  std::vector<VarId> operands;
  std::map<uint32_t, Updates::Kinds> updates;  // by group of aliases
  bool is_costly = false;
  bool acts = false;
  bool waits = false;
  bool gives_task = false;
};

// Where a step can go. Without a segment, it stays.
struct Target {
  Segment* segment = nullptr;
  size_t position = 0;     // among the steps; the exit's children come after them
  bool is_choice = false;  // on the way to the uses, some other branch does more than pass on a failure
  bool is_arm = false;     // that is so of the very next test
};

void require(std::optional<Target>& target, Target wanted) {
  if (target && target->segment != wanted.segment) wanted = {};
  if (target) wanted.is_choice &= target->is_choice;
  if (target) wanted.is_arm &= target->is_arm;
  target = wanted;
}

bool only_passes_on_failure(const Segment& arm, VarId outcome) {
  bool uses_outcome = arm.exit.kind == ExitKind::Unreachable;
  for_each_operand(arm.exit, [&](VarId var) { uses_outcome |= var == outcome; });
  for (const Step& step : arm.steps) {
    if (step.branches() || !effects_of(step.instr).is_free()) return false;
    uses_outcome |= step.instr.op == Op::Project && step.instr.args[0] == outcome;
  }
  return uses_outcome && arm.children.empty();
}

// The first and last arm of the segment's case that have these uses, if they are several but not all.
std::optional<std::pair<size_t, size_t>> arms_between(const Segment& segment,
                                                      std::pair<uint32_t, uint32_t> uses) {
  const std::vector<Segment>& arms = segment.children;
  if (segment.exit.kind != ExitKind::Case || arms.empty() || uses.first < arms[0].number) return std::nullopt;
  const size_t first = std::ranges::upper_bound(arms, uses.first, {}, &Segment::end) - arms.begin();
  const size_t last = std::ranges::upper_bound(arms, uses.second, {}, &Segment::end) - arms.begin();
  return first == last || last - first + 1 == arms.size() ? std::nullopt
                                                          : std::optional(std::pair(first, last));
}

// The nearest later steps that a moving one must heed, by position.
class Obstacles {
 public:
  void add(const Behaviour& step, size_t position) {
    if (step.acts) action_ = std::min(action_, position);
    if (step.waits) wait_ = std::min(wait_, position);
    for (const auto& [group, kinds] : step.updates) {
      size_t& nearest = updates_[group].try_emplace(kinds, position).first->second;
      nearest = std::min(nearest, position);
    }
  }

  bool wait_before(const Target& target) const { return wait_ < target.position; }
  bool act_before(const Target& target) const { return action_ < target.position; }

  bool update(uint32_t group, Updates::Kinds kinds, const Target& target) const {
    const auto found = updates_.find(group);
    return found != updates_.end() && std::ranges::any_of(found->second, [&](const auto& entry) {
             return (entry.first & kinds) != 0 && entry.second < target.position;
           });
  }

 private:
  size_t action_ = SIZE_MAX;
  size_t wait_ = SIZE_MAX;
  std::unordered_map<uint32_t, std::map<Updates::Kinds, size_t>> updates_;  // by group of aliases
};

class Delayer {
 public:
  Delayer(const Knowledge& known, Function& function)
      : known_(known),
        function_(function),
        aliases_(function, known.updates),
        loops_(find_loops(function)),
        used_in_(function.vars.size()),
        levels_down_(function.vars.size()) {}

  void run() {
    Segment body = to_segments(function_);
    for_each_segment(body, [&](const Segment& segment) {
      const auto note = [&](VarId var) { used_in_[var.index].push_back(segment.number); };
      for (const Step& step : segment.steps) std::ranges::for_each(step.instr.args, note);
      for_each_operand(segment.exit, note);
    });
    delay_within(body);
    function_.body = to_blocks(std::move(body));
  }

 private:
  void add(const Instr& instr, Behaviour& behaviour) {
    behaviour.is_costly |= known_.reach.is_costly(instr);
    behaviour.acts |= must_run(function_, instr);
    behaviour.waits |= known_.reach.may_wait_for_task(function_, instr);
    behaviour.gives_task |=
        effects_of(instr).has(kSpawns | kCalls) && known_.holds_task[function_.type_of(instr.result).index];
    for (size_t i = 0; i < instr.args.size(); ++i) {
      behaviour.operands.push_back(instr.args[i]);
      if (const Updates::Kinds kinds = known_.updates.by(function_, instr, i))
        behaviour.updates[aliases_.group_of(instr.args[i])] |= kinds;
    }
  }

  Behaviour behaviour_of(const Segment& whole) {
    Behaviour behaviour;
    for_each_segment(whole, [&](const Segment& segment) {
      for (const Step& step : segment.steps) {
        if (!step.branches()) add(step.instr, behaviour);
      }
      for_each_operand(segment.exit, [&](VarId var) { behaviour.operands.push_back(var); });
    });
    return behaviour;
  }

  Behaviour behaviour_of(const Step& step) {
    if (step.branches()) return behaviour_of(step.scope[0]);
    Behaviour behaviour;
    add(step.instr, behaviour);
    return behaviour;
  }

  // The numbers of the first and last segment in [from, to) that used `var` before anything moved.
  std::optional<std::pair<uint32_t, uint32_t>> uses_between(VarId var, uint32_t from, uint32_t to) const {
    const std::vector<uint32_t>& uses = used_in_[var.index];
    const auto first = std::ranges::lower_bound(uses, from);
    const auto end = std::ranges::lower_bound(uses, to);
    return first == end ? std::nullopt : std::optional(std::pair(*first, *(end - 1)));
  }

  // The child that has all these uses, if they lie in a branch that may not be taken.
  Target child_with(Segment& parent, std::pair<uint32_t, uint32_t> uses,
                    uint32_t levels = kMaxLevelsDown) const {
    const auto child = std::ranges::upper_bound(parent.children, uses.first, {}, &Segment::end);
    if (child == parent.children.end() || uses.first < child->number || uses.second >= child->end ||
        levels == 0)
      return {};
    const size_t position = parent.steps.size();
    const bool is_case = parent.exit.kind == ExitKind::Case;
    if (!is_case && child == parent.children.begin()) return through(*child, position, uses);
    if (!is_case && loops_[parent.exit.join.index]) return {};
    const bool is_arm = is_case && std::ranges::any_of(parent.children, [&](const Segment& arm) {
                          return &arm != &*child && !only_passes_on_failure(arm, parent.exit.value);
                        });
    return {&*child, position + (is_case ? 0 : 1), is_arm || child_with(*child, uses, levels - 1).is_choice,
            is_arm};
  }

  // A scope always runs, so it is a target only on the way to one of its branches.
  Target through(Segment& scope, size_t position, std::pair<uint32_t, uint32_t> uses) const {
    if (arms_between(scope, uses)) return {&scope, position, true};
    Target further = child_with(scope, uses);
    for (Step& step : scope.steps) {
      if (step.branches() && step.scope[0].number <= uses.first && uses.second < step.scope[0].end)
        further = through(step.scope[0], 0, uses);
    }
    return further.segment != nullptr ? Target{&scope, position, further.is_choice} : Target();
  }

  bool is_held_back(const Behaviour& step, const Target& target, const Obstacles& obstacles) {
    const auto is_updated = [&](VarId var) {
      return obstacles.update(aliases_.group_of(var), known_.updates.within(function_.type_of(var)), target);
    };
    return step.acts || step.gives_task || (obstacles.wait_before(target) && !target.is_choice) ||
           std::ranges::any_of(step.operands, is_updated);
  }

  // Where each step could go, if all that depend on it went along.
  std::vector<Target> find_targets(Segment& segment, const std::vector<Behaviour>& behaviours) {
    std::vector<Target> targets(segment.steps.size());
    std::unordered_map<VarId, std::optional<Target>> wanted;
    for_each_operand(segment.exit, [&](VarId var) { wanted[var] = Target(); });
    Obstacles obstacles;
    bool passes_branches = false;
    if (segment.exit.kind == ExitKind::Join) obstacles.add(behaviour_of(segment.children[0]), targets.size());
    for (size_t i = targets.size(); i-- > 0;) {
      Step& step = segment.steps[i];
      std::optional<Target> target;
      for (VarId result : step.results()) {
        if (wanted[result]) require(target, *wanted[result]);
        if (levels_down_[result.index] == kMaxLevelsDown) require(target, {});
        if (segment.children.empty()) continue;
        if (const auto uses = uses_between(result, segment.children[0].number, segment.end))
          require(target, child_with(segment, *uses));
      }
      if (target && behaviours[i].waits && obstacles.act_before(*target)) {
        const auto is_needed = [&](VarId var) {
          return wanted.contains(var) && known_.holds_task[function_.type_of(var).index];
        };
        if (!target->is_arm || passes_branches || std::ranges::any_of(behaviours[i].operands, is_needed))
          target.reset();
      }
      // A program may read the clock around its work. So if the move only gets behind a check for failure, it
      // passes an effect only where Lean's would: straight into an arm of the next test.
      if (target && !target->is_choice && obstacles.act_before(*target) &&
          (passes_branches || segment.exit.kind != ExitKind::Case))
        target.reset();
      passes_branches |= step.branches();
      if (target && target->segment != nullptr && !is_held_back(behaviours[i], *target, obstacles))
        targets[i] = *target;
      const bool stays = targets[i].segment == nullptr;
      obstacles.add(behaviours[i], stays ? i : targets[i].position);
      for (VarId operand : behaviours[i].operands) {
        const auto uses = stays && step.branches()
                              ? uses_between(operand, step.scope[0].number, step.scope[0].end)
                              : std::nullopt;
        require(wanted[operand], uses ? through(step.scope[0], i, *uses) : targets[i]);
      }
    }
    return targets;
  }

  // If a step is used by several neighbouring arms but not by all, they become one arm that tests again.
  void gather_arms(Segment& segment, const std::vector<Behaviour>& behaviours) {
    if (segment.exit.kind != ExitKind::Case || segment.children.size() < 3) return;
    std::vector<Segment>& arms = segment.children;
    std::unordered_set<VarId> costly;  // with what depends on it
    for (size_t i = 0, tries = 0; i < behaviours.size() && tries < kMaxGatherings; ++i) {
      const auto is_costly = [&](VarId var) { return costly.contains(var); };
      const std::vector<VarId> results = segment.steps[i].results();
      if (behaviours[i].acts || results.empty() ||
          !(behaviours[i].is_costly || std::ranges::any_of(behaviours[i].operands, is_costly)))
        continue;
      costly.insert(results.begin(), results.end());
      const auto uses = uses_between(results[0], arms[0].number, segment.end);
      const auto span = uses ? arms_between(segment, *uses) : std::nullopt;
      if (!span) continue;
      const auto [first, last] = *span;
      nest_arms(segment, first, last);
      const std::vector<Target> targets = find_targets(segment, behaviours);
      for (size_t k = 0; k <= i; ++k) {
        if (behaviours[k].is_costly && targets[k].segment == &arms[first]) return;
      }
      unnest_arm(segment, first);
      ++tries;
    }
  }

  void delay_steps(Segment& segment) {
    std::vector<Behaviour> behaviours;
    behaviours.reserve(segment.steps.size());
    for (const Step& step : segment.steps) behaviours.push_back(behaviour_of(step));
    if (std::ranges::none_of(behaviours, [](const Behaviour& step) { return step.is_costly && !step.acts; }))
      return;

    gather_arms(segment, behaviours);
    const std::vector<Target> targets = find_targets(segment, behaviours);
    std::unordered_set<VarId> moved;
    std::unordered_map<Segment*, std::vector<Step>> arrivals;
    std::vector<Step> staying;
    for (size_t i = 0; i < targets.size(); ++i) {
      const bool follows =
          std::ranges::any_of(behaviours[i].operands, [&](VarId var) { return moved.contains(var); });
      const bool moves = targets[i].segment != nullptr && (behaviours[i].is_costly || follows);
      for (VarId result : moves ? segment.steps[i].results() : std::vector<VarId>()) {
        moved.insert(result);
        ++levels_down_[result.index];
      }
      (moves ? arrivals[targets[i].segment] : staying).push_back(std::move(segment.steps[i]));
    }
    segment.steps = std::move(staying);
    for (auto& [target, steps] : arrivals)
      target->steps.insert(target->steps.begin(), std::make_move_iterator(steps.begin()),
                           std::make_move_iterator(steps.end()));
  }

  void delay_within(Segment& segment) {
    delay_steps(segment);
    for (Step& step : segment.steps) {
      if (step.branches()) delay_within(step.scope[0]);
    }
    for (Segment& child : segment.children) delay_within(child);
  }

  const Knowledge& known_;
  Function& function_;
  Aliases aliases_;
  const std::vector<bool> loops_;
  std::vector<std::vector<uint32_t>> used_in_;  // by variable: the numbers of segments, in order
  std::vector<uint32_t> levels_down_;           // by variable: how far it has moved
};

}  // namespace

void lazy_lets(Workspace& workspace) {
  Program& program = workspace.program;
  const Knowledge known{Reach(program), Updates(program),
                        types_holding(program.types, [](TypeKind kind) { return kind == TypeKind::Task; })};
  for (Function& function : program.functions) Delayer(known, function).run();
}

}  // namespace beans::opt
