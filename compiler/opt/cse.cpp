// Computes equal pure calls once: a call that every path has already made gives the earlier result. That
// holds inside a lambda too, which then captures the result.
//
// Equal values get equal numbers, so `f (x, 1)` is found twice although each builds its own pair. An `if` or
// `match` that is written twice is shared whole. Sharing a result may cost one copy when it is updated, which
// is no dearer than the call that it saves. So the only calls that stay apart are those of the library that
// each make something new to be updated, such as two `Array.replicate n 0`.
#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "compiler/ir/analysis/reach.h"
#include "compiler/ir/analysis/updates.h"
#include "compiler/opt/nesting.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/shape.h"

namespace beans::opt {
namespace {

class Sharer {
 public:
  explicit Sharer(Program& program)
      : program_(program),
        reach_(program),
        updates_(program),
        is_nested_(find_nested_lambdas(program)),
        gained_parameters_(program.functions.size()),
        shapes_(program) {
    for (const Function& function : program.functions) {
      updated_.push_back(updates_.later_in(function));
      // Functions are compared before any of them changes.
      for_each_instr(function.body, [&](const Instr& instr) {
        Recipe unused;
        if (names_function(instr)) shapes_.describe(instr, kUnit, unused);
      });
    }
  }

  // By function: whether it has captured more.
  std::vector<bool> run() {
    for (size_t id = 0; id < is_nested_.size(); ++id) {
      if (!is_nested_[id]) enter(FunctionId(id), nullptr, {});
    }
    return gained_parameters_;
  }

 private:
  using Number = uint32_t;

  // A function that is being walked.
  struct Level {
    FunctionId id;
    Function& function;
    Level* outer;
    std::vector<bool> loops = find_loops(function);
    std::vector<Number> numbers = std::vector<Number>(function.vars.size());  // 0: equal to no other value
    std::unordered_map<VarId, VarId> replaced;
    std::unordered_map<Number, VarId> captured;
    std::vector<std::pair<VarId, VarId>> captures;  // the outer function's variable, and the parameter
  };

  struct Holder {
    Level* level;
    VarId var;
    bool is_only_new = false;
  };

  // Returns the variables that `outer` must now pass first.
  std::vector<VarId> enter(FunctionId id, Level* outer, const std::vector<Number>& arguments) {
    Level level{id, program_[id], outer};
    std::vector<Param>& params = level.function.params;
    for (size_t i = 0; i < arguments.size(); ++i) level.numbers[params[i].var.index] = arguments[i];
    visit(level, level.function.body);
    std::vector<VarId> passed;
    for (const auto& [source, param] : level.captures) {
      params.insert(params.begin() + std::ssize(passed), {param});
      passed.push_back(source);
    }
    gained_parameters_[id.index] = !passed.empty();
    return passed;
  }

  Number number_of(Level& level, VarId var) {
    Number& number = level.numbers[var.index];
    return number != 0 ? number : number = ++last_number_;
  }

  VarId fetch(Level& level, Number number) {
    const Holder holder = available_.at(number);
    if (holder.level == &level) return holder.var;
    if (auto known = level.captured.find(number); known != level.captured.end()) return known->second;
    const VarId source = fetch(*level.outer, number);
    const Variable variable = level.outer->function.vars[source.index];
    const VarId param = level.function.new_var(variable.type, variable.name);
    level.numbers.push_back(number);
    level.captures.emplace_back(source, param);
    return level.captured[number] = param;
  }

  bool is_repeatable(const Level& level, const Instr& instr) const {
    const auto is_world = [&](VarId arg) { return level.function.type_of(arg) == kWorld; };
    return !must_run(level.function, instr) && std::ranges::none_of(instr.args, is_world) &&
           !(names_function(instr) && program_[instr.callee].never_extract);
  }

  bool is_worth_sharing(const Level& level, const Instr& instr) const {
    // An action is inlined where it is applied, but only if it has no other use.
    const bool gives_action =
        program_.types.kind(level.function.type_of(instr.result)) == TypeKind::Function &&
        instr.op == Op::Call && is_within(Horizon::Lean, program_.types, program_[instr.callee]);
    return !instr.args.empty() && reach_.is_costly(instr) && !gives_action;
  }

  // Whether the library makes the result without consuming anything, and it is then updated.
  bool is_only_new(const Level& level, const Instr& instr) const {
    for (size_t i = 0; i < instr.args.size(); ++i) {
      if (updates_.by(level.function, instr, i) != 0) return false;
    }
    return !reach_.may_run_users_code(level.function, instr) && !effects_of(instr).has(kSpawns) &&
           (updated_[level.id.index][instr.result.index] & Updates::kSequences) != 0;
  }

