// Application: whether a call waits for more arguments, is unfolded here, or becomes a specialisation.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/core/reduce.h"
#include "compiler/lower/evaluator.h"

namespace beans::lower {

using core::DeclarationKind;
using core::resolve;
using core::TermKind;

namespace {

constexpr uint32_t kDeepestUnfolding = 20'000;
constexpr uint32_t kInlineFuel = 100;  // wrappers unfolded for one call of the source

// Removes and returns the arguments after the first `count`.
Values split_off(Values& arguments, size_t count) {
  Values rest(arguments.begin() + static_cast<ptrdiff_t>(count), arguments.end());
  arguments.resize(count);
  return rest;
}

size_t count_lambdas(const core::Term* term) {
  size_t count = 0;
  for (term = resolve(term); term->is(TermKind::Lambda); term = resolve(term->body)) ++count;
  return count;
}

bool mentions_itself(const core::Declaration* definition) {
  return core::any_part(definition->value(), [&](const core::Term* part) {
    return part->is(TermKind::Const) && part->declaration == definition;
  });
}

// `def f : A → B := let table := ...; fun a => ...` computes its table once.
bool prepares_closure(const core::Declaration* definition) {
  if (definition->kind != DeclarationKind::Definition || definition->attributes.is_partial) return false;
  const core::Term* term = definition->value();
  if (term == nullptr || !resolve(term)->is(TermKind::Let)) return false;
  for (term = resolve(term); term->is(TermKind::Let);) term = resolve(term->body);
  return term->is(TermKind::Lambda) && !mentions_itself(definition);
}

bool is_plain_definition(const core::Declaration* declaration) {
  return declaration->kind == DeclarationKind::Definition && !declaration->is_projection() &&
         declaration->attributes.extern_name.empty();
}

}  // namespace

const Value* Evaluator::apply(const Value* function, Values arguments, Target* tail) {
  switch (function->kind) {
    case ValueKind::Dynamic: return apply_dynamic(function, arguments);
    case ValueKind::ByName: return unfold(function, std::move(arguments), tail);
    case ValueKind::Closure:
    case ValueKind::Field: return apply_local(function, std::move(arguments), tail);
    case ValueKind::Constant:
    case ValueKind::Recursive: return apply_named(function, std::move(arguments), tail);
    case ValueKind::Applied:
      if (arguments.empty()) return function;
      arguments.insert(arguments.begin(), function->parts.begin() + 1, function->parts.end());
      return apply(function->parts[0], std::move(arguments), tail);
    case ValueKind::TypeFunction: {
      if (arguments.empty()) return function;
      Restore in_type(context_.in_type, true);
      return apply(representatives_.at(function), std::move(arguments));
    }
    default: return function;
  }
}

const Value* Evaluator::apply_dynamic(const Value* function, const Values& arguments) {
  if (arguments.empty()) return function;
  if (context_.in_type) return values_.erased();
  if (function->type == boxing_.box) {
    const ir::TypeId parameter = arguments[0]->type == ir::kWorld ? ir::kWorld : box_type();
    function = cast(function, program_.types.function(parameter, box_type()));
  }
  ir::Instr instr{.op = ir::Op::Apply, .args = {ir::VarId(function->index)}};
  ir::TypeId type = function->type;
  for (const Value* argument : arguments) {
    if (type == boxing_.box) {
      const Values rest(arguments.begin() + std::ssize(instr.args) - 1, arguments.end());
      return apply_dynamic(emit(std::move(instr), type), rest);
    }
    // Only a predicate or a proof takes arguments without being a function at run time.
    if (program_.types.kind(type) != ir::TypeKind::Function) return values_.erased();
    instr.args.push_back(operand(argument, program_.types[type].args[0]));
    type = program_.types[type].args[1];
  }
  return emit(std::move(instr), type);
}

const Value* Evaluator::apply_local(const Value* function, Values arguments, Target* tail) {
  if (arguments.size() < count_lambdas(function->term)) return values_.applied(function, arguments);
  if (context_.in_type) return unfold(function, std::move(arguments), tail);
  if (function->is(ValueKind::Field)) {
    if (const Value* value = compute_once(function, {})) return apply(value, std::move(arguments), tail);
  }
  bool done = false;
  const Value* result = try_inline(function, arguments, tail, done);
  return done ? result : call(function, plan_lambda(function, arguments), arguments);
}

const Value* Evaluator::apply_named(const Value* function, Values arguments, Target* tail) {
  const Declaration* declaration = function->is(ValueKind::Constant) ? function->declaration : nullptr;
  if (declaration != nullptr && declaration->attributes.implemented_by != nullptr) {
    return apply(values_.constant(declaration->attributes.implemented_by), std::move(arguments), tail);
  }
  if (declaration != nullptr && !declaration->attributes.extern_name.empty() &&
      declaration->span.is_users()) {
    for (const auto& [symbol, exported] : prelude_.exports) {
      if (symbol == declaration->attributes.extern_name && exported != declaration)
        return apply(values_.constant(exported), std::move(arguments), tail);
    }
  }
  const Signature& signature = signature_of(function);
  if (signature.result_role == Role::Erased) return values_.erased();
  size_t declared = signature.parameters.size();
  for (size_t i = 0; i < std::min(declared, arguments.size()); ++i) {
    arguments[i] = in_role(signature.parameters[i].role, arguments[i]);
  }
  if (declaration == nullptr) return apply_definition(function, std::move(arguments), tail);

  if (declaration->attributes.builtin == "same_type" && arguments.size() == 2)
    return values_.scalar(ir::kBool, runtime_type(arguments[0]) == runtime_type(arguments[1]) ? 1 : 0);
  if (declaration->attributes.builtin == "reaches" && arguments.size() == 1)
    return reaches(arguments[0]->text);
  const bool is_extern = this->is_extern(declaration);
  if (declaration->is_projection() && !is_extern) {
    size_t self = declaration->owner->parameter_count;
    if (arguments.size() <= self) return values_.applied(function, arguments);
    return apply(project(apply(arguments[self], {}), declaration->owner->constructors[0], declaration->index),
                 split_off(arguments, self + 1), tail);
  }
  if (arguments.size() >= declared) {
    if (signature.result_role == Role::Type) {
      Values rest = split_off(arguments, declared);
      return apply(apply_type_former(declaration, arguments), std::move(rest));
    }
    if (declaration->kind == DeclarationKind::Constructor && !is_extern)
      return construct(declaration, arguments);
    if (declaration->attributes.macro_inline) return unfold(function, std::move(arguments), tail);
    const Value* whole =
        signature.result_role == Role::Instance ? values_.applied(function, arguments) : nullptr;
    if (whole != nullptr && is_instance_call(whole)) return whole;
  }
  return apply_definition(function, std::move(arguments), tail);
}

const Value* Evaluator::apply_definition(const Value* function, Values arguments, Target* tail) {
  const Declaration* declaration = function->is(ValueKind::Constant) ? function->declaration : nullptr;
  const Signature& signature = signature_of(function);
  // The action of an initializer runs once, also when its value is a function.
  bool is_initializer = std::ranges::count(prelude_.initializers, declaration) > 0;
  if (declaration != nullptr && (is_initializer || prepares_closure(declaration)) &&
      facts_.role_of(declaration->type) == Role::Value) {
    if (context_.in_type) return values_.erased();
    Frame frame = frame_of(function);
    return apply(call(function, {.result = evaluate_type(declaration->type, frame)}, {}),
                 std::move(arguments));
  }
  if (arguments.size() < signature.parameters.size()) return values_.applied(function, arguments);

  if (const Remedy remedy = remedy_for(function); remedy >= Remedy::Box) {
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      const Parameter& parameter = signature.parameters[i];
      if (parameter.role == Role::Type &&
          (remedy == Remedy::BoxAll || core::whnf(parameter.var->type)->is(TermKind::Type)))
        arguments[i] = boxed_type();
    }
  }
  CallPlan plan = plan_call(function, arguments);
  if (arguments.size() < plan.arguments.size()) return values_.applied(function, arguments);
  const bool is_extern = declaration != nullptr && this->is_extern(declaration);
  if (is_static_type(plan.result) && !is_extern && !findings_.called.contains(code_of(function))) {
    const Value* structure = plan.result->is(ValueKind::Named) ? compute_once(function, arguments) : nullptr;
    return structure != nullptr ? structure : unfold_static_result(function, std::move(arguments), tail);
  }
  bool gives_instance = plan.result->is(ValueKind::Named) && plan.result->declaration->attributes.is_class;
  if (plan.result->is(ValueKind::Erased) || (context_.in_type && !gives_instance)) return values_.erased();

