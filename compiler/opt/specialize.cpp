// Specialises a higher-order function at a known closure. The copy takes the closure's captures in its
// place and builds it again inside, where inline then sees which function it calls. Closures of such
// functions are specialised like calls, so a closure that captures a known closure flattens too.
//
// A structure that holds a closure, and is built at the call, is passed as its fields in the same way. The
// next round then sees the closure.
//
// A parameter qualifies if it is applied in the end, and if recursion cannot wrap it in ever new closures,
// as continuation-passing style does. That keeps the number of copies finite.
#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

constexpr size_t kMaxUnmarkedSize = 400;
constexpr size_t kMaxSpecializedParameters = 64;

class Specializer {
 public:
  explicit Specializer(Workspace& workspace)
      : workspace_(workspace), program_(workspace.program), references_(count_references(program_)) {}

  void run() {
    find_qualifying_parameters();
    // Copies are added at the end, so their own calls are visited too.
    for (size_t i = 0; i < program_.functions.size(); ++i) {
      Function& function = program_.functions[i];
      const Definitions definitions(function);
      for_each_instr(function.body, [&](Instr& instr) {
        if (names_function(instr)) redirect(instr, definitions);
      });
    }
  }

 private:
  struct Parameter {
    bool applied = false;
    bool grows = false;
    std::vector<Parameter*> fed_by;  // parameters of callers that are passed for it
  };

  // Lean does not look into structures, so this does only once it is settled how often each call runs.
  bool is_or_holds_closure(TypeId type, int depth = 0) const {
    constexpr int kDeepest = 2;
    if (program_.types.kind(type) == TypeKind::Function) return true;
    if (workspace_.follows_source() || depth == kDeepest || !is_record(program_.types, type)) return false;
    return std::ranges::any_of(program_.types[type].constructors[0].fields,
                               [&](TypeId field) { return is_or_holds_closure(field, depth + 1); });
  }

  void find_qualifying_parameters() {
    std::vector<uint32_t> component = find_components(reference_graph(program_)).of;
    for (const Function& function : program_.functions) parameters_.emplace_back(function.params.size());

    std::vector<Parameter*> applied;
    for (size_t i = 0; i < program_.functions.size(); ++i) scan(FunctionId(i), component, applied);
    while (!applied.empty()) {
      Parameter* next = applied.back();
      applied.pop_back();
      if (!std::exchange(next->applied, true))
        applied.insert(applied.end(), next->fed_by.begin(), next->fed_by.end());
    }
  }

