// Checks scopes and types, in λpure and in λRC.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/ir/check.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/print.h"

namespace beans::ir {
namespace {

class TypeChecker {
 public:
  TypeChecker(const Program& program, const Function& function)
      : program_(program),
        types_(program.types),
        function_(function),
        span_(function.span),
        bindings_(function.vars.size()),
        joins_(function.join_count) {}

  void run() {
    for (const Param& param : function_.params) bind(param.var);
    block(function_.body);
  }

 private:
  struct Binding {
    bool bound = false;
    bool visible = false;
    const Instr* definition = nullptr;
  };

  struct JoinPoint {
    const Exit* definition = nullptr;
    bool visible = false;
  };

  [[noreturn]] void fail(std::string message, VarId var = {}) const {
    reject(function_, span_, std::move(message), var);
  }

  void bind(VarId var, const Instr* definition = nullptr) {
    if (var.index >= bindings_.size()) fail("a variable is missing from the function's table");
    if (bindings_[var.index].bound) fail("{} is bound twice", var);
    bindings_[var.index] = {true, true, definition};
  }

  TypeId use(VarId var) const {
    if (var.index >= bindings_.size()) fail("a variable is missing from the function's table");
    if (!bindings_[var.index].visible) fail("{} is not in scope", var);
    return function_.type_of(var);
  }

  void require(VarId var, TypeId type) const {
    if (function_.type_of(var) == type) return;
    fail("{} has type " + print_type(types_, function_.type_of(var)) + " where " + print_type(types_, type) +
             " is expected",
         var);
  }

  void require_count(size_t found, size_t expected, std::string_view of_what) const {
    if (found != expected) fail(fmt::format("{} takes {} arguments, not {}", of_what, expected, found));
  }

  // The argument of the variable's type, which must be of the given kind.
  TypeId argument_of(VarId var, TypeKind kind) const {
    const Type& type = types_[function_.type_of(var)];
    if (type.kind != kind) fail("{} must have a type " + std::string(builtin_name(kind)) + "<...>", var);
    return type.args[0];
  }

  const Constructor& constructor(VarId value, uint32_t index) const {
    const auto& constructors = types_[function_.type_of(value)].constructors;
    if (index >= constructors.size()) fail("the type of {} has no such constructor", value);
    return constructors[index];
  }

  TypeId field(VarId value, uint32_t ctor, uint32_t index) const {
    const Constructor& found = constructor(value, ctor);
    if (index >= found.fields.size()) fail(fmt::format("`{}` has no field {}", found.name, index));
    return found.fields[index];
  }

  const Instr* defined_by(VarId var, Op op) const {
    const Instr* definition = bindings_[var.index].definition;
    return definition != nullptr && definition->op == op ? definition : nullptr;
  }

  void literal(const Instr& instr) const {
    TypeKind kind = types_.kind(function_.type_of(instr.result));
    if (!is_scalar(kind) && !is_number(kind) && kind != TypeKind::String)
      fail("the type of {} has no literals", instr.result);
    if (kind != TypeKind::Nat && kind != TypeKind::Int) return;
    std::string_view digits = instr.text;
    if (kind == TypeKind::Int && digits.starts_with('-')) digits.remove_prefix(1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
      fail("the literal {} is not a number", instr.result);
    }
  }

  void construct(const Instr& instr) const {
    const Constructor& built = constructor(instr.result, instr.ctor);
    require_count(instr.args.size(), built.fields.size(), '`' + built.name + '`');
    for (size_t i = 0; i < instr.args.size(); ++i) require(instr.args[i], built.fields[i]);
    if (instr.token.valid()) {
      use(instr.token);
      argument_of(instr.token, TypeKind::Token);
      if (instr.args.empty()) fail("a constructor without fields cannot reuse {}", instr.token);
    } else if (!instr.unchanged.empty()) {
      fail("{} has unchanged fields but no token", instr.result);
    }
    for (uint32_t index : instr.unchanged) field(instr.result, instr.ctor, index);
  }

  void call(const Instr& instr) const {
    if (instr.callee.index >= program_.functions.size()) fail("{} calls no function", instr.result);
    const Function& callee = program_[instr.callee];
    if (instr.op == Op::Call) require_count(instr.args.size(), callee.params.size(), '`' + callee.name + '`');
    if (instr.op == Op::Pap && instr.args.size() >= callee.params.size()) {
      fail("a closure of `" + callee.name + "` must leave an argument out");
    }
    TypeId remaining = function_.type_of(instr.result);
    for (size_t i = 0; i < callee.params.size() && remaining.valid(); ++i) {
      TypeId param = callee.type_of(callee.params[i].var);
      if (i < instr.args.size()) {
        require(instr.args[i], param);
      } else {
        bool fits = types_.kind(remaining) == TypeKind::Function && types_[remaining].args[0] == param;
        remaining = fits ? types_[remaining].args[1] : TypeId();
      }
    }
    if (instr.op == Op::Call) require(instr.result, callee.result);
    if (remaining != callee.result) {
      fail("{} does not have the type of this closure of `" + callee.name + '`', instr.result);
    }
  }

