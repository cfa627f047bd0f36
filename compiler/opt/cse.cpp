// Computes equal pure calls once: a call that every path has already made gives the earlier result. That
// holds inside a lambda too, which then captures the result.
//
// Equal values get equal numbers, so `f (x, 1)` is found twice although each builds its own pair. Sharing a
// result may cost one copy when it is updated, which is no dearer than the call that it saves. So the only
// calls that stay apart are the library's own on their way to an update, such as two `Array.replicate n 0`.
#include <algorithm>
#include <map>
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
        is_nested_(find_nested_lambdas(program)),
        gained_parameters_(program.functions.size()),
        shapes_(program) {
    const Updates updates(program);
    for (const Function& function : program.functions) {
      updated_.push_back(updates.later_in(function));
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
    std::vector<Number> numbers = std::vector<Number>(function.vars.size());  // 0: equal to no other value
    std::unordered_map<VarId, VarId> replaced;
    std::unordered_map<Number, VarId> captured;
    std::vector<std::pair<VarId, VarId>> captures;  // the outer function's variable, and the parameter
  };

  struct Holder {
    Level* level;
    VarId var;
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
    if (instr.args.empty() || !reach_.is_costly(instr)) return false;
    // An action is inlined where it is applied, but only if it has no other use.
    if (program_.types.kind(level.function.type_of(instr.result)) == TypeKind::Function &&
        instr.op == Op::Call && is_within(Horizon::Lean, program_.types, program_[instr.callee]))
      return false;
    return reach_.may_run_users_code(level.function, instr) || effects_of(instr).has(kSpawns) ||
           (updated_[level.id.index][instr.result.index] & Updates::kSequences) == 0;
  }

  // Says whether the instruction is no longer needed.
  bool share(Level& level, Instr& instr, std::vector<Number>& added) {
    std::vector<Number> arguments;
    for (VarId arg : instr.args) arguments.push_back(number_of(level, arg));
    if (is_repeatable(level, instr)) {
      Recipe shape{.details = arguments};
      shape.details.insert(shape.details.begin(), arguments.size());
      shapes_.describe(instr, level.function.type_of(instr.result), shape);
      const Number number = numbers_.try_emplace(std::move(shape), ++last_number_).first->second;
      level.numbers[instr.result.index] = number;
      if (is_worth_sharing(level, instr)) {
        if (available_.contains(number)) {
          level.replaced[instr.result] = fetch(level, number);
          return true;
        }
        // Its own lambda runs before the result is there.
        enter_lambda(level, instr, arguments);
        available_[number] = {&level, instr.result};
        added.push_back(number);
        return false;
      }
    }
    enter_lambda(level, instr, arguments);
    return false;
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
    for (Instr& instr : std::exchange(block.instrs, {})) {
      std::ranges::for_each(instr.args, rename);
      if (!share(level, instr, added)) block.instrs.push_back(std::move(instr));
    }
    for_each_operand(block.exit, rename);
    for (Block& below : block.exit.blocks) visit(level, below);
    for (Number number : added) available_.erase(number);
  }

  Program& program_;
  const Reach reach_;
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
