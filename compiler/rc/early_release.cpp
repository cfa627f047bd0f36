// Takes an element out of its array before it is updated, if the array is only kept to receive the
// result. In `t.set! i (t[i]!.push x)` the array would otherwise hold a second reference to the row,
// and each push would copy it.
//
// The release leaves a hole at the index, so it goes where all that follows either overwrites that
// index, asks for the size, or runs only if the index is out of range. Join points that
// follow get the array as a parameter.
#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/liveness.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

// Each takes a walk over the function, and a function of generated code may have thousands.
constexpr size_t kMostReleasesTried = 64;

bool may_be_updated(const TypeTable& types, TypeId type) {
  return types.is_counted(type) && type != kNat && type != kInt;
}

struct Element {
  VarId array;
  VarId index;

  bool is_operand_of(const Instr& instr, Prim which) const {
    return instr.is(which) && instr.args[0] == array && instr.args[1] == index;
  }
  bool operator==(const Element&) const = default;
};

// Before instruction `position` of `block`, or before its exit.
struct Place {
  Block* block;
  size_t position;
};

// Visits the instructions that run from `place` on, short of outer join points.
template <class Visit>
void for_each_later_instr(Place place, Visit visit) {
  for_each_block(*place.block, [&](Block& block) {
    const size_t first = &block == place.block ? place.position : 0;
    for (size_t i = first; i < block.instrs.size(); ++i) visit(block.instrs[i]);
  });
}

// The arms that run only if the element's index is out of range.
std::unordered_set<const Block*> find_out_of_range_arms(const Function& function,
                                                        const Definitions& definitions, Element element) {
  // One test serves all arrays that come from one another by updates which keep the size.
  std::unordered_set<VarId> of_equal_size{element.array};
  for (const Instr* update = definitions.of(element.array); update != nullptr && update->has(kKeepsSize);
       update = definitions.of(update->args[0]))
    of_equal_size.insert(update->args[0]);

  std::unordered_set<const Block*> arms;
  for_each_block(function.body, [&](const Block& block) {
    const Instr* test = block.exit.kind == ExitKind::Case ? definitions.of(block.exit.value) : nullptr;
    if (test == nullptr || !test->is(Prim::array_has) || test->args[1] != element.index ||
        !of_equal_size.contains(test->args[0]))
      return;
    for (const Block& arm : block.exit.blocks) {
      if (arm.labels == std::vector<uint64_t>{0}) arms.insert(&arm);
    }
  });
  return arms;
}

class Releaser {
 public:
  Releaser(const TypeTable& types, Function& function, Element element)
      : types_(types),
        function_(function),
        element_(element),
        definitions_(function),
        out_of_range_(find_out_of_range_arms(function, definitions_, element)),
        is_array_(only(element.array)),
        liveness_(function, is_array_),
        loops_(find_loops(function)),
        is_part_(function.vars.size()) {}

  void run() {
    find_updates(function_.body);
    std::erase_if(releases_, [&](const Release& release) { return !pays_and_is_safe(release); });
    Joins joins;
    std::unordered_set<const Block*> below_a_release;
    for (const Release& release : releases_) {
      joins.insert(release.joins.begin(), release.joins.end());
      for (const Block& next : release.place.block->exit.blocks)
        for_each_block(next, [&](const Block& block) { below_a_release.insert(&block); });
    }
    for_each_block(function_.body, [&](Block& block) {
      if (block.exit.kind == ExitKind::Jump && joins.contains(block.exit.join.index))
        block.exit.args.push_back(element_.array);
    });
    for (const Release& release : releases_) {
      if (!below_a_release.contains(release.place.block)) release_at(release.place, release.span);
    }
    for (const auto& [index, join] : joins) join->params.push_back({rename_array({&join->body(), 0})});
  }

 private:
  using Joins = std::map<uint32_t, Exit*>;  // by number

  struct Release {
    Place place;
    Span span;
    Joins joins;  // the outer ones that follow it and use the array
  };

  std::vector<bool> only(VarId var) const {
    std::vector<bool> chosen(function_.vars.size());
    chosen[var.index] = true;
    return chosen;
  }

  // A call counts if it gives back a value of the type that it takes.
  bool updates_a_part(const Instr& instr) const {
    if (effects_of(instr).has(kUpdates)) return is_part_[instr.args[0].index];
    if (instr.op != Op::Call && instr.op != Op::Apply) return false;
    const TypeId result = function_.type_of(instr.result);
    return may_be_updated(types_, result) &&
           std::any_of(instr.args.begin(), instr.args.end(),
                       [&](VarId arg) { return is_part_[arg.index] && function_.type_of(arg) == result; });
  }

  // Finds, on each path, the first update of the element or of a part of it.
  void find_updates(Block& block) {
    for (size_t i = 0; i < block.instrs.size(); ++i) {
      const Instr& instr = block.instrs[i];
      if (updates_a_part(instr)) return plan_release({&block, i}, instr.span);
      const bool reads_part = instr.op == Op::Project || instr.is(Prim::array_get);
      if (element_.is_operand_of(instr, Prim::array_get) || (reads_part && is_part_[instr.args[0].index]))
        is_part_[instr.result.index] = true;
    }
    Exit& exit = block.exit;
    for (size_t i = 0; i < exit.args.size(); ++i) {
      if (is_part_[exit.args[i].index]) is_part_[definitions_.params_of(exit.join)[i].var.index] = true;
    }
    enclosing_.push_back(&block);
    for (Block& next : exit.blocks) {
      if (!out_of_range_.contains(&next)) find_updates(next);
    }
    enclosing_.pop_back();
  }

