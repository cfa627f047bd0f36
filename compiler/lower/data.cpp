// Instructions for data: constructors, fields, primitives, and static values that run-time code needs.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/fold.h"
#include "compiler/lower/evaluator.h"

namespace beans::lower {
namespace {

bool is_type_constructor(const Value* function, TermFacts& facts) {
  const Value* head = split_call(function).first;
  return head->is(ValueKind::Constant) && facts.signature(head->declaration).result_role == Role::Type;
}

}  // namespace

const Value* Evaluator::emit(ir::Instr instr, ir::TypeId type) {
  instr.span = context_.span;
  return values_.dynamic(context_.builder->emit(std::move(instr), type), type);
}

const Value* Evaluator::construct(const Declaration* constructor, const Values& arguments) {
  const Declaration* type = constructor->owner;
  auto first_field = arguments.begin() + type->parameter_count;
  Values parameters(arguments.begin(), first_field);
  parameters.resize(parameters.size() + type->index_count, values_.erased());
  Values fields(first_field, arguments.end());
  if (type->attributes.builtin.empty() && (type->attributes.is_class || facts_.is_static_structure(type))) {
    fields.push_back(apply_type_former(type, parameters));
    return values_.intern(
        {.kind = ValueKind::Record, .declaration = constructor, .parts = std::move(fields)});
  }
  if (context_.in_type) return values_.erased();
  if (!type->attributes.builtin.empty()) return construct_builtin(constructor, fields);
  const ir::TypeId result = runtime_type(apply_type_former(type, parameters));
  if (is_subtype(type)) return values_.dynamic(operand(fields[0], result), result);
  return emit_construct(result, constructor->index, fields);
}

const Value* Evaluator::construct_builtin(const Declaration* constructor, const Values& fields) {
  const std::string& builtin = constructor->owner->attributes.builtin;
  bool is_first = constructor->index == 0;
  if (builtin == "unit") return values_.scalar(ir::kUnit, 0);
  if (builtin == "bool") return values_.scalar(ir::kBool, constructor->index);
  const Value* number = fields.empty() ? nullptr : fields[0];
  if (number != nullptr && number->type != ir::kNat)
    number = values_.dynamic(operand(number, ir::kNat), ir::kNat);
  if (builtin == "int")
    return emit_primitive(is_first ? ir::Prim::nat_to_int : ir::Prim::int_neg_succ, {number}, ir::kInt);
  if (builtin != "nat") refuse(fmt::format("the constructor '{}' is not supported", constructor->name));
  if (is_first) return values_.spelt(ir::kNat, "0");
  return emit_primitive(ir::Prim::nat_add, {number, values_.spelt(ir::kNat, "1")}, ir::kNat);
}

const Value* Evaluator::emit_construct(ir::TypeId type, uint32_t constructor, const Values& fields) {
  ir::Instr instr{.op = ir::Op::Construct, .ctor = constructor};
  const std::vector<ir::TypeId>& types = program_.types[type].constructors[constructor].fields;
  for (size_t i = 0; i < types.size(); ++i) instr.args.push_back(operand(fields[i], types[i]));
  return emit(std::move(instr), type);
}

const Value* Evaluator::project(const Value* structure, const Declaration* constructor, uint32_t field) {
  structure = force_instance(structure);
  if (structure->is(ValueKind::Record)) return structure->parts[field];
  if (facts_.signature(constructor).parameters[constructor->owner->parameter_count + field].role ==
      Role::Type)
    return boxed_type();
  if (context_.in_type || !structure->is(ValueKind::Dynamic) || structure->type == ir::kUnit)
    return values_.erased();
  if (is_subtype(constructor->owner)) return field == 0 ? structure : values_.erased();
  structure = unbox_as(structure, constructor->owner);
  const ir::Type& type = program_.types[structure->type];
  if (type.kind != ir::TypeKind::Data) {
    refuse(fmt::format("taking a built-in {} apart by its constructor is not supported",
                       ir::builtin_name(type.kind)));
  }
  ir::TypeId field_type = type.constructors[constructor->index].fields[field];
  if (field_type == ir::kUnit) return values_.scalar(ir::kUnit, 0);
  return emit({.op = ir::Op::Project,
               .args = {ir::VarId(structure->index)},
               .ctor = constructor->index,
               .field = field},
              field_type);
}

const Value* Evaluator::call_extern(const Declaration* declaration, const CallPlan& plan,
                                    const Values& arguments) {
  if (declaration->span.is_users()) return call_import(declaration, plan, arguments);
  const Signature& signature = facts_.signature(declaration);
  Values operands;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i < signature.parameters.size() && signature.parameters[i].role != Role::Value) continue;
    ir::TypeId type = runtime_type(plan.arguments[i].type);
    bool is_literal = arguments[i]->is(ValueKind::Literal) && arguments[i]->type == type;
    operands.push_back(is_literal ? arguments[i] : values_.dynamic(operand(arguments[i], type), type));
  }
  const std::string& name = declaration->attributes.extern_name;
  const std::optional<ir::Prim> called = ir::find_primitive(name);
  if (!called || ir::primitive(*called).params.size() != operands.size())
    refuse(fmt::format("internal error: there is no primitive '{}' of {} arguments", name, operands.size()));
  return emit_primitive(*called, operands, runtime_type(plan.result));
}

