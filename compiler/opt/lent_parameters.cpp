// A parameter is lent if it is marked `@&`, if it is the context of a ReaderT, or if neither it nor a part
// of it is ever taken: stored, returned, updated, given to unknown code, or replaced by a recursive call.
//
// A do-block is still a nest of closures here. Lean inlines those, so a capture is taken only if the lambda
// takes it, or the closure itself is. Where this cannot tell, it says "taken": to keep a promise for longer
// than Lean does could leave a task waiting for ever.
#include "compiler/opt/lent_parameters.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/opt/analysis.h"

namespace beans::opt {
namespace {

// A definition of the user's that acts, and that Lean too compiles as a function of its own.
bool is_users_action(const Function& function) {
  return function.span.is_users() && function.inline_hint != InlineHint::Always && !function.is_constant() &&
         function.type_of(function.params.back().var) == kWorld;
}

// Whether Lean's function for the primitive owns the argument.
bool takes_as_in_lean(const Instr& call, size_t position) {
  if (call.is(Prim::promise_finish)) return position != 0;
  return !primitive(call.primitive).params[position].borrowed || call.is(Prim::nat_to_string) ||
         call.is(Prim::int_to_string);
}

class TakenVariables {
 public:
  TakenVariables(const Program& program, const Components& cycles, const std::vector<bool>& holders)
      : program_(program),
        cycles_(cycles),
        holders_(holders),
        closures_(program),
        first_(first_variables(program)),
        takes_(first_.back()),
        becomes_(first_.back()) {
    for (current_ = 0; current_ < program.functions.size(); ++current_) survey();
    const std::vector<bool> is_new = reachable(becomes_, std::move(new_values_));
    for (current_ = 0; current_ < program.functions.size(); ++current_) {
      if (!is_users_action(function())) continue;
      for (const Param& param : function().params) {
        if (is_new[node(param.var)]) take(param.var);
      }
    }
    taken_ = reachable(takes_, std::move(surely_taken_));
  }

  bool has(size_t function, VarId var) const { return taken_[first_[function] + var.index]; }

 private:
  const Function& function() const { return program_.functions[current_]; }
  uint32_t node(VarId var) const { return first_[current_] + var.index; }
  uint32_t parameter(FunctionId callee, size_t position) const {
    return first_[callee.index] + program_[callee].params[position].var.index;
  }
  bool is_counted(VarId var) const { return program_.types.is_counted(function().type_of(var)); }
  bool is_closure(VarId var) const {
    return program_.types.kind(function().type_of(var)) == TypeKind::Function;
  }

  void take(VarId var) {
    if (is_counted(var)) surely_taken_.push_back(node(var));
  }
  void take_with(uint32_t premise, VarId var) {
    if (is_counted(var)) takes_[premise].push_back(node(var));
  }

  // The library may put a path into an error, or a bound into a range, where Lean's only reads them. And in
  // the user's code Lean takes a part for a new cell from the whole that it borrows.
  void store(VarId var, bool is_part) {
    if (holders_[function().type_of(var).index] || (function().span.is_users() && !is_part)) take(var);
  }

  // Lean copies a loop of the library for its lambda, which so gets the elements as a known function would.
  void pass_to_lambdas(const Instr& apply, size_t position) {
    for (const ClosureKind& kind : closures_.of(function().type_of(apply.args[0]))) {
      const size_t receiver = kind.captured + position - 1;
      if (receiver < program_[kind.function].params.size())
        take_with(parameter(kind.function, receiver), apply.args[position]);
    }
  }

  void survey() {
    const Definitions definitions(function());
    // To apply a closure is to take it, unless the application is inlined where the closure is known.
    const bool applies_unknown = function().inline_hint == InlineHint::Never ||
                                 (is_users_action(function()) && !function().specialize);
    for (const Param& param : function().params) {
      if (applies_unknown && is_closure(param.var)) take(param.var);
    }
    for_each_block(function().body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) survey(instr, definitions);
      const Exit& exit = block.exit;
      // A closure that is returned is the rest of a do-block. Its caller says what becomes of it.
      if (exit.kind == ExitKind::Return && !is_closure(exit.value)) store(exit.value, false);
      for (size_t i = 0; i < exit.args.size(); ++i) {
        const uint32_t param = node(definitions.params_of(exit.join)[i].var);
        take_with(param, exit.args[i]);
        becomes_[node(exit.args[i])].push_back(param);
      }
    });
  }