  void fork(const Instr& instr) const {
    if (instr.callee.index >= program_.functions.size()) fail("{} calls no function", instr.result);
    const Function& callee = program_[instr.callee];
    if (instr.args.size() + 1 != callee.params.size() || callee.type_of(callee.params.back().var) != kUnit)
      fail("a fork of `" + callee.name + "` must leave out just a last argument of type unit");
    for (size_t i = 0; i < instr.args.size(); ++i)
      require(instr.args[i], callee.type_of(callee.params[i].var));
    if (argument_of(instr.result, TypeKind::Task) != callee.result)
      fail("{} is not a task of the result of `" + callee.name + '`', instr.result);
  }

  void await(const Instr& instr) const {
    const Instr* fork = instr.args.empty() ? nullptr : defined_by(instr.args[0], Op::Fork);
    if (fork == nullptr) fail("`await` needs the result of a `fork`");
    require(instr.result, program_[fork->callee].result);
    const std::vector<VarId> lent =
        program_.stage == Stage::Rc ? lent_arguments(program_, *fork) : std::vector<VarId>();
    if (!std::equal(instr.args.begin() + 1, instr.args.end(), lent.begin(), lent.end()))
      fail("`await` must list just what {} has borrowed, in order", instr.args[0]);
  }

  void primitive_call(const Instr& instr) const {
    const Primitive& called = primitive(instr.primitive);
    std::vector<TypeId> args;
    args.reserve(instr.args.size());
    for (VarId arg : instr.args) args.push_back(function_.type_of(arg));
    std::vector<TypeId> variables;
    if (!match_signature(called, types_, args, function_.type_of(instr.result), variables)) {
      fail(fmt::format("{{}} and its arguments do not fit `{}{}`", called.name, called.signature),
           instr.result);
    }
    if (instr.unique && !called.has(kUpdates)) fail("`unique` needs a primitive that updates in place");
  }

  void apply(const Instr& instr) const {
    if (instr.args.size() < 2) fail("`apply` needs an argument");
    TypeId type = function_.type_of(instr.args[0]);
    for (size_t i = 1; i < instr.args.size(); ++i) {
      if (types_.kind(type) != TypeKind::Function) fail("{} gets too many arguments", instr.args[0]);
      require(instr.args[i], types_[type].args[0]);
      type = types_[type].args[1];
    }
    require(instr.result, type);
  }

  void fill_context(const Instr& instr) const {
    require_count(instr.args.size(), 2, "filling a context");
    TypeId filled = argument_of(instr.args[0], TypeKind::Context);
    require(instr.args[1], filled);
    if (instr.op == Op::Plug) return require(instr.result, filled);
    require(instr.result, function_.type_of(instr.args[0]));
    const Instr* cell = defined_by(instr.args[1], Op::Construct);
    if (field(instr.args[1], instr.ctor, instr.field) != filled || cell == nullptr ||
        cell->ctor != instr.ctor || defined_by(cell->args[instr.field], Op::Hole) == nullptr) {
      fail("{} is not a new cell with a hole of its own type in that field", instr.args[1]);
    }
  }

  void count(const Instr& instr) const {
    require_count(instr.args.size(), 1, "counting");
    TypeId type = function_.type_of(instr.args[0]);
    if (!types_.is_counted(type)) fail("{} has a type that is never counted", instr.args[0]);
    if (instr.op == Op::Inc && is_linear(types_.kind(type))) {
      fail("{} is linear and cannot be incremented", instr.args[0]);
    }
  }

  void open(const Instr& instr) const {
    require_count(instr.args.size(), 1, "opening a cell");
    VarId cell = instr.args[0];
    if (constructor(cell, instr.ctor).fields.empty() && instr.op == Op::Reset) {
      fail("{} has no fields, so no cell to reuse", cell);
    }
    std::unordered_set<uint32_t> seen;
    for (const KeptField& kept : instr.kept) {
      use(kept.var);
      const Instr* projection = defined_by(kept.var, Op::Project);
      if (projection == nullptr || projection->args[0] != cell || projection->ctor != instr.ctor ||
          projection->field != kept.field) {
        fail("{} is not projected from that field of the cell", kept.var);
      }
      if (!seen.insert(kept.field).second) fail("the field of {} is kept twice", kept.var);
    }
    if (instr.op == Op::Reset && argument_of(instr.result, TypeKind::Token) != function_.type_of(cell)) {
      fail("{} is not a token for the type of the cell", instr.result);
    }
  }

  void reserve(const Instr& instr) const {
    if (instr.ctor >= types_[argument_of(instr.result, TypeKind::Token)].constructors.size())
      fail("the type of {} has no such constructor", instr.result);
  }

