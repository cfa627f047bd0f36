// The order of the passes. Each is described at the top of the file of its name.
#include "compiler/pipeline/passes.h"

#include <array>

#include "compiler/opt/lifetimes.h"
#include "compiler/opt/passes.h"
#include "compiler/rc/passes.h"
#include "compiler/reshape/passes.h"
#include "compiler/scheduling/passes.h"

namespace beans::pipeline {
namespace {

template <void (*Transform)(opt::Workspace&), opt::Horizon Horizon = opt::Horizon::Everything>
void on_workspace(State& state) {
  if (!state.workspace) state.workspace.emplace(state.program);
  state.workspace->horizon = Horizon;
  Transform(*state.workspace);
}

template <void (*Transform)(opt::Workspace&)>
constexpr auto on_source = on_workspace<Transform, opt::Horizon::Lean>;

template <void (*Transform)(ir::Program&)>
void on_program(State& state) {
  Transform(state.program);
}

// For a debugger, the user's own definitions are not inlined unless they ask for it.
void keep_definitions(State& state) {
  if (!state.options.is_for_debugger) return;
  for (ir::Function& function : state.program.functions) {
    const ir::SourceDefinition* written = state.program.source_map.find(function.span);
    if (written != nullptr && written->name == function.lean_name &&
        written->span.begin == function.span.begin && !function.is_lambda &&
        function.inline_hint == ir::InlineHint::Default)
      function.inline_hint = ir::InlineHint::Never;
  }
}

void ownership_versions(State& state) {
  if (state.options.enables("borrow")) rc::ownership_versions(state.program, state.options.enables("reuse"));
}

void borrow(State& state) { state.reasons = rc::borrow(state.program, state.options.enables("reuse")); }

// What a call lends may be passed on to a parameter that had to be owned so far.
void borrowed_results(State& state) {
  if (rc::borrowed_results(state.program) && state.options.enables("borrow")) borrow(state);
}

template <void (*Transform)(lir::Translation&)>
void on_translation(State& state) {
  Transform(*state.low);
}

template <void (*Transform)(lir::Program&)>
void on_low(State& state) {
  Transform(state.low->program);
}

// The rounds that a program needs follow the nesting of its loops and monads, not its length. The limits here
// bound the time even where that nesting is deep.
constexpr const Group* kOnce = nullptr;
constexpr Group kCalls{.most_rounds = 16, .most_turns = 1};
constexpr Group kCopies{.most_rounds = 1, .most_turns = 80};
constexpr Group kData{.most_rounds = 16, .most_turns = 3};

using enum Stage;

constexpr auto kPasses = std::to_array<Pass>({
    // It needs the source's own functions and reads, which every later pass may dissolve.
    {"lifetimes", Lowered, kOnce, on_program<opt::lifetimes>, Presence::Required},

    // These rows inline only what Lean does. So they see the calls that the programmer sees, and settle how
    // often each runs: as written, when the monads have unfolded, and when `@[inline]` has.
    {"dead-code", Pure, kOnce, on_source<opt::dead_code>},
    {"unwrap", Pure, kOnce, on_source<opt::unwrap>},
    {"simplify", Pure, kOnce, on_source<opt::simplify>},
    {"cse", Pure, kOnce, on_source<opt::cse>},
    {"closed-terms", Pure, kOnce, on_workspace<opt::closed_terms, opt::Horizon::Plumbing>},
    {"lazy-lets", Pure, kOnce, on_source<opt::lazy_lets>},

    {"arity", Pure, &kCalls, on_source<opt::arity>},
    {"inline", Pure, &kCalls, on_workspace<opt::inline_calls, opt::Horizon::Plumbing>},
    {"push-apply", Pure, &kCalls, on_source<opt::push_apply>},
    {"dead-code", Pure, &kCalls, on_source<opt::dead_code>},

    {"cse", Pure, &kCopies, on_source<opt::cse>},
    {"specialize", Pure, &kCopies, on_source<opt::specialize>},
    {"dead-code", Pure, &kCopies, on_source<opt::dead_code>},

    {"lazy-lets", Pure, kOnce, on_source<opt::lazy_lets>},

    {"arity", Pure, &kCalls, on_source<opt::arity>},
    {"inline", Pure, &kCalls, on_source<opt::inline_calls>},
    {"push-apply", Pure, &kCalls, on_source<opt::push_apply>},
    {"dead-code", Pure, &kCalls, on_source<opt::dead_code>},

    {"lazy-lets", Pure, &kCopies, on_source<opt::lazy_lets>},
    {"cse", Pure, &kCopies, on_source<opt::cse>},
    {"specialize", Pure, &kCopies, on_source<opt::specialize>},
    {"dead-code", Pure, &kCopies, on_source<opt::dead_code>},

    {"sink", Pure, &kData, on_source<opt::sink>},
    {"join-points", Pure, &kData, on_source<opt::join_points>},

    {"closed-terms", Pure, kOnce, on_source<opt::closed_terms>},
    {"dead-code", Pure, kOnce, on_source<opt::dead_code>},
    {"keep-waits", Pure, kOnce, on_source<opt::keep_waits>, Presence::Required},

    // From here on, no pass makes a call run more often.
    {"keep-definitions", Pure, kOnce, keep_definitions, Presence::Required},
    {"dead-arms", Pure, kOnce, on_workspace<opt::dead_arms>},

    // Closures go first: while they remain, a call's continuation must stay one join point, or the local
    // functions of a do-block could not be told from other calls.
    {"single-use", Pure, &kCalls, on_workspace<opt::single_use>},
    {"arity", Pure, &kCalls, on_workspace<opt::arity>},
    {"inline", Pure, &kCalls, on_workspace<opt::inline_calls>},
    {"push-apply", Pure, &kCalls, on_workspace<opt::push_apply>},
    {"dead-code", Pure, &kCalls, on_workspace<opt::dead_code>},

    {"specialize", Pure, &kCopies, on_workspace<opt::specialize>},
    {"dead-code", Pure, &kCopies, on_workspace<opt::dead_code>},

    // Data goes second, and splits those join points by constructor.
    {"dead-arms", Pure, &kData, on_workspace<opt::dead_arms>},
    {"sink", Pure, &kData, on_workspace<opt::sink>},
    {"join-points", Pure, &kData, on_workspace<opt::join_points>},
    {"parameters", Pure, &kData, on_workspace<opt::parameters>},
    {"unpack", Pure, &kData, on_workspace<opt::unpack>},

    {"closed-terms", Pure, kOnce, on_workspace<opt::closed_terms>},
    {"word-arithmetic", Pure, kOnce, on_workspace<opt::word_arithmetic>},
    {"narrow-holds", Pure, kOnce, on_program<opt::narrow_holds>},
    {"simplify", Pure, kOnce, on_workspace<opt::simplify>},
    {"sink", Pure, kOnce, on_workspace<opt::sink>},
    {"dead-code", Pure, kOnce, on_workspace<opt::dead_code>},

    // Literals go early, as a cell that is static needs no reuse. Loops and projections take their final
    // shape before borrowing is decided on it. Reuse pairs the releases that `counts` has placed.
    {"early-release", Rc, kOnce, on_program<rc::early_release>},
    {"static-literals", Rc, kOnce, on_program<reshape::static_literals>},
    {"forks", Rc, kOnce, on_program<scheduling::forks>},
    {"ownership-versions", Rc, kOnce, ownership_versions},
    {"trmc", Rc, kOnce, on_program<reshape::trmc>},
    {"early-projections", Rc, kOnce, on_program<rc::early_projections>},
    {"borrow", Rc, kOnce, borrow, Presence::Optional, on_program<rc::own_all_parameters>},
    {"borrowed-results", Rc, kOnce, borrowed_results},
    {"counts", Rc, kOnce, on_program<rc::counts>, Presence::Required},
    {"reuse", Rc, kOnce, on_program<rc::reuse>},
    {"specialise-drops", Rc, kOnce, on_program<rc::specialise_drops>},
    {"specialise-reuse", Rc, kOnce, on_program<rc::specialise_reuse>},
    {"parents-first", Rc, kOnce, on_program<reshape::parents_first>},
    {"uniqueness", Rc, kOnce, on_program<rc::uniqueness>},
    {"base-cases", Rc, kOnce, on_program<reshape::base_cases>},
    // λRC from a file may lack polls, without which its tasks would stall one another.
    {"polls", Rc, kOnce, on_program<scheduling::polls>, Presence::EvenOnRc},

    // Loops are made before numbers are assumed small, so that their turns keep what they know. Cells are
    // spelt out late: the passes before that see the reuse of one as a single step.
    {"slots", Low, kOnce, on_translation<lir::slots>, Presence::Required},
    {"closures", Low, kOnce, on_translation<lir::closures>, Presence::Required},
    {"fork-frames", Low, kOnce, on_translation<lir::fork_frames>, Presence::Required},
    {"static-data", Low, kOnce, on_translation<lir::static_data>, Presence::Required},
    {"tail-calls", Low, kOnce, on_low<lir::tail_calls>, Presence::Required},
    {"run-once", Low, kOnce, on_low<lir::run_once>},
    {"small-numbers", Low, kOnce, on_low<lir::small_numbers>},
    {"trampolines", Low, kOnce, on_translation<lir::trampolines>, Presence::Required},
    {"late-loads", Low, kOnce, on_low<lir::late_loads>},
    {"cells", Low, kOnce, on_low<lir::cells>, Presence::Required},
    {"version-loops", Low, kOnce, on_low<lir::version_loops>},
    {"dead-slots", Low, kOnce, on_low<lir::dead_slots>},
    {"merge-copies", Low, kOnce, on_low<lir::merge_copies>},
});

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

}  // namespace beans::pipeline