const Value* Evaluator::emit_primitive(ir::Prim called, const Values& arguments, ir::TypeId result) {
  if (std::ranges::all_of(arguments,
                          [](const Value* argument) { return argument->is(ValueKind::Literal); })) {
    std::deque<ir::Instr> spelt;
    ir::Literals literals;
    for (const Value* argument : arguments)
      literals.push_back(&spelt.emplace_back(ir::Instr{.bits = argument->bits, .text = argument->text}));
    if (std::optional<ir::Instr> literal = ir::fold(called, literals, result))
      return values_.intern(
          {.kind = ValueKind::Literal, .type = result, .bits = literal->bits, .text = literal->text});
  }
  ir::Instr instr{.op = ir::Op::Primitive, .primitive = called};
  for (const Value* argument : arguments) instr.args.emplace_back(materialise(argument)->index);
  return emit(std::move(instr), result);
}

const Value* Evaluator::emit_failure(const std::string& message, ir::TypeId type) {
  std::string text = user_span().location() + ": " + message;
  return emit_primitive(ir::Prim::fatal, {values_.spelt(ir::kString, std::move(text))}, type);
}

// The value in a run-time variable.
const Value* Evaluator::materialise(const Value* value) {
  switch (value->kind) {
    case ValueKind::Dynamic: return value;
    case ValueKind::Literal:
      return emit({.op = ir::Op::Literal, .bits = value->bits, .text = value->text}, value->type);
    case ValueKind::Record:
      return emit_construct(runtime_type(value->parts.back()), value->declaration->index, value->parts);
    case ValueKind::Field:
    case ValueKind::ByName: return materialise(apply(value, {}));
    case ValueKind::Closure:
    case ValueKind::Recursive:
    case ValueKind::Constant:
    case ValueKind::Applied:
      if (is_type_constructor(value, facts_)) return materialise(values_.erased());
      return is_instance_call(value) ? materialise(force_instance(value)) : make_closure(value);
    default: return emit({.op = ir::Op::Literal}, ir::kUnit);
  }
}

ir::VarId Evaluator::operand(const Value* value, ir::TypeId type) {
  if (type == ir::kUnit && value->type != ir::kUnit) value = values_.erased();
  if (type != ir::kUnit && type != boxing_.box && value->is(ValueKind::Erased))
    value = emit_failure("unreachable code was reached", type);
  value = materialise(value);
  return ir::VarId(cast(value, type)->index);
}

void Evaluator::deliver(const Value* value, Target& target) {
  if (value == nullptr) return;
  if (!target.type.valid()) {
    value = materialise(value);
    target.type = value->type;
  }
  ir::VarId var = operand(value, target.type);
  context_.builder->end_block(target.join != nullptr ? ir::Exit::jump(target.join->join, {var}, context_.span)
                                                     : ir::Exit::ret(var, context_.span));
}

}  // namespace beans::lower
