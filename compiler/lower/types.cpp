// Types as values in normal form, and the IR types that they stand for.
#include <fmt/core.h>

#include "compiler/core/reduce.h"
#include "compiler/lower/evaluator.h"

namespace beans::lower {
namespace {

constexpr uint32_t kUnknownType = UINT32_MAX;
constexpr uint32_t kDeepestType = 2000;

bool is_function(const Value* value) {
  return value->is(ValueKind::Closure) || value->is(ValueKind::Constant) || value->is(ValueKind::Applied) ||
         value->is(ValueKind::TypeFunction);
}

}  // namespace

const Value* Evaluator::unknown_type() {
  return values_.intern({.kind = ValueKind::Placeholder, .index = kUnknownType});
}

const Value* Evaluator::evaluate_type(const Term* term, Frame& frame) {
  Restore in_type(context_.in_type, true);
  return canonical(evaluate(term, frame));
}

// Values are erased from types, so a type by cases is decided on the term: `Ty.denote .nat` is `Nat`.
const core::Term* Evaluator::known_case_of_type(const Term* application) {
  const Declaration* head = core::constant_of(application);
  if (head == nullptr || head->kind != core::DeclarationKind::Definition || !head->span.is_users() ||
      facts_.signature(head).result_role != Role::Type || head->value() == nullptr)
    return nullptr;
  return core::resolve(core::beta(head->value(), application->items))->is(core::TermKind::Match)
             ? core::unfold_head(application)
             : nullptr;
}

const Value* Evaluator::evaluate_pi(const Term* pi, Frame& frame) {
  const Value* domain = evaluate_type(pi->var->type, frame);
  if (is_static_type(domain) && facts_.role_of(pi) == Role::Erased) return values_.erased();
  Scope scope(frame);
  scope.bind(pi->var, domain->is(ValueKind::Sort) ? boxed_type() : values_.erased());
  const Value* codomain = evaluate_type(pi->body, frame);
  if (codomain->is(ValueKind::Erased) || codomain->is(ValueKind::Sort)) return codomain;
  const bool is_static = is_static_type(domain) || is_static_type(codomain);
  return values_.intern(
      {.kind = is_static ? ValueKind::Polymorphic : ValueKind::Arrow, .parts = {domain, codomain}});
}

const Value* Evaluator::apply_type_former(const Declaration* former, const Values& arguments) {
  if (former->attributes.builtin == "box") return boxed_type();
  if (former->kind != core::DeclarationKind::Definition || !former->attributes.builtin.empty()) {
    return values_.intern({.kind = ValueKind::Named, .declaration = former, .parts = arguments});
  }
  const Value* function = values_.constant(former);
  const Value* key = values_.applied(function, arguments);
  if (auto known = unfolded_.find(key); known != unfolded_.end()) return known->second;
  Restore in_type(context_.in_type, true);
  const Value* type = unfold(function, arguments, nullptr);
  return unfolded_[key] = type;
}

// Type constructors are equal if they agree on placeholders: `IO`, `EIO IO.Error` and `fun α => IO α`.
const Value* Evaluator::canonical(const Value* value) {
  if (is_instance_call(value)) return force_instance(value);
  if (value->is(ValueKind::Dynamic) || value->is(ValueKind::Literal)) return boxed_type();
  if (!is_function(value) || value->is(ValueKind::TypeFunction)) return value;
  Restore in_type(context_.in_type, true);
  const Value* result = value;
  uint32_t count = 0;
  for (; is_function(result); ++count) {
    result = apply(result, {values_.intern({.kind = ValueKind::Placeholder, .index = count})});
  }
  if (result->is(ValueKind::Erased)) return result;
  const Value* function =
      values_.intern({.kind = ValueKind::TypeFunction, .index = count, .parts = {result}});
  representatives_.try_emplace(function, value);
  return function;
}

// Generic code treats a polymorphic function as it does any other, so it gets the run-time form of one.
const Value* Evaluator::as_type_argument(const Value* type) {
  if (!type->is(ValueKind::Polymorphic)) return type;
  return values_.intern({.kind = ValueKind::Arrow,
                         .parts = {as_type_argument(type->parts[0]), as_type_argument(type->parts[1])}});
}

const Value* Evaluator::in_role(Role role, const Value* value) {
  if (role == Role::Erased) return values_.erased();
  return role == Role::Type ? as_type_argument(canonical(value)) : value;
}

bool Evaluator::is_static_type(const Value* type) {
  return type->is(ValueKind::Sort) || type->is(ValueKind::Polymorphic) ||
         (type->is(ValueKind::Named) && facts_.is_static_structure(type->declaration));
}

// A value of a subtype is the value itself, so `attach` has nothing to do.
const Value* Evaluator::without_subtypes(const Value* type) {
  if (!type->is(ValueKind::Named) && !type->is(ValueKind::Arrow)) return type;
  if (auto known = without_subtypes_.find(type); known != without_subtypes_.end()) return known->second;
  Value plain = *type;
  for (const Value*& part : plain.parts) part = without_subtypes(part);
  return without_subtypes_[type] =
             is_subtype(type->declaration) ? plain.parts[0] : values_.intern(std::move(plain));
}

ir::TypeId Evaluator::runtime_type(const Value* type) {
  type = without_subtypes(type);
  if (type->is(ValueKind::Erased) || type->is(ValueKind::Placeholder)) return ir::kUnit;
  if (auto known = runtime_types_.find(type); known != runtime_types_.end()) return known->second;
  ir::TypeId result = new_runtime_type(type);
  return runtime_types_[type] = result;
}

ir::TypeId Evaluator::new_runtime_type(const Value* type) {
  if (type->is(ValueKind::Boxed)) return box_type();
  if (type->is(ValueKind::Sort)) return ir::kUnit;
  if (type->is(ValueKind::Arrow) || type->is(ValueKind::Polymorphic)) {
    return program_.types.function(runtime_type(type->parts[0]), runtime_type(type->parts[1]));
  }
  if (!type->is(ValueKind::Named)) refuse("a type that is computed from a run-time value is not supported");

  const Declaration* declaration = type->declaration;
  if (type->depth > kDeepestType) {
    refuse(fmt::format("polymorphic recursion is not supported: the type '{}' holds ever larger types",
                       declaration->name));
  }
  if (declaration->attributes.builtin.empty()) return define_data_type(type);
  std::vector<ir::TypeId> arguments;
  for (size_t i = 0; i < type->parts.size(); ++i) {
    Role role = facts_.signature(declaration).parameters[i].role;
    if (role == Role::Type) arguments.push_back(runtime_type(type->parts[i]));
  }
  return program_.types.builtin(declaration->attributes.builtin, arguments);
}

ir::TypeId Evaluator::define_data_type(const Value* type) {
  const Declaration* declaration = type->declaration;
  if (declaration->kind != core::DeclarationKind::Inductive) return ir::kUnit;
  if (!declaration->attributes.is_class && facts_.make_dynamic(declaration)) is_outdated_ = true;
  ir::TypeId data = runtime_types_[type] = program_.types.declare_data(describe_type(type));
  boxing_.families.emplace(data, declaration);
  std::vector<ir::Constructor> constructors;
  for (const Declaration* constructor : declaration->constructors) {
    constructors.push_back({constructor->name.substr(constructor->name.rfind('.') + 1)});
    Frame frame{.owner = declaration};
    const std::vector<Parameter>& parameters = facts_.signature(constructor).parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const core::Var* var = parameters[i].var;
      if (i < declaration->parameter_count) {
        frame.variables[var] = type->parts[i];
        continue;
      }
      const Role role = parameters[i].role;
      const Value* field =
          role == Role::Erased || role == Role::Type ? values_.erased() : evaluate_type(var->type, frame);
      if (role == Role::Type || field->is(ValueKind::Sort)) frame.variables[var] = boxed_type();
      constructors.back().fields.push_back(runtime_type(field));
    }
  }
  program_.types.define_data(data, std::move(constructors));
  return data;
}

}  // namespace beans::lower