  if (declaration != nullptr && !is_extern) {
    bool done = false;
    const Value* result = try_inline(function, arguments, tail, done);
    if (done) return result;
  }
  if (context_.in_type) return values_.erased();
  Values rest = split_off(arguments, plan.arguments.size());
  return apply(is_extern ? call_extern(declaration, plan, arguments) : call(function, plan, arguments),
               std::move(rest));
}

const Value* Evaluator::unfold(const Value* function, Values arguments, Target* tail) {
  // A long chain of `&&` nests macros and their arguments, and is no recursion.
  bool is_macro = function->is(ValueKind::ByName) || function->declaration->attributes.macro_inline;
  Restore deeper(unfolding_depth_, unfolding_depth_ + (is_macro ? 0 : 1));
  if (unfolding_depth_ > kDeepestUnfolding) {
    refuse(fmt::format(
        "'{}' gives a type, an instance or a polymorphic function by recursion, or nests more than "
        "{} deep: neither is supported",
        function->declaration->name, kDeepestUnfolding));
  }
  Frame frame = frame_of(function);
  frame.defers_fields = function->is(ValueKind::Constant) && function->declaration->attributes.is_instance;
  return evaluate(body_of(function), frame, std::move(arguments), tail);
}

// Wrappers vanish here: those of the prelude and of instances, and what is marked inline. The
// user's other definitions stay for the optimiser, and the user's constants are computed once.
const Value* Evaluator::try_inline(const Value* function, const Values& arguments, Target* tail, bool& done) {
  const Declaration* owner = function->declaration;
  bool may_vanish = !owner->span.is_users() || owner->attributes.is_inline;
  if (function->is(ValueKind::Constant)) {
    const core::Attributes& attributes = owner->attributes;
    bool is_constant = arguments.empty() && !attributes.is_inline;
    if (!may_vanish || is_constant || attributes.no_inline || attributes.in_place || attributes.never_extract)
      return nullptr;
  } else if (arguments.empty() && !may_vanish && function->parts.empty()) {
    return nullptr;
  }
  if (!owner->refusal.empty()) return nullptr;
  if (context_.inlined.empty()) context_.inline_fuel = kInlineFuel;
  if (context_.inline_fuel == 0 || !facts_.is_trivial(body_of(function))) return nullptr;
  if (std::find(context_.inlined.begin(), context_.inlined.end(), function) != context_.inlined.end())
    return nullptr;
  // Two calls of the wrapper can be shared, but not two of what it wraps.
  const auto is_marked = [](const Term* part) {
    return part->is(TermKind::Const) && part->declaration->attributes.never_extract;
  };
  if (std::ranges::any_of(arguments, &Value::open) && core::any_part(body_of(function), is_marked))
    return nullptr;

  --context_.inline_fuel;
  context_.inlined.push_back(function);
  const Value* result = unfold(function, arguments, tail);
  context_.inlined.pop_back();
  done = true;
  return result;
}

