// Makes reference counting explicit: λpure in, λRC out ("Counting Immutable Beans", section 5.3).
//
// The paper increments a projection where it is made. Here a projection or an array read rests on
// the value that it came from for as long as that is held, and is incremented only if it is consumed
// or outlives it. So the pairs of Inc and Dec around a read never arise, within a block or across
// blocks. Of the variables that rest on one another, at most one holds a reference.
//
// An application lends its closure, and each argument, unless it can hand over the last reference.
//
// A dead value that others rest on, or whose cell could be reused, lingers through tests and
// arithmetic, and is released before anything that could notice: a call, an update, an allocation,
// or the end of the path. Each branch then releases it knowing just which fields it needs.
#include <algorithm>
#include <set>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/liveness.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/passes.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

constexpr uint32_t kUnknown = UINT32_MAX;

// What the counting needs to know of each variable.
struct Origins {
  Origins(const Program& program, const Function& function)
      : mortal(function.vars.size()),
        depth(function.vars.size()),
        reads(function.vars.size()),
        parent(function.vars.size()) {
    for (size_t var = 0; var < mortal.size(); ++var)
      mortal[var] = program.types.is_counted(function.vars[var].type);
    for_each_instr(function.body, [&](const Instr& instr) {
      const uint32_t result = instr.result.index;
      const VarId source = source_of(program, instr);
      // A view rests on a borrowed parameter, and is only returned.
      if (is_immortal(instr) || is_view(instr) || (source.valid() && !mortal[source.index]))
        mortal[result] = false;
      if (!mortal[result] || !source.valid()) return;
      depth[result] = depth[source.index] + 1;
      reads[source.index].push_back(instr.result);
      parent[result] = source;
    });
  }

  std::vector<bool> mortal;     // counted, and not immortal
  std::vector<uint32_t> depth;  // how many reads lead to it
  std::vector<std::vector<VarId>> reads;
  std::vector<VarId> parent;  // what it was read from, if anything
};

struct Use {
  VarId var;
  uint32_t taken = 0;  // references that the instruction takes
  bool lent = false;   // it must also stay alive throughout
  bool last = false;
};

class CountInserter {
 public:
  CountInserter(const Program& program, const repr::Layouts& layouts, Function& function)
      : program_(program),
        layouts_(layouts),
        function_(function),
        origins_(program, function),
        liveness_(function, origins_.mortal),
        join_params_(function.join_count),
        held_at_join_(function.join_count),
        known_ctor_(function.vars.size(), kUnknown) {}

  void run() {
    State state;
    hold_owned(state, function_.params);
    visit(function_.body, std::move(state), function_.span);
  }

 private:
  struct State {
    std::set<VarId> live;
    std::set<VarId> held;          // hold one reference each
    std::vector<VarId> lingering;  // held, though dead
    bool reached = true;
  };

  void hold_owned(State& state, const std::vector<Param>& params) const {
    for (const Param& param : params) {
      if (origins_.mortal[param.var.index] && !param.borrowed) state.held.insert(param.var);
    }
  }

  void emit(Op op, VarId var, uint32_t ctor = 0) {
    output_.push_back({.op = op, .args = {var}, .span = span_, .ctor = ctor});
  }

  bool supports_live(const State& state, VarId var) const {
    const auto& reads = origins_.reads[var.index];
    return std::any_of(reads.rbegin(), reads.rend(),
                       [&](VarId read) { return state.live.contains(read) || supports_live(state, read); });
  }

  bool is_known_cell(VarId var) const {
    const uint32_t ctor = known_ctor_[var.index];
    return ctor != kUnknown && layouts_.cell_words(function_.type_of(var), ctor) > 0;
  }

  // Gives the live variables that rest on `var` references of their own.
  void secure_reads(State& state, VarId var) {
    for (VarId read : origins_.reads[var.index]) {
      if (state.live.contains(read)) {
        emit(Op::Inc, read);
        state.held.insert(read);
      } else {
        secure_reads(state, read);
      }
    }
  }

  // Gives up the reference of a dead variable. A dead field that others rest on is taken out and
  // released in its turn, so that each cell of a nested pattern can be reused.
  void release(State& state, VarId var) {
    state.held.erase(var);
    std::vector<VarId> dead_reads;
    for (VarId read : origins_.reads[var.index]) {
      const bool live = state.live.contains(read);
      if (!live && !is_known_cell(read) && !supports_live(state, read)) continue;
      emit(Op::Inc, read);
      state.held.insert(read);
      if (!live) dead_reads.push_back(read);
    }
    const uint32_t ctor = known_ctor_[var.index];
    emit(ctor == kUnknown ? Op::Dec : Op::Open, var, ctor == kUnknown ? 0 : ctor);
    for (VarId read : dead_reads) release(state, read);
  }

