// Evaluation of terms. Arguments travel inwards, through lets and into the arms of matches, so a
// definition that takes all arguments of its type builds no closure on the way.
#include <algorithm>
#include <optional>

#include "compiler/core/reduce.h"
#include "compiler/lower/evaluator.h"
#include "compiler/support/budget.h"

namespace beans::lower {

using core::resolve;
using core::TermKind;

namespace {

bool is_computation(const core::Term* term) {
  switch (resolve(term)->kind) {
    case TermKind::Var:
    case TermKind::Lambda:
    case TermKind::NatLit:
    case TermKind::StringLit:
    case TermKind::CharLit:
    case TermKind::Erased: return false;
    default: return true;
  }
}

bool is_retyping(const core::Term* application) {
  const core::Declaration* head = core::constant_of(application);
  return head != nullptr && head->attributes.builtin == "retype" && application->items.size() >= 3;
}

// The `f` of `fun x y => f x y`, or null.
const core::Var* eta_reduct(const core::Term* lambda) {
  const core::Term* body = under_lambdas(lambda);
  if (!body->is(TermKind::App) || !resolve(body->head)->is(TermKind::Var)) return nullptr;
  const core::Var* function = resolve(body->head)->var;
  for (const core::Term* argument : body->items) {
    if (!lambda->is(TermKind::Lambda) || resolve(argument) != lambda->var->term || lambda->var == function) {
      return nullptr;
    }
    lambda = resolve(lambda->body);
  }
  return lambda == body ? function : nullptr;
}

}  // namespace

const Value* Evaluator::evaluate(const Term* term, Frame& frame, Values arguments, Target* tail) {
  Scope scope(frame);
  // An action in tail position becomes code only when it is delivered, and must keep its place until then.
  std::optional<Restore<Span>> restore_span;
  if (tail == nullptr) restore_span.emplace(context_.span);
  for (;;) {
    term = resolve(term);
    context_.span = span_within(term);
    budget::move_to(context_.span);
    budget::spend(2 * budget::kMaking);
    switch (term->kind) {
      case TermKind::App: {
        if (is_retyping(term)) {
          arguments.insert(arguments.begin(), term->items.size() - 3, nullptr);
          for (size_t i = 3; i < term->items.size(); ++i) arguments[i - 3] = evaluate(term->items[i], frame);
          if (!needs_box(term, frame)) {
            term = term->items[2];
            break;
          }
          return apply(values_.dynamic(operand(evaluate(term->items[2], frame), box_type()), box_type()),
                       std::move(arguments), tail);
        }
        if (const Term* chosen = context_.in_type ? known_case_of_type(term) : nullptr) {
          term = chosen;
          break;
        }
        Values own = evaluate_arguments(term, frame);
        arguments.insert(arguments.begin(), own.begin(), own.end());
        term = term->head;
        break;
      }
      case TermKind::Lambda: {
        if (arguments.empty()) return close_lambda(term, frame);
        const Value* argument = arguments.front();
        arguments.erase(arguments.begin());
        // A type that is passed at run time is a unit.
        const bool is_type = argument->type == ir::kUnit && facts_.role_of(term->var->type) == Role::Type;
        scope.bind(term->var, argument->open && !is_type
                                  ? argument
                                  : in_role(facts_.role_of(term->var->type), argument));
        name_after(term->var, argument);
        term = term->body;
        break;
      }
      case TermKind::Let: {
        const Value* value = evaluate_as(facts_.role_of(term->var->type), term->head, frame);
        // Lean sees through a `let` to a declared instance, and unfolds that at each use.
        if (is_instance_call(value) &&
            (context_.computes_fields || !split_call(value).first->declaration->attributes.is_instance))
          value = settle_instance(value);
        scope.bind(term->var, value);
        name_after(term->var, value);
        term = term->body;
        break;
      }
      case TermKind::LetRec: {
        Value member = *capture(ValueKind::Recursive, term, frame);
        for (; member.index < term->items.size() / 2; ++member.index) {
          scope.bind(term->items[member.index]->var, values_.intern(member));
        }
        term = term->body;
        break;
      }
      case TermKind::Match: return evaluate_match(term, frame, arguments, tail);
      default: return apply(evaluate_atom(term, frame), std::move(arguments), tail);
    }
  }
}

const Value* Evaluator::evaluate_atom(const Term* term, Frame& frame) {
  switch (term->kind) {
    case TermKind::Var: return lookup(term->var, frame, !context_.in_type);
    case TermKind::Const: return values_.constant(term->declaration);
    case TermKind::Type: return values_.intern({.kind = ValueKind::Sort});
    case TermKind::Pi: return evaluate_pi(term, frame);
    case TermKind::Meta: {
      bool is_type = term->meta->type == nullptr || facts_.role_of(term->meta->type) == Role::Type;
      return is_type ? unknown_type() : values_.erased();
    }
    case TermKind::Proj: {
      const Value* field =
          project(evaluate(term->head, frame), term->declaration->constructors[0], term->index);
      bool is_type = context_.in_type && field->is(ValueKind::Erased) &&
                     facts_.role_of(core::type_of(term, prelude_)) == Role::Type;
      return is_type ? boxed_type() : field;
    }
    case TermKind::NatLit: return values_.spelt(ir::kNat, *term->text);
    case TermKind::StringLit: return values_.spelt(ir::kString, *term->text);
    case TermKind::CharLit: return values_.scalar(ir::kU32, term->index);
    case TermKind::ListLit:
    case TermKind::ArrayLit: return evaluate_sequence(term, frame);
    case TermKind::Sorry: {
      const Value* type = evaluate_type(term->head, frame);
      if (context_.in_type || type->is(ValueKind::Erased)) return values_.erased();
      return emit_failure("executed 'sorry'", runtime_type(type));
    }
    default: return values_.erased();
  }
}

const Value* Evaluator::evaluate_as(Role role, const Term* term, Frame& frame) {
  if (role == Role::Erased) return values_.erased();
  return role == Role::Type ? as_type_argument(evaluate_type(term, frame)) : evaluate(term, frame);
}

Values Evaluator::evaluate_arguments(const Term* application, Frame& frame) {
  const Term* head = resolve(application->head);
  const Declaration* callee = head->is(TermKind::Const) ? head->declaration : nullptr;
  const Signature* signature = callee != nullptr ? &facts_.signature(callee) : nullptr;
  if (signature != nullptr && signature->result_role == Role::Erased) return {};
  bool by_name = callee != nullptr && callee->attributes.macro_inline;
  bool constructs = callee != nullptr && callee->kind == core::DeclarationKind::Constructor;
  bool deferred = constructs && frame.defers_fields && signature->result_role == Role::Instance;
  bool computes = context_.computes_fields && frame.owner->span.is_users();

  Values arguments;
  arguments.reserve(application->items.size());
  for (const Term* item : application->items) {
    bool is_declared = signature != nullptr && arguments.size() < signature->parameters.size();
    Role role = is_declared ? signature->parameters[arguments.size()].role : Role::Value;
    if (role == Role::Value && by_name && is_declared && !resolve(item)->is(TermKind::Erased)) {
      arguments.push_back(capture(ValueKind::ByName, item, frame));
    } else if (role == Role::Value && deferred && is_computation(item)) {
      const Value* field = capture(ValueKind::Field, item, frame);
      arguments.push_back(computes && field->open ? evaluate(item, frame) : field);
    } else {
      const Value* value = evaluate_as(role, item, frame);
      const bool is_ordinary = constructs
                                   ? computes || !deferred
                                   : is_declared && signature->parameters[arguments.size()].var->style ==
                                                        core::BinderStyle::Explicit;
      arguments.push_back(role == Role::Instance && is_ordinary ? settle_instance(value) : value);
    }
  }
  return arguments;
}

const Value* Evaluator::evaluate_sequence(const Term* term, Frame& frame) {
  if (context_.in_type) return values_.erased();
  const Value* element = evaluate_as(Role::Type, term->head, frame);
  ir::TypeId element_type = runtime_type(element);
  std::vector<ir::VarId> items;
  items.reserve(term->items.size());
  for (const Term* item : term->items) items.push_back(operand(evaluate(item, frame), element_type));
  if (term->is(TermKind::ArrayLit)) {
    return emit({.op = ir::Op::MakeArray, .args = std::move(items)},
                runtime_type(apply_type_former(prelude_.get("Array"), {element})));
  }
  ir::TypeId list_type = runtime_type(apply_type_former(prelude_.get("List"), {element}));
  const Value* list = emit_construct(list_type, 0, {});
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    list = emit_construct(list_type, 1, {values_.dynamic(*item, element_type), list});
  }
  return list;
}