bool Evaluator::is_instance_call(const Value* value) {
  const Value* head = value->is(ValueKind::Applied) ? value->parts[0] : value;
  if (!head->is(ValueKind::Constant) || !is_plain_definition(head->declaration)) return false;
  const Signature& signature = facts_.signature(head->declaration);
  size_t given = head == value ? 0 : value->parts.size() - 1;
  if (signature.result_role != Role::Instance || given != signature.parameters.size()) return false;
  if (core::whnf(signature.result)->is(TermKind::Pi)) return false;
  return head->declaration->attributes.is_instance || !mentions_itself(head->declaration);
}

const Signature& Evaluator::signature_of(const Value* function) {
  if (function->is(ValueKind::Constant)) return facts_.signature(function->declaration);
  return facts_.signature(function->term->items[function->index]->var);
}

const core::Term* Evaluator::body_of(const Value* function) {
  if (function->is(ValueKind::Recursive)) {
    return function->term->items[function->term->items.size() / 2 + function->index];
  }
  const Term* body = function->is(ValueKind::Constant) ? function->declaration->value() : function->term;
  if (body == nullptr) refuse_to_run(*function->declaration);
  return body;
}

Evaluator::ArgumentPlan Evaluator::plan_argument(const Value* function, const Parameter& parameter,
                                                 Frame& frame) {
  if (parameter.role == Role::Erased) return {values_.erased(), true, parameter.var};
  const Value* type = evaluate_type(parameter.var->type, frame);
  bool is_decision = type->is(ValueKind::Named) && !type->declaration->attributes.builtin.empty();
  bool is_instance = parameter.role == Role::Instance ||
                     (parameter.var->style == core::BinderStyle::Instance && !is_decision);
  const Remedy remedy = remedy_for(function);
  bool is_static = type->is(ValueKind::Erased) || type->is(ValueKind::Sort) ||
                   (is_static_type(type) && remedy != Remedy::BoxAll) ||
                   (is_instance && (remedy == Remedy::None || remedy == Remedy::Unroll));
  return {type, is_static, parameter.var};
}

