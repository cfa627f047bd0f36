// Calls of C functions, and the functions that C calls.
//
// As in Lean, an enumeration passes as its number, and a structure with one field as that field.
#include "compiler/ir/border.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/lower/evaluator.h"
#include "compiler/support/diagnostics.h"

namespace beans::lower {
namespace {

bool is_enumeration(const ir::Type& type) {
  const auto is_bare = [](const ir::Constructor& constructor) { return constructor.fields.empty(); };
  return type.constructors.size() > 1 && std::ranges::all_of(type.constructors, is_bare);
}

// The position of a structure's one field that holds data, if all its others are erased.
std::optional<uint32_t> only_field(const ir::Type& type) {
  if (type.constructors.size() != 1) return std::nullopt;
  const std::vector<ir::TypeId>& fields = type.constructors[0].fields;
  const auto is_data = [](ir::TypeId field) { return field != ir::kUnit; };
  if (std::ranges::count_if(fields, is_data) != 1) return std::nullopt;
  return std::ranges::find_if(fields, is_data) - fields.begin();
}

bool is_named(const Value* type, std::string_view name) {
  return type != nullptr && type->is(ValueKind::Named) && type->declaration->name == name &&
         !type->declaration->span.is_users();
}

}  // namespace

bool Evaluator::is_extern(const Declaration* declaration) const {
  const std::string& symbol = declaration->attributes.extern_name;
  return !symbol.empty() && (!declaration->span.is_users() || declaration->value() == nullptr ||
                             (ir::is_c_name(symbol) && border_.is_linked(symbol)));
}

bool Evaluator::can_fail(const CallPlan& plan) {
  return !plan.arguments.empty() && is_named(plan.arguments.back().type, "Beans.World") &&
         is_named(plan.result, "Except") && is_named(plan.result->parts[0], "IO.Error");
}

const Value* Evaluator::value_type(const CallPlan& plan) {
  return can_fail(plan) ? plan.result->parts[1] : plan.result;
}

// A structure that holds itself has no value, and is left as it is.
ir::TypeId Evaluator::c_type(ir::TypeId type) const {
  for (size_t depth = 0; depth < program_.types.size(); ++depth) {
    const ir::Type& data = program_.types[type];
    if (is_enumeration(data)) return data.constructors.size() < 256 ? ir::kU8 : ir::kU16;
    const std::optional<uint32_t> field = only_field(data);
    if (!field) break;
    type = data.constructors[0].fields[*field];
  }
  return type;
}

// Names the part of a signature that cannot pass, if there is one.
std::string Evaluator::find_misfit(const CallPlan& plan, bool is_export) {
  const auto fits = [&](const Value* type) {
    return !is_static_type(type) && ir::passes_to_c(program_.types, c_type(runtime_type(type)), is_export);
  };
  for (size_t i = 0; i < plan.arguments.size(); ++i) {
    const auto& [type, is_static, var] = plan.arguments[i];
    if (type->is(ValueKind::Erased) || (!is_export && type->is(ValueKind::Sort)) || fits(type)) continue;
    return fmt::format("its parameter {}{}", i + 1,
                       var != nullptr ? ", a " + core::to_string(var->type) + "," : "");
  }
  return fits(value_type(plan)) ? "" : "its result";
}

// From an enumeration to its number or back, whichever `to` is.
const Value* Evaluator::convert_enumeration(const Value* value, ir::TypeId to) {
  const bool gives_number = program_.types.kind(to) != ir::TypeKind::Data;
  const ir::Type& enumeration = program_.types[gives_number ? value->type : to];
  std::vector<ir::Block> arms(enumeration.constructors.size() + (gives_number ? 0 : 1));
  for (size_t i = 0; i < enumeration.constructors.size(); ++i) arms[i].labels = {i};
  const ir::VarId subject = operand(value, value->type);
  FunctionBuilder& builder = *context_.builder;
  Target joined{&builder.open_join(context_.span), to};
  const ir::VarId result = builder.function().new_var(to);
  joined.join->params.push_back({result});
  for (ir::Block& arm : builder.end_block(ir::Exit::cases(subject, std::move(arms), context_.span)).blocks) {
    builder.continue_in(&arm);
    deliver(arm.labels.empty() ? emit_failure("C has given a number that is no " + enumeration.name, to)
            : gives_number     ? values_.scalar(to, arm.labels[0])
                               : emit_construct(to, arm.labels[0], {}),
            joined);
  }
  builder.continue_in(&joined.join->body());
  return values_.dynamic(result, to);
}

const Value* Evaluator::to_c(const Value* value) {
  const ir::Type& type = program_.types[value->type];
  if (is_enumeration(type)) return convert_enumeration(value, c_type(value->type));
  const std::optional<uint32_t> field = only_field(type);
  if (!field) return value;
  return to_c(emit({.op = ir::Op::Project, .args = {operand(value, value->type)}, .field = *field},
                   type.constructors[0].fields[*field]));
}

const Value* Evaluator::from_c(const Value* value, ir::TypeId type) {
  const ir::Type& data = program_.types[type];
  if (is_enumeration(data)) return convert_enumeration(value, type);
  const std::optional<uint32_t> field = only_field(data);
  if (!field) return value;
  Values fields(data.constructors[0].fields.size(), values_.erased());
  fields[*field] = from_c(value, data.constructors[0].fields[*field]);
  return emit_construct(type, 0, fields);
}

const Value* Evaluator::call_import(const Declaration* declaration, const CallPlan& plan,
                                    const Values& arguments) {
  const std::string& symbol = declaration->attributes.extern_name;
  const auto refuse_it = [&](const std::string& reason) {
    throw CompileError(declaration->span, fmt::format("the @[extern] function '{}' is not supported: {}",
                                                      declaration->name, reason));
  };
  if (!ir::is_c_name(symbol)) refuse_it("it must name a C function, and not give inline code");
  if (arguments.empty()) refuse_it("it needs a parameter, if only a Unit");
  if (const std::string part = find_misfit(plan, false); !part.empty())
    refuse_it(part + " needs Lean's layout of objects. Only numbers of fixed width, Bool and Char pass to C");

  ir::Instr call{.op = ir::Op::Primitive};
  std::vector<ir::TypeId> params;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (plan.arguments[i].type->is(ValueKind::Erased) || plan.arguments[i].type->is(ValueKind::Sort))
      continue;
    const ir::TypeId type = runtime_type(plan.arguments[i].type);
    const Value* passed = to_c(values_.dynamic(operand(arguments[i], type), type));
    call.args.push_back(operand(passed, params.emplace_back(passed->type)));
  }
  // With no operand it would be a variable.
  if (params.empty()) call.args.push_back(operand(values_.erased(), params.emplace_back(ir::kUnit)));
  const ir::TypeId result = runtime_type(value_type(plan));
  call.primitive = ir::import_of(symbol, params, c_type(result), can_fail(plan));
  Restore place(context_.span, user_span());
  const Value* value = from_c(emit(std::move(call), c_type(result)), result);
  if (!can_fail(plan)) return value;
  return apply(values_.constant(prelude_.get("Beans.afterImport")),
               {value_type(plan), value, arguments.back()});
}