  void operation(const Instr& instr) const {
    switch (instr.op) {
      case Op::Literal: return literal(instr);
      case Op::Construct: return construct(instr);
      case Op::Project:
        require_count(instr.args.size(), 1, "`proj`");
        return require(instr.result, field(instr.args[0], instr.ctor, instr.field));
      case Op::Call:
      case Op::Pap: return call(instr);
      case Op::Primitive: return primitive_call(instr);
      case Op::Apply: return apply(instr);
      case Op::Fork: return fork(instr);
      case Op::Await: return await(instr);
      case Op::MakeArray: {
        TypeId element = argument_of(instr.result, TypeKind::Array);
        for (VarId arg : instr.args) require(arg, element);
        return;
      }
      case Op::Hole:
        if (types_.kind(function_.type_of(instr.result)) != TypeKind::Data &&
            types_.kind(function_.type_of(instr.result)) != TypeKind::Token) {
          fail("the hole {} must have a data type, or be a token", instr.result);
        }
        return;
      case Op::EmptyContext: argument_of(instr.result, TypeKind::Context); return;
      case Op::Extend:
      case Op::Plug: return fill_context(instr);
      case Op::Inc:
      case Op::Dec: return count(instr);
      case Op::Open:
      case Op::Reset: return open(instr);
      case Op::Reserve: return reserve(instr);
      case Op::Poll: return;
    }
  }

  void instruction(const Instr& instr) {
    span_ = instr.span;
    if (program_.stage == Stage::Pure &&
        (level_of(instr.op) == Level::Counted || instr.token.valid() || instr.unique)) {
      fail("counting and reuse belong to λRC, and this program is λpure");
    }
    for (const VarId& arg : instr.args) {
      use(arg);
      if (instr.op != Op::Await || &arg != instr.args.data()) require_no_fork(arg);
      if (instr.op != Op::Construct) require_no_hole(arg);
    }
    if (has_result(instr.op)) bind(instr.result, &instr);
    operation(instr);
  }

  void require_no_hole(VarId var) const {
    if (defined_by(var, Op::Hole) != nullptr && types_.kind(function_.type_of(var)) != TypeKind::Token)
      fail("the hole {} can only be a field of a new cell", var);
  }

  void require_no_fork(VarId var) const {
    if (defined_by(var, Op::Fork) != nullptr) fail("the fork {} can only be awaited", var);
  }

  uint64_t greatest_label(VarId value) const {
    const Type& type = types_[use(value)];
    switch (type.kind) {
      case TypeKind::Bool: return 1;
      case TypeKind::U8: return UINT8_MAX;
      case TypeKind::U16: return UINT16_MAX;
      case TypeKind::U32: return UINT32_MAX;
      case TypeKind::U64: return UINT64_MAX;
      case TypeKind::Nat: return (uint64_t{1} << 62) - 1;
      case TypeKind::Data: return type.constructors.size() - 1;
      default: fail("`case` cannot look at the type of {}", value);
    }
  }

  void labels(const Exit& exit) const {
    uint64_t greatest = greatest_label(exit.value);
    require_no_hole(exit.value);
    std::unordered_set<uint64_t> seen;
    for (const Block& arm : exit.blocks) {
      if (arm.labels.empty() && &arm != &exit.blocks.back()) fail("the default arm must come last");
      for (uint64_t label : arm.labels) {
        if (label > greatest) fail("a label is out of range for {}", exit.value);
        if (!seen.insert(label).second) fail("a label appears twice in the case on {}", exit.value);
      }
    }
  }

  void jump(const Exit& exit) const {
    if (exit.join.index >= joins_.size() || !joins_[exit.join.index].visible) {
      fail("this join point is not in scope");
    }
    const std::vector<Param>& params = joins_[exit.join.index].definition->params;
    require_count(exit.args.size(), params.size(), "this join point");
    for (size_t i = 0; i < params.size(); ++i) pass_on(exit.args[i], function_.type_of(params[i].var));
  }

  void pass_on(VarId var, TypeId type) const {
    use(var);
    require_no_hole(var);
    require_no_fork(var);
    require(var, type);
  }

  void join(const Exit& exit) {
    if (exit.join.index >= joins_.size() || joins_[exit.join.index].definition != nullptr) {
      fail("a join point is defined twice, or is missing from the function's count");
    }
    joins_[exit.join.index] = {&exit, true};
    for (const Param& param : exit.params) bind(param.var);
    block(exit.body());
    for (const Param& param : exit.params) bindings_[param.var.index].visible = false;
    block(exit.scope());
    joins_[exit.join.index].visible = false;
  }

  void block(const Block& checked) {
    for (const Instr& instr : checked.instrs) instruction(instr);
    const Exit& exit = checked.exit;
    span_ = exit.span;
    switch (exit.kind) {
      case ExitKind::Return: pass_on(exit.value, function_.result); break;
      case ExitKind::Jump: jump(exit); break;
      case ExitKind::Join: join(exit); break;
      case ExitKind::Unreachable: break;
      case ExitKind::Case:
        labels(exit);
        for (const Block& arm : exit.blocks) block(arm);
    }
    for (const Instr& instr : checked.instrs) {
      if (instr.result.valid()) bindings_[instr.result.index].visible = false;
    }
  }

  const Program& program_;
  const TypeTable& types_;
  const Function& function_;
  Span span_;  // of what is being checked
  std::vector<Binding> bindings_;
  std::vector<JoinPoint> joins_;
};

}  // namespace

void check_types(const Program& program, const Function& function) { TypeChecker(program, function).run(); }

}  // namespace beans::ir
