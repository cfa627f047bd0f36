// Keeps promises and files from dying earlier than the source says, whatever the other passes do.
//
// Those take structures apart, read their fields early and drop what is not read. That is unseen, but for a
// resource (ir/analysis/resources.h). So the user's actions get a `keep_alive`, which is an effect and
// becomes no code, in two places:
// - At the start of each step of a do-block that looks into a value: for the resources in that value. But
//   Lean reads all the fields that it needs of a local structure at once, so there only the first read
//   counts.
// - After a call of an action: for the arguments that Lean lends to it (lent_parameters.h).
//
// Pure code cannot see a resource die, and stays as it is. So does all code on other types.
#include "compiler/opt/lifetimes.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/ir/analysis/resources.h"
#include "compiler/opt/analysis.h"
#include "compiler/opt/lent_parameters.h"

namespace beans::opt {
namespace {

// Structures in structures could double at each level.
constexpr int kDeepestField = 4;

void append_keep_alive(Function& function, std::vector<Instr>& instrs, VarId value, Span span) {
  const VarId world = function.new_var(kWorld);
  instrs.push_back({.op = Op::Literal, .result = world, .span = span});
  instrs.push_back({.op = Op::Primitive,
                    .result = function.new_var(kUnit),
                    .args = {value, world},
                    .span = span,
                    .primitive = Prim::keep_alive});
}

// Whether it takes a world, or gives a function that does. A monad may wrap that in a structure.
bool is_action(const TypeTable& types, const Function& function) {
  if (std::ranges::any_of(function.params,
                          [&](Param param) { return function.type_of(param.var) == kWorld; }))
    return true;
  std::set<TypeId> seen;
  for (TypeId id = function.result; seen.insert(id).second;) {
    const Type& type = types[id];
    if (type.kind == TypeKind::Function) {
      if (type.args[0] == kWorld) return true;
      id = type.args[1];
    } else if (type.constructors.size() == 1 && type.constructors[0].fields.size() == 1) {
      id = type.constructors[0].fields[0];
    }
  }
  return false;
}

// By type: whether a second holder may cost an update a copy. A promise, task or reference is never copied.
std::vector<bool> find_copyable_types(const TypeTable& types) {
  Graph parts = parts_of_types(types);
  std::vector<bool> copyable = find_recursive(types, std::vector<bool>(types.size()));
  for (uint32_t index = 0; index < types.size(); ++index) {
    const TypeKind kind = types.kind(TypeId(index));
    if (kind == TypeKind::Array || kind == TypeKind::String) copyable[index] = true;
    if (kind != TypeKind::Data) parts[index].clear();
  }
  return reaching(parts, std::move(copyable));
}

// By function and variable: whether it is a lambda's capture of a local value whose fields were read before.
std::vector<std::vector<bool>> find_opened_captures(const Program& program) {
  Graph lambdas = reference_graph(program);
  std::vector<std::vector<bool>> is_opened;
  std::vector<std::vector<bool>> is_local;  // it is no parameter of the definition, nor a part of one
  for (size_t id = 0; id < lambdas.size(); ++id) {
    std::erase_if(lambdas[id], [&](uint32_t callee) { return !program.functions[callee].is_lambda; });
    const Function& function = program.functions[id];
    is_opened.emplace_back(function.vars.size());
    is_local.emplace_back(function.vars.size(), true);
    for (const Param& param : function.params)
      is_opened[id][param.var.index] = is_local[id][param.var.index] = function.is_lambda;
  }
  const std::vector<std::vector<uint32_t>> inner_first = find_components(lambdas).members;
  for (size_t left = inner_first.size(); left-- > 0;) {
    const uint32_t id = inner_first[left][0];
    std::vector<bool> is_read = is_opened[id];
    for_each_instr(program.functions[id].body, [&](const Instr& instr) {
      if (instr.op == Op::Project) {
        is_read[instr.args[0].index] = true;
        is_local[id][instr.result.index] = is_local[id][instr.args[0].index];
      }
      if (!names_function(instr) || !program[instr.callee].is_lambda) return;
      const uint32_t lambda = instr.callee.index;
      for (size_t i = 0; i < program[instr.callee].params.size(); ++i) {
        const uint32_t param = program[instr.callee].params[i].var.index;
        const bool is_given = i < instr.args.size();
        if (is_given && !is_local[id][instr.args[i].index]) is_local[lambda][param] = false;
        if (!is_given || !is_read[instr.args[i].index] || !is_local[lambda][param])
          is_opened[lambda][param] = false;
      }
    });
  }
  return is_opened;
}

class UseMarker {
 public:
  UseMarker(Program& program, const std::vector<bool>& holders)
      : program_(program), types_(program.types), holders_(holders), copyable_(find_copyable_types(types_)) {
    for (const Function& function : program.functions) {
      for_each_instr(function.body, [&](const Instr& instr) {
        if (instr.op == Op::Project && holders_[function.type_of(instr.result).index])
          fields_read_[function.lean_name].emplace(function.type_of(instr.args[0]), instr.field);
      });
    }
  }

