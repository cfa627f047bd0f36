// Makes a constant of a costly computation that depends on no variable, such as `"true".toList` inside a
// loop. Equal terms share one constant. It is evaluated at its first use, so a term in a branch that never
// runs still never runs.
//
// A constant is never freed. So once the optimiser has inlined more than Lean does, only results that can
// hold little memory are extracted: `counting 1` may be an endless stream where the source has `counting n`.
#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/reach.h"
#include "compiler/ir/analysis/updates.h"
#include "compiler/opt/nesting.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/shape.h"

namespace beans::opt {
namespace {

// The bounds of a small term: its instructions, and the digits of a number in it.
constexpr size_t kMaxSmallSize = 12;
constexpr size_t kMaxSmallDigits = 3;
// A term with several uses is copied into a constant for each, unless it has more instructions than this.
constexpr size_t kMaxCopied = 40;

// An instruction whose arguments are all closed.
struct ClosedTerm {
  Instr instr;
  Variable variable;
  std::vector<const ClosedTerm*> args;
  bool is_heavy = false;  // it is costly, or holds a constant that may be large
  bool has_work = false;  // outside constants, and more than the library's on small literals
  size_t size = 0;        // beyond kMaxSmallSize if it is not the library's work on small literals
  size_t copied = 1;      // the instructions that a constant would get for it, up to just over kMaxCopied
};

// What Lean does with a function before it looks for closed terms.
struct Unfolding {
  std::vector<bool> is_inlined;
  std::vector<bool> shows_mark;  // it is `@[never_extract]`, or its call is replaced by code with such a call
};

Unfolding find_unfolding(const Program& program) {
  Graph references = reference_graph(program);
  const std::vector<bool> recurs = find_components(references).on_cycle;
  Unfolding unfolding;
  for (size_t id = 0; id < references.size(); ++id) {
    const Function& function = program.functions[id];
    unfolding.is_inlined.push_back(!recurs[id] && !function.is_constant() &&
                                   is_within(Horizon::Lean, program.types, function));
    // A `.lrc` file need not mark its `panic`.
    const auto reports = [](const Instr& instr) { return effects_of(instr).has(kReports); };
    unfolding.shows_mark.push_back(function.never_extract ||
                                   std::ranges::any_of(function.body.instrs, reports));
    if (!unfolding.is_inlined.back()) references[id].clear();
  }
  unfolding.shows_mark = reaching(references, std::move(unfolding.shows_mark));
  return unfolding;
}

// By function: whether it runs on behalf of one that wants no constants. The optimiser may have moved that
// one's literals into it.
std::vector<bool> find_opted_out(const Program& program) {
  std::vector<uint32_t> marked;
  for (uint32_t id = 0; id < program.functions.size(); ++id) {
    if (program.functions[id].never_extract || !program.functions[id].extracts_closed) marked.push_back(id);
  }
  return reachable(reference_graph(program), std::move(marked));
}

class Extractor {
 public:
  explicit Extractor(Workspace& workspace)
      : workspace_(workspace),
        program_(workspace.program),
        reach_(program_),
        updates_(program_),
        shapes_(program_),
        is_nested_(find_nested_lambdas(program_)),
        is_single_call_(find_single_calls(program_)),
        group_(find_components(reference_graph(program_)).of),
        panics_(find_panics(program_)),
        unfolding_(find_unfolding(program_)),
        is_opted_out_(find_opted_out(program_)),
        holds_closure_(
            types_holding(program_.types, [](TypeKind kind) { return kind == TypeKind::Function; })),
        may_grow_(types_holding(program_.types, [](TypeKind kind) {
          return !is_scalar(kind) && !is_number(kind) && kind != TypeKind::Data;
        })) {}

  void run() {
    const bool any_opts_out = !std::ranges::all_of(program_.functions, &Function::extracts_closed);
    for (size_t id = 0; id < is_nested_.size(); ++id) {
      // The option is that of the function into which this one is about to be inlined.
      const bool waits = any_opts_out && workspace_.horizon == Horizon::Plumbing &&
                         program_.functions[id].inline_hint == InlineHint::Always;
      if (!is_nested_[id] && !waits) enter(FunctionId(id), {});
    }
  }

 private:
  void enter(FunctionId id, const std::vector<const ClosedTerm*>& arguments) {
    Function& function = program_[id];
    const bool runs_once = function.is_constant() || id == program_.entry || is_single_call_[id.index];
    // At first even such code is searched, as another place may have the same term.
    const bool may_extract = function.extracts_closed && !function.is_closed_term &&
                             (workspace_.follows_source() || (!runs_once && !is_opted_out_[id.index]));
    const std::vector<Updates::Kinds> updated = updates_.later_in(function);
    const std::vector<uint32_t> uses = count_uses(function);
    std::vector<const ClosedTerm*> closed(function.vars.size());
    for (size_t i = 0; i < arguments.size(); ++i) closed[function.params[i].var.index] = arguments[i];
    for_each_instr(function.body, [&](Instr& instr) {
      std::vector<const ClosedTerm*> args;
      for (VarId arg : instr.args) args.push_back(closed[arg.index]);
      if (names_function(instr) && is_nested_[instr.callee.index]) enter(instr.callee, args);
      if (!may_extract || std::ranges::count(args, nullptr) != 0 || !may_be_closed(id, instr) ||
          shows_mark(instr, args))
        return;
      ClosedTerm& term = describe(function, instr, std::move(args));
      const bool is_too_long = term.copied > kMaxCopied && uses[instr.result.index] > 1;
      term.is_heavy |= is_too_long;
      if (is_worth_a_constant(term, (updated[instr.result.index] & Updates::kSequences) != 0)) {
        instr = {.op = Op::Call,
                 .result = instr.result,
                 .span = instr.span,
                 .callee = constant_for(term, function)};
        term = {instr, term.variable, {}, true, false, term.size};
      }
      // A constant gets a copy of its term, and work that is still needed here would so be done twice.
      if ((!term.has_work && term.copied <= kMaxCopied) || uses[instr.result.index] == 1)
        closed[instr.result.index] = &term;
    });
  }