  void scan(FunctionId id, const std::vector<uint32_t>& component, std::vector<Parameter*>& applied) {
    const Function& function = program_[id];
    std::vector<Parameter*> as_parameter(function.vars.size());
    for (size_t i = 0; i < function.params.size(); ++i) {
      as_parameter[function.params[i].var.index] = &parameters_[id.index][i];
    }
    const Definitions definitions(function);
    auto is_closure = [&](VarId var) { return is_or_holds_closure(function.type_of(var)); };
    auto wraps_closure = [&](const Instr* instr) {
      return instr != nullptr && (instr->op == Op::Pap || instr->op == Op::Construct) &&
             std::any_of(instr->args.begin(), instr->args.end(), is_closure);
    };

    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.op == Op::Project && is_closure(instr.args[0]) && is_closure(instr.result))
        as_parameter[instr.result.index] = as_parameter[instr.args[0].index];
      if (instr.op == Op::Apply && as_parameter[instr.args[0].index] != nullptr) {
        applied.push_back(as_parameter[instr.args[0].index]);
      }
      for (size_t i = 0; names_function(instr) && i < instr.args.size(); ++i) {
        if (!is_closure(instr.args[i])) continue;
        Parameter& receiver = parameters_[instr.callee.index][i];
        if (Parameter* passed = as_parameter[instr.args[i].index]) receiver.fed_by.push_back(passed);
        bool recursive = component[instr.callee.index] == component[id.index];
        receiver.grows |= recursive && instr.op == Op::Call && wraps_closure(definitions.of(instr.args[i]));
      }
    });
  }

  // A capture, or a field of `whole`.
  Variable part_of(const Instr& built, const Variable& whole, size_t position) const {
    if (built.op == Op::Construct)
      return {program_.types[whole.type].constructors[0].fields[position], whole.name};
    const Function& lambda = program_[built.callee];
    return lambda.vars[lambda.params[position].var.index];
  }

  // `known` holds the closure of each argument that is to be specialised, and null for the others.
  FunctionId make_copy(const Instr& site, const std::vector<const Instr*>& known) {
    const Function& original = program_[site.callee];
    size_t size = code_size(original) + 1;
    bool is_only_use = site.callee.index < references_.size() && references_[site.callee.index] == 1;
    bool may_be_unmarked = original.inline_hint != InlineHint::Never &&
                           (!workspace_.follows_source() || original.is_lambda || !original.span.is_users());
    bool allowed = original.specialize || (may_be_unmarked && (size <= kMaxUnmarkedSize || is_only_use));
    if (!allowed || size > workspace_.copy_budget) return {};
    workspace_.copy_budget -= size;

    Function copy = original;
    copy.params.clear();
    std::vector<Parameter> qualities;
    std::vector<Instr> closures;
    for (size_t i = 0; i < original.params.size(); ++i) {
      if (i >= known.size() || known[i] == nullptr) {
        copy.params.push_back(original.params[i]);
        qualities.push_back(parameters_[site.callee.index][i]);
        continue;
      }
      Instr& closure = closures.emplace_back(*known[i]);
      closure.result = original.params[i].var;
      for (size_t k = 0; k < closure.args.size(); ++k) {
        const Variable part = part_of(closure, original.vars[closure.result.index], k);
        closure.args[k] = copy.new_var(part.type, part.name);
        copy.params.push_back({closure.args[k]});
        qualities.emplace_back();
      }
    }
    if (copy.params.size() > kMaxSpecializedParameters) return {};
    if (copy.params.empty()) return {};  // it would be a constant
    copy.body.instrs.insert(copy.body.instrs.begin(), closures.begin(), closures.end());
    attribute_to_site(copy, site.span);
    parameters_.push_back(std::move(qualities));
    return workspace_.add(std::move(copy));
  }

  static void attribute_to_site(Function& function, Span site) {
    function.span = attribute(function.span, site);
    for_each_block(function.body, [&](Block& block) {
      for (Instr& instr : block.instrs) instr.span = attribute(instr.span, site);
      block.exit.span = attribute(block.exit.span, site);
    });
  }

  void redirect(Instr& site, const Definitions& definitions) {
    Recipe recipe{{site.callee}};
    std::vector<const Instr*> known(site.args.size());
    std::vector<VarId> args;
    for (uint32_t i = 0; i < site.args.size(); ++i) {
      const Parameter& parameter = parameters_[site.callee.index][i];
      const Instr* closure = definitions.of(site.args[i]);
      if (!parameter.applied || parameter.grows || closure == nullptr ||
          (closure->op != Op::Pap && closure->op != Op::Construct)) {
        args.push_back(site.args[i]);
        continue;
      }
      known[i] = closure;
      args.insert(args.end(), closure->args.begin(), closure->args.end());
      if (closure->op == Op::Pap) recipe.inputs.push_back(closure->callee);
      recipe.details.insert(recipe.details.end(), {i, static_cast<uint32_t>(closure->args.size())});
    }
    if (recipe.details.empty()) return;
    auto found = workspace_.derived.find(recipe);
    FunctionId copy = found != workspace_.derived.end() ? found->second : make_copy(site, known);
    if (!copy.valid()) return;
    site.callee = workspace_.derived[recipe] = copy;
    site.args = std::move(args);
  }

  Workspace& workspace_;
  Program& program_;
  std::vector<uint32_t> references_;
  std::deque<std::vector<Parameter>> parameters_;  // by function
};

}  // namespace

void specialize(Workspace& workspace) { Specializer(workspace).run(); }

}  // namespace beans::opt