  void run() {
    const std::vector<std::vector<bool>> is_opened = find_opened_captures(program_);
    for (size_t id = 0; id < is_opened.size(); ++id) {
      Function& function = program_.functions[id];
      if (!function.span.is_users() || !is_action(types_, function)) continue;
      function_ = &function;
      const std::vector<bool> examined = find_examined(is_opened[id]);
      for (const Param& param : function.params) {
        if (examined[param.var.index] && hides_resources(function.type_of(param.var))) keep(param.var);
      }
      function.body.instrs.insert(function.body.instrs.begin(), marks_.begin(), marks_.end());
      marks_.clear();
    }
  }

 private:
  using Field = std::pair<TypeId, uint32_t>;

  // By variable: whether it is taken apart, here or by a pure function. Inlining may leave nothing of that.
  std::vector<bool> find_examined(const std::vector<bool>& is_opened) const {
    std::vector<bool> examined(function_->vars.size());
    for_each_block(function_->body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (instr.op != Op::Project && (instr.op != Op::Call || is_action(types_, program_[instr.callee])))
          continue;
        for (VarId arg : instr.args) {
          if (instr.op != Op::Project || !is_opened[arg.index]) examined[arg.index] = true;
        }
      }
      if (block.exit.kind == ExitKind::Case) examined[block.exit.value.index] = true;
    });
    return examined;
  }

  // A resource itself, however it is wrapped, lives until its own last use anyway.
  bool hides_resources(TypeId type) const {
    if (!holders_[type.index]) return false;
    while (is_record(types_, type) && types_[type].constructors[0].fields.size() == 1)
      type = types_[type].constructors[0].fields[0];
    return types_.kind(type) == TypeKind::Data || types_.kind(type) == TypeKind::Array;
  }

  // A structure must not be kept whole: after `let log := s.log.push x` that would cost a copy of the log.
  // So a field that an earlier step of this definition may have updated is left to its own uses.
  void keep(VarId value, int depth = 0) {
    const TypeId type = function_->type_of(value);
    const Span span = function_->span;
    if (!is_record(types_, type)) return append_keep_alive(*function_, marks_, value, span);
    const std::vector<TypeId>& fields = types_[type].constructors[0].fields;
    for (uint32_t i = 0; i < fields.size(); ++i) {
      if (!holders_[fields[i].index]) continue;
      const bool may_be_updated =
          copyable_[fields[i].index] && fields_read_[function_->lean_name].contains({type, i});
      if (may_be_updated && (depth == kDeepestField || !is_record(types_, fields[i]))) continue;
      const VarId field = function_->new_var(fields[i]);
      marks_.push_back({.op = Op::Project, .result = field, .args = {value}, .span = span, .field = i});
      if (may_be_updated) {
        keep(field, depth + 1);
      } else {
        append_keep_alive(*function_, marks_, field, span);
      }
    }
  }

  Program& program_;
  const TypeTable& types_;
  const std::vector<bool>& holders_;
  const std::vector<bool> copyable_;
  std::map<std::string, std::set<Field>> fields_read_;  // by definition, with its lambdas
  Function* function_ = nullptr;
  std::vector<Instr> marks_;
};

// Calls `callee`, and then keeps the arguments at `lent`.
Function holding_caller(const Program& program, FunctionId callee, const std::vector<size_t>& lent) {
  const Function& original = program[callee];
  Function caller{.name = original.name + " holding",
                  .lean_name = original.lean_name,
                  .span = original.span,
                  .result = original.result,
                  .inline_hint = InlineHint::Always};
  Instr call{.op = Op::Call, .span = original.span, .callee = callee};
  for (const Param& param : original.params) {
    const Variable& variable = original.vars[param.var.index];
    caller.params.push_back({call.args.emplace_back(caller.new_var(variable.type, variable.name))});
  }
  call.result = caller.new_var(caller.result);
  caller.body = {.instrs = {call}, .exit = Exit::ret(call.result, call.span)};
  for (size_t position : lent) append_keep_alive(caller, caller.body.instrs, call.args[position], call.span);
  return caller;
}

// Only the call that enters a recursion holds anything, so its tail calls stay tail calls.
void hold_lent_arguments(Program& program, const std::vector<bool>& holders) {
  const Components cycles = find_components(reference_graph(program));
  const std::vector<std::vector<size_t>> lent = find_lent_parameters(program, cycles, holders);
  std::vector<FunctionId> holding(lent.size());
  for (size_t caller = 0; caller < lent.size(); ++caller) {
    for_each_instr(program.functions[caller].body, [&](Instr& instr) {
      if (!names_function(instr)) return;
      const uint32_t callee = instr.callee.index;
      if (lent[callee].empty() || cycles.of[callee] == cycles.of[caller]) return;
      if (!holding[callee].valid())
        holding[callee] = program.add(holding_caller(program, instr.callee, lent[callee]));
      instr.callee = holding[callee];
    });
  }
}

}  // namespace

void lifetimes(Program& program) {
  const std::vector<bool> holders = find_resource_holders(program);
  if (std::ranges::find(holders, true) == holders.end()) return;
  hold_lent_arguments(program, holders);
  UseMarker(program, holders).run();
}

}  // namespace beans::opt
