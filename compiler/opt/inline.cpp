// Inlining, and contification: which bodies the rewriter takes in.
//
// A function with no other reference moves to its caller as it is, and is simplified only there, so a
// chain of n lambdas costs n and not n². Any other callee is optimised first, and then copied if it is
// marked inline, is tiny, or is modest and either takes apart an argument that the caller has just built
// or builds a result that the caller is likely to take apart.
#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "compiler/opt/passes.h"
#include "compiler/opt/rewriter.h"

namespace beans::opt {
namespace {

// In units of code_size.
constexpr size_t kTiny = 6;
constexpr size_t kMaxBuilder = 16;
constexpr size_t kModest = 40;
constexpr size_t kMaxMarkedInline = 600;
constexpr size_t kMaxAdoptedDefinition = 200;
constexpr size_t kSmallCaller = 50;
// A caller this large takes in no more than it must: every later stage is slow on huge functions.
constexpr size_t kLargeCaller = 1'500;
constexpr size_t kMaxClosureConstant = 12;

class Inliner : public InliningPolicy {
 public:
  explicit Inliner(Workspace& workspace) : workspace_(workspace), program_(workspace.program) {
    for (uint32_t references : count_references(program_)) states_.push_back({.references = references});
    // More calls of a derived function may turn up for as long as its original lives.
    for (const auto& [recipe, output] : workspace.derived) {
      if (recipe.inputs.size() == 1) ++states_[output.index].references;
    }
  }

  void run() {
    std::vector<FunctionId> pending = roots(program_);
    while (!pending.empty()) {
      FunctionId next = pending.back();
      pending.pop_back();
      if (std::exchange(states_[next.index].reached, true)) continue;
      for_each_instr(optimised(next)->function.body, [&](const Instr& instr) {
        if (names_function(instr)) pending.push_back(instr.callee);
      });
    }
    for (size_t i = 0; i < states_.size(); ++i) {
      if (states_[i].reached) program_.functions[i] = std::move(*states_[i].result);
    }
  }

  const Summary* adopt(const CallSite& site) override {
    State& state = states_[site.callee.index];
    const Function& callee = program_[site.callee];
    if (state.references != site.original_calls || site.original_calls == 0 || state.adopted ||
        state.in_progress || callee.is_constant() || must_stay(site.callee)) {
      return nullptr;
    }
    const Summary& body = summary(site.callee);
    bool is_local = site.through_closure || callee.is_closed_term ||
                    callee.lean_name == site.caller.lean_name || callee.inline_hint == InlineHint::Always;
    bool fits = site.size_so_far <= kSmallCaller ||
                (body.size <= kMaxAdoptedDefinition && site.size_so_far <= kLargeCaller);
    if (body.recursive || (!is_local && !fits)) return nullptr;
    state.adopted = true;
    return &body;
  }

  Inlining choose(const CallSite& site) override {
    if (must_stay(site.callee)) return {};
    const Summary* callee = optimised(site.callee);
    if (callee == nullptr || callee->recursive || !worth_copying(*callee, site)) return {};
    if (callee->size > kTiny || cycles_suspected(site)) {
      if (workspace_.copy_budget < callee->size + 1) return {};
      workspace_.copy_budget -= callee->size + 1;
    }
    return {callee, true};
  }

  FunctionId with_more_parameters(FunctionId callee, size_t extra) override {
    const Function& original = program_[callee];
    if (original.is_constant() || original.inline_hint == InlineHint::Always) return {};
    Recipe recipe{{callee}, {static_cast<uint32_t>(extra)}};
    if (auto found = workspace_.derived.find(recipe); found != workspace_.derived.end()) return found->second;
    const Summary& body = summary(callee);
    if (workspace_.copy_budget < body.size + 1) return {};
    workspace_.copy_budget -= body.size + 1;
    Function longer = body.function;
    add_parameters(program_.types, longer, extra);
    states_.emplace_back();
    return workspace_.derived[recipe] = workspace_.add(std::move(longer));
  }