void Evaluator::build_exports() {
  if (border_.exports == Border::Exports::None) return;
  for (const auto& [symbol, declaration] : prelude_.exports) {
    Restore context(context_, Context{.span = declaration->span});
    const CallPlan plan = plan_call(values_.constant(declaration), {});
    const std::string part = find_misfit(plan, true);
    if (part.empty() && (ir::is_c_name(symbol) || border_.exports == Border::Exports::All)) {
      build_export(symbol, declaration, plan);
    } else if (border_.exports == Border::Exports::All) {
      refuse(fmt::format(
          "cannot export '{}': {} is none of what passes to C: a number of fixed width, Bool, Char, "
          "an array of these, ByteArray, FloatArray or String",
          declaration->name, part));
    }
  }
  ir::check_exports(program_);
}

// A function of its own, so that the program's own calls keep every optimisation.
void Evaluator::build_export(const std::string& symbol, const Declaration* declaration,
                             const CallPlan& plan) {
  const ir::FunctionId id = program_.add({.name = fmt::format("{} export {}", declaration->name, symbol),
                                          .lean_name = declaration->name,
                                          .span = declaration->span,
                                          .result = c_type(runtime_type(value_type(plan)))});
  program_.exports.push_back({symbol, id, can_fail(plan)});
  ir::Function& function = program_[id];
  FunctionBuilder builder(function);
  context_.builder = &builder;
  const auto add_parameter = [&](ir::TypeId type, const core::Var* var) {
    function.params.push_back({function.new_var(type, var != nullptr ? var->name : "")});
    return values_.dynamic(function.params.back().var, type);
  };
  Values arguments;
  for (const auto& [type, is_static, var] : plan.arguments) {
    arguments.push_back(type->is(ValueKind::Erased)
                            ? values_.erased()
                            : from_c(add_parameter(c_type(runtime_type(type)), var), runtime_type(type)));
  }
  if (function.params.empty()) add_parameter(ir::kUnit, nullptr);  // or it would be a constant
  const ir::TypeId result = runtime_type(plan.result);
  const Value* outcome =
      values_.dynamic(operand(apply(values_.constant(declaration), arguments), result), result);
  if (!arguments.empty() && arguments.back()->type == ir::kWorld)
    apply(values_.constant(prelude_.get("Beans.afterExport")), {arguments.back()});
  end_export(outcome, plan);
  builder.remove_unused();
}

void Evaluator::end_export(const Value* outcome, const CallPlan& plan) {
  FunctionBuilder& builder = *context_.builder;
  Target returned{.type = builder.function().result};
  if (!can_fail(plan)) return deliver(to_c(outcome), returned);
  const Value* world = values_.dynamic(builder.function().params.back().var, ir::kWorld);
  const ir::VarId subject(outcome->index);
  ir::Exit& choice = builder.end_block(ir::Exit::cases(subject, std::vector<ir::Block>(2), context_.span));
  for (uint32_t index = 0; index != 2; ++index) {
    const ir::Constructor& constructor = program_.types[outcome->type].constructors[index];
    choice.blocks[index].labels = {index};
    builder.continue_in(&choice.blocks[index]);
    const Value* held =
        emit({.op = ir::Op::Project, .args = {subject}, .ctor = index}, constructor.fields[0]);
    if (constructor.name == "ok") {
      deliver(to_c(held), returned);
      continue;
    }
    apply(values_.constant(prelude_.get("Beans.raise")), {held, world});
    const bool is_array = program_.types.kind(returned.type) == ir::TypeKind::Array;
    deliver(emit({.op = is_array ? ir::Op::MakeArray : ir::Op::Literal}, returned.type), returned);
  }
}

}  // namespace beans::lower