  void release_lingering(State& state) {
    for (VarId var : std::exchange(state.lingering, {})) release(state, var);
  }

  // Deals with a variable that has just left `live`.
  void release_dead(State& state, VarId var) {
    if (!state.held.contains(var)) return;
    if (is_known_cell(var) || supports_live(state, var)) {
      state.lingering.push_back(var);
    } else {
      release(state, var);
    }
  }

  void note_use(std::vector<Use>& uses, VarId var, bool taken) const {
    if (origins_.mortal[var.index]) uses.push_back({var, taken ? 1U : 0U, !taken});
  }

  // One entry for each variable, with a value before whatever was read from it.
  void merge(std::vector<Use>& uses) const {
    auto key = [&](const Use& use) { return std::pair(origins_.depth[use.var.index], use.var); };
    std::sort(uses.begin(), uses.end(), [&](const Use& a, const Use& b) { return key(a) < key(b); });
    std::vector<Use> merged;
    for (const Use& use : uses) {
      if (merged.empty() || merged.back().var != use.var) merged.push_back({use.var});
      merged.back().taken += use.taken;
      merged.back().lent |= use.lent;
    }
    uses = std::move(merged);
  }

  // Provides the references that an instruction or exit takes.
  void provide(State& state, const std::vector<Use>& uses) {
    for (const Use& use : uses) {
      uint32_t missing = use.taken;
      if (use.taken > 0 && use.last && !use.lent && state.held.erase(use.var) > 0) {
        secure_reads(state, use.var);
        --missing;
      }
      for (; missing > 0; --missing) emit(Op::Inc, use.var);
    }
  }

  struct Step {
    std::vector<Use> uses;
    bool result_used = false;
  };

  std::vector<Step> plan(const Block& block) const {
    const VarSet& at_exit = liveness_.at_exit(block);
    std::set<VarId> used_later;
    std::vector<Step> steps(block.instrs.size());
    for (size_t i = steps.size(); i-- > 0;) {
      const Instr& instr = block.instrs[i];
      steps[i].result_used = used_later.contains(instr.result) || contains(at_exit, instr.result);
      for (size_t k = 0; k < instr.args.size(); ++k) {
        note_use(steps[i].uses, instr.args[k], takes(program_, instr, k));
      }
      merge(steps[i].uses);
      for (Use& use : steps[i].uses)
        use.last = !contains(at_exit, use.var) && used_later.insert(use.var).second;
    }
    return steps;
  }

  bool could_notice_lingering(const Instr& instr, const Step& step) const {
    if (is_immortal(instr) && instr.op != Op::Call) return false;
    if (instr.op == Op::Construct && layouts_[function_.type_of(instr.result)].is_indirect) return true;
    return !effects_of(instr).only_computes() ||
           std::any_of(step.uses.begin(), step.uses.end(), [](const Use& use) { return use.taken > 0; });
  }

  bool rests_on_held(const State& state, VarId var) const {
    for (; var.valid(); var = origins_.parent[var.index]) {
      if (state.held.contains(var)) return true;
    }
    return false;
  }

  // Nothing may be left to release after a tail call.
  void lend_to_closure(const State& state, Instr& apply, Step& step, bool is_tail) const {
    for (Use& use : step.uses) {
      if (is_tail ? rests_on_held(state, use.var) : use.last && state.held.contains(use.var)) continue;
      for (size_t i = 0; i < std::min<size_t>(apply.args.size(), 64); ++i) {
        if (apply.args[i] != use.var) continue;
        apply.lent |= uint64_t{1} << i;
        --use.taken;
        use.lent = true;
      }
    }
  }

  void visit_instr(State& state, Instr instr, Step step, bool is_tail) {
    span_ = instr.span;
    if (could_notice_lingering(instr, step)) release_lingering(state);
    if (instr.op == Op::Apply) lend_to_closure(state, instr, step, is_tail);
    provide(state, step.uses);

    const VarId result = instr.result;
    const bool is_held = origins_.mortal[result.index] && !origins_.parent[result.index].valid();
    if (instr.op == Op::Project) learn_ctor(instr.args[0], instr.ctor);
    output_.push_back(std::move(instr));
    if (is_held) state.held.insert(result);
    if (step.result_used) state.live.insert(result);

    // A reference that is handed on while its value is released must not be released twice.
    std::vector<VarId> dying;
    for (const Use& use : step.uses) {
      if (!use.last) continue;
      state.live.erase(use.var);
      if (state.held.contains(use.var)) dying.push_back(use.var);
    }
    for (VarId var : dying) release_dead(state, var);
    if (!step.result_used) release_dead(state, result);
  }

  void learn_ctor(VarId var, uint32_t ctor) {
    if (known_ctor_[var.index] == ctor) return;
    learnt_.emplace_back(var, std::exchange(known_ctor_[var.index], ctor));
  }