 private:
  struct State {
    uint32_t references = 0;  // when the pass began
    bool adopted = false;
    bool in_progress = false;
    bool reached = false;
    std::optional<bool> is_within_horizon;
    const Summary* summary = nullptr;  // of the result, once there is one
    Function* result = nullptr;
  };

  // The check of an in-place function needs it whole.
  bool must_stay(FunctionId id) {
    const Function& function = program_[id];
    std::optional<bool>& within = states_[id.index].is_within_horizon;
    if (!within) within = is_within(workspace_.horizon, program_.types, function);
    return function.inline_hint == InlineHint::Never || function.in_place || !*within;
  }

  // Tiny copies are free, but not so many that they can only be functions unfolding each other.
  bool cycles_suspected(const CallSite& site) const { return site.size_so_far > initial_budget_; }

  const Summary& summary(FunctionId id) {
    State& state = states_[id.index];
    if (state.summary == nullptr) state.summary = &summaries_.emplace_back(program_[id], id);
    return *state.summary;
  }

  // Null for a function whose own rewrite has led here.
  const Summary* optimised(FunctionId id) {
    State& state = states_[id.index];
    if (state.in_progress) return nullptr;
    if (state.result == nullptr) {
      state.in_progress = true;
      Function result =
          rewrite(program_, summary(id), {.policy = this, .keeps_units = workspace_.follows_source()});
      state.in_progress = false;
      state.result = &results_.emplace_back(std::move(result));
      state.summary = &summaries_.emplace_back(*state.result, id);
    }
    return state.summary;
  }

  // A copy of a function is also a copy of the lambdas that only it makes, once they are inlined in turn.
  // Stops counting above `limit`.
  size_t weight(const Summary& function, size_t limit) {
    size_t total = function.size + function.closures.size();
    for (FunctionId lambda : function.closures) {
      if (total <= limit && states_[lambda.index].references <= 1)
        total += weight(summary(lambda), limit - total);
    }
    return total;
  }

  // Using a constant costs a test, but building it again may cost an allocation. That is only worth it
  // for closures, which can then be called directly, and for numbers.
  bool is_cheap_constant(const Function& constant) const {
    const Block& body = constant.body;
    if (!body.exit.blocks.empty() || body.instrs.size() > kMaxClosureConstant ||
        !std::all_of(body.instrs.begin(), body.instrs.end(),
                     [](const Instr& instr) { return effects_of(instr).is_free(); })) {
      return false;
    }
    auto is_closure = [](const Instr& instr) { return instr.op == Op::Pap; };
    auto has_no_parts = [](const Instr& instr) { return instr.args.empty(); };
    return std::all_of(body.instrs.begin(), body.instrs.end(), has_no_parts) ||
           (!is_recursive(program_.types, constant.result) &&
            std::any_of(body.instrs.begin(), body.instrs.end(), is_closure));
  }

  bool worth_copying(const Summary& callee, const CallSite& site) {
    const Function& function = callee.function;
    if (function.is_constant()) return is_cheap_constant(function);
    if (function.inline_hint == InlineHint::Always) return callee.size <= kMaxMarkedInline;
    bool gains = false;
    for (size_t i = 0; i < function.params.size(); ++i) {
      gains |= site.known[i] && callee.inspected[function.params[i].var.index];
    }
    size_t limit = kTiny;
    if (site.size_so_far < kLargeCaller) {
      if (callee.builds_result && !is_recursive(program_.types, function.result)) limit = kMaxBuilder;
      if (gains) limit = kModest;
    }
    return weight(callee, limit) <= limit;
  }

  Workspace& workspace_;
  Program& program_;
  size_t initial_budget_ = workspace_.copy_budget;
  std::deque<State> states_;  // by function
  std::deque<Summary> summaries_;
  std::deque<Function> results_;
};

}  // namespace

void inline_calls(Workspace& workspace) { Inliner(workspace).run(); }

}  // namespace beans::opt