  bool may_be_closed(FunctionId id, const Instr& instr) const {
    const Function& function = program_[id];
    if (must_run(function, instr) || function.type_of(instr.result) == kWorld) return false;
    // The marks of `@[never_extract]` have gone with the calls that were inlined.
    if (!workspace_.follows_source() &&
        (reach_.may_act(function, instr) || (instr.op == Op::Call && panics_[instr.callee.index])))
      return false;
    // A recursion that is its own constant would keep all that it has ever made.
    return !names_function(instr) || group_[instr.callee.index] != group_[id.index];
  }

  bool shows_mark(const Instr& instr, const std::vector<const ClosedTerm*>& args) const {
    if (instr.op != Op::Call) return false;
    const auto is_marked_closure = [&](const ClosedTerm* arg) {
      return arg->instr.op == Op::Pap && unfolding_.shows_mark[arg->instr.callee.index];
    };
    return unfolding_.shows_mark[instr.callee.index] ||
           (unfolding_.is_inlined[instr.callee.index] && std::ranges::any_of(args, is_marked_closure));
  }

  ClosedTerm& describe(const Function& function, const Instr& instr, std::vector<const ClosedTerm*> args) {
    const Variable& variable = function.vars[instr.result.index];
    ClosedTerm& term =
        terms_.emplace_back(ClosedTerm{instr, variable, std::move(args), reach_.is_costly(instr), false, 1});
    const TypeKind kind = program_.types.kind(variable.type);
    const bool is_constant = instr.op == Op::Call && instr.args.empty();
    term.is_heavy |= is_constant && !is_scalar(kind) && !is_number(kind);
    // By now a call that is left will not be folded.
    term.is_heavy |= instr.op == Op::Call && !workspace_.follows_source();
    if (is_constant || instr.op == Op::Pap || reach_.may_run_users_code(function, instr) ||
        (is_number(kind) && instr.text.size() > kMaxSmallDigits))
      term.size += kMaxSmallSize;
    for (const ClosedTerm* arg : term.args) {
      term.is_heavy |= arg->is_heavy;
      term.has_work |= arg->has_work;
      term.copied = std::min(term.copied + arg->copied, kMaxCopied + 1);
      term.size = std::min(term.size + arg->size, kMaxSmallSize + 1);
    }
    term.has_work |= !is_constant && reach_.is_costly(instr) && term.size > kMaxSmallSize;
    return term;
  }

  bool is_worth_a_constant(const ClosedTerm& term, bool is_updated) const {
    const Instr& instr = term.instr;
    const TypeId type = term.variable.type;
    // What is flat or takes no time is better seen by the other passes, with constants for its parts.
    const bool is_cell = instr.op == Op::Construct && is_recursive(program_.types, type);
    if (!term.is_heavy || term.args.empty() || (effects_of(instr).is_free() && !is_cell) ||
        (instr.has(kConstantTime) && !instr.has(kSlow)) || instr.is(Prim::array_with_capacity))
      return false;
    // An action that is only put together must stay where it can be inlined.
    if (holds_closure_[type.index] && !is_cell && instr.op != Op::MakeArray && !reach_.is_costly(instr))
      return false;
    // To copy it for each update would cost as much as to build it.
    if (term.size <= kMaxSmallSize) return !is_updated;
    return workspace_.follows_source() || (!may_grow_[type.index] && !is_recursive(program_.types, type));
  }

  static VarId copy_term(const ClosedTerm& term, Function& constant,
                         std::unordered_map<const ClosedTerm*, VarId>& copied) {
    if (auto found = copied.find(&term); found != copied.end()) return found->second;
    Instr instr = term.instr;
    for (size_t i = 0; i < term.args.size(); ++i) instr.args[i] = copy_term(*term.args[i], constant, copied);
    instr.result = constant.new_var(term.variable.type, term.variable.name);
    return copied[&term] = constant.body.instrs.emplace_back(std::move(instr)).result;
  }

  FunctionId constant_for(const ClosedTerm& term, const Function& owner) {
    Function constant{.name = owner.name,
                      .lean_name = owner.lean_name,
                      .span = term.instr.span,
                      .result = term.variable.type,
                      .is_closed_term = true};
    std::unordered_map<const ClosedTerm*, VarId> copied;
    constant.body.exit = Exit::ret(copy_term(term, constant, copied), term.instr.span);
    const auto [entry, is_new] = workspace_.derived.try_emplace(shapes_.of(constant));
    if (is_new) entry->second = workspace_.add(std::move(constant));
    return entry->second;
  }

  Workspace& workspace_;
  Program& program_;
  const Reach reach_;
  const Updates updates_;
  Shapes shapes_;
  const std::vector<bool> is_nested_;
  const std::vector<bool> is_single_call_;
  const std::vector<uint32_t> group_;  // by function: its recursive group
  const std::vector<bool> panics_;
  const Unfolding unfolding_;
  const std::vector<bool> is_opted_out_;
  const std::vector<bool> holds_closure_;  // by type
  const std::vector<bool> may_grow_;
  std::deque<ClosedTerm> terms_;
};

}  // namespace

void closed_terms(Workspace& workspace) { Extractor(workspace).run(); }

}  // namespace beans::opt