// A recursive function that passes on its own static argument, eta-expanded, must see it unchanged.
const Value* Evaluator::close_lambda(const Term* lambda, Frame& frame) {
  if (const core::Var* var = eta_reduct(lambda)) {
    const Value* function = lookup(var, frame, !context_.in_type);
    bool is_computed = function->is(ValueKind::ByName) || function->is(ValueKind::Field) ||
                       function->is(ValueKind::Recursive);
    if (!is_computed) return function;
  }
  return capture(ValueKind::Closure, lambda, frame);
}

// A run-time value that only types mention is left behind, so that no closure keeps it shared.
const Value* Evaluator::capture(ValueKind kind, const Term* term, const Frame& frame) {
  term = resolve(term);
  Value value{.kind = kind, .term = term, .declaration = frame.owner};
  for (const FreeVariable& variable :
       kind == ValueKind::Recursive ? facts_.group_variables(term) : facts_.free_variables(term)) {
    const Value* part = lookup(variable.var, frame, variable.at_run_time && !context_.in_type);
    bool may_hold_types = part->is(ValueKind::Record) || is_instance_call(part);
    value.parts.push_back(variable.at_run_time || !part->open || may_hold_types ? part : values_.erased());
  }
  return values_.intern(std::move(value));
}

Frame Evaluator::frame_of(const Value* function) {
  Frame frame{.owner = function->declaration};
  if (function->is(ValueKind::Constant)) return frame;
  bool is_recursive = function->is(ValueKind::Recursive);
  const Term* term = function->term;
  const FreeVariables& variables = is_recursive ? facts_.group_variables(term) : facts_.free_variables(term);
  for (size_t i = 0; i < variables.size(); ++i) frame.variables[variables[i].var] = function->parts[i];
  if (!is_recursive) return frame;
  Value member = *function;
  for (member.index = 0; member.index < term->items.size() / 2; ++member.index) {
    frame.variables[term->items[member.index]->var] = values_.intern(member);
  }
  return frame;
}

// A type may mention a variable that is out of scope here, but only as an index.
const Value* Evaluator::lookup(const core::Var* var, const Frame& frame, bool at_run_time) const {
  auto entry = frame.variables.find(var);
  if (entry != frame.variables.end() && entry->second != nullptr) return entry->second;
  if (at_run_time) refuse("internal error: the variable '" + var->name + "' is not in scope");
  return values_.erased();
}

void Evaluator::name_after(const core::Var* var, const Value* value) {
  if (!value->is(ValueKind::Dynamic) || context_.in_type || !context_.inlined.empty()) return;
  std::string& name = context_.builder->function().vars[value->index].name;
  if (name.empty()) name = var->name;
}

// Code of the prelude that is unfolded in the user's code keeps the user's place.
Span Evaluator::span_within(const Term* term) const {
  if (term->span.file == nullptr) return context_.span;
  return !context_.span.is_users() || (term->span.is_users() && context_.inlined.empty()) ? term->span
                                                                                          : context_.span;
}

}  // namespace beans::lower