  // The release stands right before the update, or before the loop that repeats it.
  void plan_release(Place place, Span span) {
    const auto is_loop = [&](const auto& join) { return loops_[join.first]; };
    auto outer = enclosing_.rbegin();
    for (; std::ranges::any_of(joins_after(*place.block, outer), is_loop); ++outer)
      place = {*outer, (*outer)->instrs.size()};
    if (planned_.insert(place.block).second)
      releases_.push_back({place, span, joins_after(*place.block, outer)});
  }

  // `outer` is the block around `top`.
  Joins joins_after(const Block& top, std::vector<Block*>::reverse_iterator outer) {
    std::unordered_set<JoinId> targets;
    const auto note_target = [&](const Block& block) {
      if (block.exit.kind == ExitKind::Jump) targets.insert(block.exit.join);
    };
    for_each_block(top, note_target);
    Joins joins;
    for (; outer != enclosing_.rend(); ++outer) {
      Exit& exit = (*outer)->exit;
      if (exit.kind != ExitKind::Join || !targets.contains(exit.join) || liveness_.at_join(exit.join).empty())
        continue;
      joins[exit.join.index] = &exit;
      for_each_block(std::as_const(exit.body()), note_target);
    }
    return joins;
  }

  bool pays_and_is_safe(const Release& release) const {
    std::vector<Place> later{release.place};
    for (const auto& [index, join] : release.joins) later.push_back({&join->body(), 0});
    return std::ranges::any_of(later, [&](Place place) { return is_stored_after(place); }) &&
           std::ranges::none_of(later,
                                [&](Place place) { return may_see_hole(*place.block, place.position); });
  }

  bool is_stored_after(Place place) const {
    bool found = false;
    for_each_later_instr(
        place, [&](const Instr& instr) { found |= element_.is_operand_of(instr, Prim::array_set); });
    return found;
  }

  bool may_see_hole(const Block& block, size_t first) const {
    for (size_t i = first; i < block.instrs.size(); ++i) {
      const Instr& instr = block.instrs[i];
      const bool is_blind = element_.is_operand_of(instr, Prim::array_set) || instr.is(Prim::array_has) ||
                            instr.is(Prim::array_size);
      if (!is_blind && std::ranges::count(instr.args, element_.array) != 0) return true;
    }
    const Exit& exit = block.exit;
    if (exit.value == element_.array || std::ranges::count(exit.args, element_.array) != 0) return true;
    return std::ranges::any_of(exit.blocks, [&](const Block& next) {
      return !out_of_range_.contains(&next) && may_see_hole(next, 0);
    });
  }

  // Gives the array a new variable from `place` on.
  VarId rename_array(Place place) {
    const Variable array = function_.vars[element_.array.index];
    const VarId renamed = function_.new_var(array.type, array.name);
    for_each_later_instr(place,
                         [&](Instr& instr) { std::ranges::replace(instr.args, element_.array, renamed); });
    for_each_block(*place.block, [&](Block& block) {
      std::ranges::replace(block.exit.args, element_.array, renamed);
      if (block.exit.value == element_.array) block.exit.value = renamed;
    });
    return renamed;
  }

  void release_at(Place place, Span span) {
    const VarId released = rename_array(place);
    std::vector<Instr>& instrs = place.block->instrs;
    instrs.insert(instrs.begin() + static_cast<ptrdiff_t>(place.position),
                  {.op = Op::Primitive,
                   .result = released,
                   .args = {element_.array, element_.index},
                   .span = span,
                   .primitive = Prim::array_release});
  }

  const TypeTable& types_;
  Function& function_;
  const Element element_;
  const Definitions definitions_;  // stale after the first release
  const std::unordered_set<const Block*> out_of_range_;
  const std::vector<bool> is_array_;
  const Liveness liveness_;
  const std::vector<bool> loops_;
  std::vector<bool> is_part_;  // may be the element, or read from it
  std::vector<Block*> enclosing_;
  std::unordered_set<const Block*> planned_;
  std::vector<Release> releases_;
};

// The elements that the function both reads and overwrites.
std::vector<Element> replaced_elements(const TypeTable& types, const Function& function) {
  std::vector<Element> read;
  std::vector<Element> replaced;
  for_each_instr(function.body, [&](const Instr& instr) {
    if (replaced.size() == kMostReleasesTried) return;
    if (instr.is(Prim::array_get)) {
      if (may_be_updated(types, function.type_of(instr.result)))
        read.push_back({instr.args[0], instr.args[1]});
    } else if (instr.is(Prim::array_set)) {
      const Element element{instr.args[0], instr.args[1]};
      if (std::erase(read, element) != 0) replaced.push_back(element);
    }
  });
  return replaced;
}

}  // namespace

void early_release(Program& program) {
  for (Function& function : program.functions) {
    for (const Element& element : replaced_elements(program.types, function))
      Releaser(program.types, function, element).run();
  }
}

}  // namespace beans::rc