  void survey(const Instr& instr, const Definitions& definitions) {
    if (instr.op == Op::Project ||
        (instr.op == Op::Primitive && primitive(instr.primitive).result.borrowed)) {
      take_with(node(instr.result), instr.args[0]);
      becomes_[node(instr.args[0])].push_back(node(instr.result));
      if (is_closure(instr.result)) take(instr.result);
      return;
    }
    // Lean prints through a closure of the stream, which takes the text.
    if (instr.is(Prim::handle_standard) && !function().span.is_users()) {
      for (const Param& param : function().params) take(param.var);
    }
    new_values_.push_back(node(instr.result));
    for (size_t i = 0; i < instr.args.size(); ++i) {
      const VarId arg = instr.args[i];
      if (is_closure(instr.result)) take_with(node(instr.result), arg);
      if (names_function(instr)) {
        if (!program_[instr.callee].params[i].borrowed) take_with(parameter(instr.callee, i), arg);
      } else if (instr.op == Op::Construct) {
        store(arg, definitions.of(arg) != nullptr || function().is_lambda);
      } else if (instr.op == Op::Apply && i > 0 && !function().span.is_users()) {
        pass_to_lambdas(instr, i);
      } else if (instr.op == Op::Primitive ? takes_as_in_lean(instr, i) : instr.op != Op::Apply || i > 0) {
        take(arg);
      }
    }
    if (names_function(instr) && cycles_.of[instr.callee.index] == cycles_.of[current_])
      follow_recursion(instr);
  }

  void follow_recursion(const Instr& instr) {
    for (size_t i = 0; i < program_[instr.callee].params.size(); ++i) {
      std::vector<uint32_t>& sources = i < instr.args.size() ? becomes_[node(instr.args[i])] : new_values_;
      sources.push_back(parameter(instr.callee, i));
    }
  }

  const Program& program_;
  const Components& cycles_;
  const std::vector<bool>& holders_;  // by type
  const ClosureKinds closures_;
  const std::vector<uint32_t> first_;
  Graph takes_;    // to take the one variable is to take the other
  Graph becomes_;  // the one's value, or a part, reaches the other within a recursion
  std::vector<uint32_t> surely_taken_;
  std::vector<uint32_t> new_values_;  // no part of a parameter
  std::vector<bool> taken_;
  size_t current_ = 0;
};

// The definition binds no name for it, so it belongs to the monad. Unlike a state, it does not come back.
bool is_context(const Graph& parts, const Function& function, VarId param) {
  const Variable& variable = function.vars[param.index];
  return variable.name.empty() && !reachable(parts, {function.result.index})[variable.type.index];
}

}  // namespace

std::vector<std::vector<size_t>> find_lent_parameters(const Program& program, const Components& cycles,
                                                      const std::vector<bool>& of_interest) {
  const TakenVariables taken(program, cycles, of_interest);
  const Graph parts = parts_of_types(program.types);
  std::vector<std::vector<size_t>> lent(program.functions.size());
  for (size_t index = 0; index < lent.size(); ++index) {
    const Function& function = program.functions[index];
    if (!is_users_action(function)) continue;
    const std::vector<uint32_t> uses = count_uses(function);
    for (size_t i = 0; i < function.params.size(); ++i) {
      const Param& param = function.params[i];
      const TypeId type = function.type_of(param.var);
      // Lean does not pass a parameter that is unused.
      if (!of_interest[type.index] || uses[param.var.index] == 0) continue;
      const bool is_closure = program.types.kind(type) == TypeKind::Function;
      if (param.borrowed ||
          (!is_closure && (!taken.has(index, param.var) || is_context(parts, function, param.var))))
        lent[index].push_back(i);
    }
  }
  return lent;
}

}  // namespace beans::opt