  Number number_for(Recipe shape) {
    return numbers_.try_emplace(std::move(shape), ++last_number_).first->second;
  }

  Number number_result(Level& level, const Instr& instr) {
    Recipe shape;
    shapes_.describe(instr, level.function.type_of(instr.result), shape);
    for (VarId arg : instr.args) shape.details.push_back(number_of(level, arg));
    return level.numbers[instr.result.index] = number_for(std::move(shape));
  }

  // Says whether the instruction is no longer needed.
  bool share(Level& level, Instr& instr, std::vector<Number>& added) {
    std::vector<Number> arguments;
    arguments.reserve(instr.args.size());
    for (VarId arg : instr.args) arguments.push_back(number_of(level, arg));
    std::optional<Holder> holder;
    Number number = 0;
    if (is_repeatable(level, instr)) {
      number = number_result(level, instr);
      if (is_worth_sharing(level, instr)) holder = {&level, instr.result, is_only_new(level, instr)};
    }
    if (holder && available_.contains(number) &&
        !(holder->is_only_new && available_.at(number).is_only_new)) {
      level.replaced[instr.result] = fetch(level, number);
      return true;
    }
    // Its own lambda runs before the result is there.
    enter_lambda(level, instr, arguments);
    if (holder && available_.emplace(number, *holder).second) added.push_back(number);
    return false;
  }

  // Numbers the parameters of a join point whose scope only computes them. Says whether that is costly.
  bool number_results(Level& level, const Exit& join) {
    bool is_costly = false;
    const auto is_pure = [&](const Instr& instr) {
      is_costly = is_costly || (is_worth_sharing(level, instr) && !is_only_new(level, instr));
      return is_repeatable(level, instr);
    };
    if (join.params.empty() || level.loops[join.join.index] ||
        !only_computes_parameters(join, is_pure, [](const Exit&) { return true; }))
      return false;
    const Number whole =
        number_for(shapes_.of_scope(level.function, join,
                                    {[&](VarId var) { return number_of(level, var); },
                                     [&](const Instr& instr) { number_result(level, instr); }}));
    for (uint32_t i = 0; i < join.params.size(); ++i)
      level.numbers[join.params[i].var.index] = number_for({.details = {UINT32_MAX - 1, whole, i}});
    return is_costly;
  }

  void enter_lambda(Level& level, Instr& instr, const std::vector<Number>& arguments) {
    if (!names_function(instr) || !is_nested_[instr.callee.index]) return;
    const std::vector<VarId> more = enter(instr.callee, &level, arguments);
    instr.args.insert(instr.args.begin(), more.begin(), more.end());
  }

  void visit(Level& level, Block& block) {
    const auto rename = [&](VarId& var) {
      if (auto found = level.replaced.find(var); found != level.replaced.end()) var = found->second;
    };
    std::vector<Number> added;
    std::vector<Instr> pending = std::exchange(block.instrs, {});
    Exit& exit = block.exit;
    const auto is_available = [&](const Param& param) {
      return available_.contains(level.numbers[param.var.index]);
    };
    bool offers_results = false;
    while (true) {
      for (Instr& instr : pending) {
        std::ranges::for_each(instr.args, rename);
        if (!share(level, instr, added)) block.instrs.push_back(std::move(instr));
      }
      offers_results = exit.kind == ExitKind::Join && number_results(level, exit);
      if (!offers_results || !std::ranges::all_of(exit.params, is_available)) break;
      for (const Param& param : exit.params)
        level.replaced[param.var] = fetch(level, level.numbers[param.var.index]);
      Block body = std::move(exit.body());
      pending = std::move(body.instrs);
      exit = std::move(body.exit);
    }
    for_each_operand(exit, rename);
    for (Block& below : exit.blocks) {
      for (size_t i = 0; offers_results && &below == &exit.body() && i < exit.params.size(); ++i) {
        added.push_back(level.numbers[exit.params[i].var.index]);
        available_[added.back()] = {&level, exit.params[i].var};
      }
      visit(level, below);
    }
    for (Number number : added) available_.erase(number);
  }

  Program& program_;
  const Reach reach_;
  const Updates updates_;
  const std::vector<bool> is_nested_;
  std::vector<bool> gained_parameters_;
  std::vector<std::vector<Updates::Kinds>> updated_;  // by function and variable
  Shapes shapes_;
  std::map<Recipe, Number> numbers_;
  std::unordered_map<Number, Holder> available_;  // what every path to here has computed
  Number last_number_ = 0;
};

}  // namespace

void cse(Workspace& workspace) { workspace.forget(Sharer(workspace.program).run()); }

}  // namespace beans::opt