Evaluator::CallPlan Evaluator::plan_call(const Value* function, const Values& arguments) {
  const Signature& signature = signature_of(function);
  Frame frame = frame_of(function);
  CallPlan plan;
  for (const Parameter& parameter : signature.parameters) {
    size_t position = plan.arguments.size();
    plan.arguments.push_back(plan_argument(function, parameter, frame));
    // A literal must not decide a type, since other calls share the function.
    bool is_known = position < arguments.size() && plan.arguments.back().is_static;
    frame.variables[parameter.var] = is_known ? arguments[position] : unknown_argument(parameter.role);
  }
  plan.result = evaluate_type(signature.result, frame);
  for (size_t count = count_result_parameters(function, plan.result, frame); count > 0; --count) {
    plan.arguments.push_back({plan.result->parts[0]});
    plan.result = plan.result->parts[1];
  }
  return plan;
}

// A definition takes all arguments of its unfolded type, but not those that come from putting a
// function type for a type variable: `fs.foldl compose id` folds once, however often it is called.
size_t Evaluator::count_result_parameters(const Value* function, const Value* result, Frame& frame) {
  if (!result->is(ValueKind::Arrow)) return 0;
  bool abstracted = false;
  for (auto& [var, value] : frame.variables) {
    if (value == nullptr || !value->is(ValueKind::Arrow)) continue;
    value = unknown_type();
    abstracted = true;
  }
  if (abstracted) result = evaluate_type(signature_of(function).result, frame);
  size_t count = 0;
  for (; result->is(ValueKind::Arrow); result = result->parts[1]) ++count;
  return count;
}

// A lambda takes as many arguments as its caller has, since that delays and repeats nothing.
Evaluator::CallPlan Evaluator::plan_lambda(const Value* closure, const Values& arguments) {
  Frame frame = frame_of(closure);
  CallPlan plan;
  for (const Term* term = closure->term; term->is(TermKind::Lambda); term = resolve(term->body)) {
    size_t position = plan.arguments.size();
    Role role = facts_.role_of(term->var->type);
    plan.arguments.push_back(plan_argument(closure, {term->var, role}, frame));
    frame.variables[term->var] = position < arguments.size() && plan.arguments.back().is_static
                                     ? in_role(role, arguments[position])
                                     : unknown_argument(role);
  }
  while (plan.arguments.size() < arguments.size()) {
    const Value* argument = arguments[plan.arguments.size()];
    plan.arguments.push_back(
        {.is_static = !argument->is(ValueKind::Dynamic) && !argument->is(ValueKind::Literal)});
  }
  return plan;
}

}  // namespace beans::lower