  void forget_ctors(size_t count_before) {
    for (; learnt_.size() > count_before; learnt_.pop_back()) {
      known_ctor_[learnt_.back().first.index] = learnt_.back().second;
    }
  }

  void enter(State& state, const Block& block) {
    const VarSet& live = liveness_.at_entry(block);
    state.live = {live.begin(), live.end()};
    state.lingering.clear();
    VarSet dead;
    std::set_difference(state.held.begin(), state.held.end(), live.begin(), live.end(),
                        std::back_inserter(dead));
    for (VarId var : dead) release_dead(state, var);
  }

  void leave_by_jump(State& state, const Exit& exit) {
    const VarSet& kept = liveness_.at_join(exit.join);
    std::vector<Use> uses;
    for (size_t i = 0; i < exit.args.size(); ++i) {
      note_use(uses, exit.args[i], !(*join_params_[exit.join.index])[i].borrowed);
    }
    merge(uses);
    for (Use& use : uses) {
      use.last = !contains(kept, use.var);
      use.lent = false;  // a borrowed argument rests on the function's borrowed parameters
    }
    provide(state, uses);
    auto& target = held_at_join_[exit.join.index];
    if (!target.reached) target = {.held = std::move(state.held)};
  }

  void visit(Block& block, State state, Span span) {
    const size_t learnt_before = learnt_.size();
    const std::vector<Step> steps = plan(block);
    span_ = span;
    enter(state, block);
    for (size_t i = 0; i < steps.size(); ++i) {
      const bool is_tail = i + 1 == steps.size() && block.exit.kind == ExitKind::Return &&
                           block.exit.value == block.instrs[i].result;
      visit_instr(state, std::move(block.instrs[i]), steps[i], is_tail);
    }

    Exit& exit = block.exit;
    span_ = exit.span;
    if (exit.kind != ExitKind::Case && exit.kind != ExitKind::Unreachable) release_lingering(state);
    if (exit.kind == ExitKind::Return && origins_.mortal[exit.value.index] && !function_.lender) {
      provide(state, {{.var = exit.value, .taken = 1, .last = true}});
    }
    if (exit.kind == ExitKind::Jump) leave_by_jump(state, exit);
    block.instrs = std::exchange(output_, {});

    if (exit.kind == ExitKind::Case) {
      visit_arms(exit, std::move(state));
    } else if (exit.kind == ExitKind::Join) {
      visit_join(exit, std::move(state));
    }
    forget_ctors(learnt_before);
  }

  void visit_arms(Exit& exit, State state) {
    const bool on_data = program_.types.kind(function_.type_of(exit.value)) == TypeKind::Data;
    state.live.clear();
    for (Block& arm : exit.blocks) {
      const size_t learnt_before = learnt_.size();
      if (on_data && arm.labels.size() == 1) learn_ctor(exit.value, arm.labels[0]);
      visit(arm, state, exit.span);
      forget_ctors(learnt_before);
    }
  }

  // What is held at a jump depends only on what is live at its target, so all jumps agree.
  void visit_join(Exit& exit, State state) {
    join_params_[exit.join.index] = &exit.params;
    held_at_join_[exit.join.index].reached = false;
    visit(exit.scope(), std::move(state), exit.span);
    State in_body = held_at_join_[exit.join.index];
    if (!in_body.reached) {
      exit.body() = {.exit = Exit::unreachable(exit.span)};
      return;
    }
    hold_owned(in_body, exit.params);
    visit(exit.body(), std::move(in_body), exit.span);
  }

  const Program& program_;
  const repr::Layouts& layouts_;
  Function& function_;
  Origins origins_;
  Liveness liveness_;
  std::vector<const std::vector<Param>*> join_params_;
  std::vector<State> held_at_join_;
  std::vector<uint32_t> known_ctor_;
  std::vector<std::pair<VarId, uint32_t>> learnt_;  // with what was known before
  std::vector<Instr> output_;
  Span span_;
};

// What a fork borrows must live until its await, so that becomes a use of it.
void lend_until_await(const Program& program, Function& function) {
  const Definitions definitions(function);
  for_each_instr(function.body, [&](Instr& instr) {
    if (instr.op != Op::Await) return;
    const std::vector<VarId> lent = lent_arguments(program, *definitions.of(instr.args[0]));
    instr.args.insert(instr.args.end(), lent.begin(), lent.end());
  });
}

}  // namespace

void counts(Program& program) {
  const repr::Layouts layouts(program.types);
  for (Function& function : program.functions) {
    lend_until_await(program, function);
    CountInserter(program, layouts, function).run();
  }
  program.stage = Stage::Rc;
}

}  // namespace beans::rc
