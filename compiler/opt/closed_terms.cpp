// Makes a constant of a costly computation that depends on no variable, such as `"true".toList` inside a
// loop. Equal terms share one constant. It is evaluated at its first use, so a term in a branch that never
// runs still never runs.
//
// A constant is never freed. So once the optimiser has inlined more than Lean does, only results that can
// hold little memory are extracted: `counting 1` may be an endless stream where the source has `counting n`.
#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/reach.h"
#include "compiler/ir/analysis/updates.h"
#include "compiler/opt/constant_writer.h"
#include "compiler/opt/extraction_marks.h"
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
      const bool is_put_off = any_opts_out && workspace_.horizon == Horizon::Plumbing &&
                              program_.functions[id].inline_hint == InlineHint::Always;
      if (!is_nested_[id] && !is_put_off) enter(FunctionId(id), {});
    }
  }

 private:
  // A function that is being searched.
  struct Search {
    FunctionId id;
    Function& function;
    bool may_extract;
    std::vector<Updates::Kinds> updated;
    std::vector<uint32_t> uses = count_uses(function);
    std::vector<bool> loops = find_loops(function);
    std::vector<const ClosedTerm*> closed = std::vector<const ClosedTerm*>(function.vars.size());  // or null
  };

  void enter(FunctionId id, const std::vector<const ClosedTerm*>& arguments) {
    Function& function = program_[id];
    const bool runs_once = function.is_constant() || id == program_.entry || is_single_call_[id.index];
    // At first even such code is searched, as another place may have the same term.
    const bool may_extract = function.extracts_closed && !function.is_closed_term &&
                             (workspace_.follows_source() || (!runs_once && !is_opted_out_[id.index]));
    Search search{id, function, may_extract, updates_.later_in(function)};
    for (size_t i = 0; i < arguments.size(); ++i) search.closed[function.params[i].var.index] = arguments[i];
    for_each_block(function.body, [&](Block& block) {
      for (size_t next = 0; true;) {
        for (; next < block.instrs.size(); ++next) visit(search, block.instrs[next]);
        if (!may_extract || !has_closed_scope(search, block.exit)) break;
        const VarId result = block.exit.params[0].var;
        ConstantWriter writer(function, function.type_of(result), block.exit.span);
        block.instrs.push_back(use_of(writer.returning(block.exit, search.closed), result));
        search.closed[result.index] = &terms_.emplace_back(term_of_constant(function, block.instrs[next++]));
        Block body = std::move(block.exit.body());
        std::ranges::move(body.instrs, std::back_inserter(block.instrs));
        block.exit = std::move(body.exit);
      }
    });
  }

  void visit(Search& search, Instr& instr) {
    const uint32_t result = instr.result.index;
    std::vector<const ClosedTerm*> args;
    args.reserve(instr.args.size());
    for (VarId arg : instr.args) args.push_back(search.closed[arg.index]);
    if (names_function(instr) && is_nested_[instr.callee.index]) enter(instr.callee, args);
    if (!search.may_extract || std::ranges::count(args, nullptr) != 0 || !may_be_closed(search.id, instr) ||
        shows_mark(instr, args))
      return;
    ClosedTerm& term = describe(search.function, instr, std::move(args));
    term.is_heavy |= term.copied > kMaxCopied && search.uses[result] > 1;
    if (is_worth_a_constant(term, (search.updated[result] & Updates::kSequences) != 0)) {
      instr = use_of(ConstantWriter(search.function, term.variable.type, instr.span).returning(term),
                     instr.result);
      term = term_of_constant(search.function, instr);
    }
    // A constant gets a copy of its term, and work that is still needed here would so be done twice.
    if ((!term.has_work && term.copied <= kMaxCopied) || search.uses[result] == 1)
      search.closed[result] = &term;
  }

  // An `if` or `match` of closed terms that would not just be folded, as in `sizes.getD "rows" 10`.
  bool has_closed_scope(const Search& search, const Exit& join) const {
    if (join.kind != ExitKind::Join || join.params.size() != 1 || search.loops[join.join.index] ||
        !workspace_.follows_source() || holds_closure_[search.function.type_of(join.params[0].var).index])
      return false;
    std::unordered_set<VarId> inner;
    bool is_heavy = false;
    const auto is_closed = [&](VarId var) {
      const ClosedTerm* term = search.closed[var.index];
      is_heavy = is_heavy || (term != nullptr && term->is_heavy);
      return term != nullptr || inner.contains(var);
    };
    const auto allows_instr = [&](const Instr& instr) {
      inner.insert(instr.result);
      is_heavy = is_heavy || reach_.is_costly(instr);
      const bool is_marked = names_function(instr) && unfolding_.shows_mark[instr.callee.index];
      return std::ranges::all_of(instr.args, is_closed) && may_be_closed(search.id, instr) && !is_marked;
    };
    const auto allows_exit = [&](const Exit& exit) {
      for (const Param& param : exit.params) inner.insert(param.var);
      return (exit.kind != ExitKind::Case || is_closed(exit.value)) &&
             std::ranges::all_of(exit.args, is_closed);
    };
    return only_computes_parameters(join, allows_instr, allows_exit) && is_heavy;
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
    const auto takes_closure = [&](const std::vector<bool>& marks) {
      return std::ranges::any_of(args, [&](const ClosedTerm* arg) {
        return arg->instr.op == Op::Pap && marks[arg->instr.callee.index];
      });
    };
    // A task or thunk of such a call is little more than the call.
    if (instr.op == Op::Primitive) return takes_closure(unfolding_.shows_users_mark);
    return instr.op == Op::Call &&
           (unfolding_.shows_mark[instr.callee.index] ||
            (unfolding_.is_inlined[instr.callee.index] && takes_closure(unfolding_.shows_mark)));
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

  // The instruction that gives `result` the value of this constant, or of an equal one.
  Instr use_of(Function constant, VarId result) {
    const Span span = constant.span;
    const auto [entry, is_new] = workspace_.derived.try_emplace(shapes_.of(constant));
    if (is_new) entry->second = workspace_.add(std::move(constant));
    return {.op = Op::Call, .result = result, .span = span, .callee = entry->second};
  }

  static ClosedTerm term_of_constant(const Function& function, const Instr& use) {
    return {.instr = use,
            .variable = function.vars[use.result.index],
            .is_heavy = true,
            .size = kMaxSmallSize + 1};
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
