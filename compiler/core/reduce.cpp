// Weak head reduction, as far as types need it.
#include "compiler/core/reduce.h"

#include <gmpxx.h>

#include <optional>

#include "compiler/support/budget.h"

namespace beans::core {
namespace {

constexpr int kStepLimit = 2000;
constexpr size_t kLongestFoldedNumber = 40;

bool may_unfold(const Declaration* declaration, Unfold unfold) {
  if (declaration == nullptr || declaration->kind != DeclarationKind::Definition) return false;
  const Attributes& attributes = declaration->attributes;
  if (unfold == Unfold::Everything) return !attributes.is_partial;
  return unfold == Unfold::Instances && (attributes.reducible || attributes.is_instance);
}

enum class Outcome : uint8_t { Matches, Differs, Stuck };

class Reducer {
 public:
  const Term* reduce(const Term* term, Unfold unfold) {
    for (term = resolve(term); steps_ < kStepLimit; ++steps_) {
      const Term* next = step(term, unfold);
      if (next == nullptr) break;
      term = resolve(next);
    }
    return term;
  }

  const Term* unfold_constant(const Term* term, Unfold unfold) {
    const Declaration* declaration = constant_of(term);
    if (declaration == nullptr) return nullptr;
    auto arguments = arguments_of(term);
    if (declaration->is_projection()) {
      size_t self = declaration->owner->parameter_count;
      if (arguments.size() <= self) return nullptr;
      const Term* field = project(arguments[self], declaration->index, unfold);
      return field == nullptr ? nullptr : beta(field, arguments.subspan(self + 1));
    }
    if (unfold != Unfold::Nothing) {
      if (const Term* number = fold_arithmetic(declaration, arguments, unfold)) return number;
    }
    if (!may_unfold(declaration, unfold) || declaration->value() == nullptr) return nullptr;
    const Term* body = resolve(beta(declaration->value(), arguments));
    // A definition by cases stays folded until a case applies, so recursion does not run away.
    return body->is(TermKind::Match) ? choose_alternative(body, unfold) : body;
  }

 private:
  const Term* step(const Term* term, Unfold unfold) {
    budget::spend();
    const Term* head = head_of(term);
    auto applied = [&](const Term* value) {
      return value == nullptr ? nullptr : beta(value, arguments_of(term));
    };
    switch (head->kind) {
      case TermKind::Meta: return applied(head->meta->value);
      case TermKind::Var: return unfold == Unfold::Nothing ? nullptr : applied(head->var->let_value);
      case TermKind::Lambda: return head == term ? nullptr : applied(head);
      case TermKind::Let: return applied(substitute(head->body, head->var, head->head));
      case TermKind::Proj: return applied(project(head->head, head->index, unfold));
      case TermKind::Match: return applied(choose_alternative(head, unfold));
      case TermKind::Const: return unfold_constant(term, unfold);
      default: return nullptr;
    }
  }

  const Term* project(const Term* value, uint32_t index, Unfold unfold) {
    ++steps_;
    value = reduce(value, unfold);
    const Declaration* constructor = constant_of(value);
    if (constructor == nullptr || constructor->kind != DeclarationKind::Constructor) return nullptr;
    size_t position = constructor->owner->parameter_count + index;
    return position < arguments_of(value).size() ? value->items[position] : nullptr;
  }

  std::optional<mpz_class> number(const Term* term, Unfold unfold) {
    ++steps_;
    term = reduce(term, unfold);
    if (!term->is(TermKind::NatLit) || term->text->size() > kLongestFoldedNumber) return std::nullopt;
    return mpz_class(*term->text, 10);
  }

  // Sizes in types, such as `Fin (2 * 4)`, are computed although Nat's operations are primitives.
  const Term* fold_arithmetic(const Declaration* function, std::span<const Term* const> arguments,
                              Unfold unfold) {
    const std::string& name = function->name;
    if (!name.starts_with("Nat.")) return nullptr;
    bool is_successor = name == "Nat.succ" && arguments.size() == 1;
    bool is_binary = arguments.size() == 2 && (name == "Nat.add" || name == "Nat.sub" || name == "Nat.mul" ||
                                               name == "Nat.div" || name == "Nat.mod" || name == "Nat.pow");
    if (!is_successor && !is_binary) return nullptr;
    auto left = number(arguments[0], unfold);
    if (!left) return nullptr;
    auto right = is_successor ? mpz_class(1) : number(arguments[1], unfold);
    if (!right) return nullptr;
    mpz_class result = *left + *right;
    if (name == "Nat.sub") result = *left < *right ? mpz_class(0) : *left - *right;
    if (name == "Nat.mul") result = *left * *right;
    if (name == "Nat.div") result = *right == 0 ? mpz_class(0) : *left / *right;
    if (name == "Nat.mod") result = *right == 0 ? *left : *left % *right;
    if (name == "Nat.pow") {
      if (*right > 256) return nullptr;
      mpz_pow_ui(result.get_mpz_t(), left->get_mpz_t(), right->get_ui());
    }
    return make_literal(TermKind::NatLit, result.get_str());
  }

  Outcome match_all(const std::vector<Pattern>& patterns, std::span<const Term* const> values, Unfold unfold,
                    Substitution& bindings) {
    if (patterns.size() != values.size()) return Outcome::Stuck;
    for (size_t i = 0; i < patterns.size(); ++i) {
      Outcome outcome = match(patterns[i], values[i], unfold, bindings);
      if (outcome != Outcome::Matches) return outcome;
    }
    return Outcome::Matches;
  }

  Outcome match(const Pattern& pattern, const Term* value, Unfold unfold, Substitution& bindings) {
    for (const Var* var : pattern.bound) bindings.add(var, value);
    if (pattern.kind == Pattern::Kind::Any) return Outcome::Matches;
    if (pattern.kind == Pattern::Kind::Constructor) {
      ++steps_;
      value = reduce(value, unfold);
      if (value->is(TermKind::ListLit)) {
        if (value->items.empty() != pattern.parts.empty()) return Outcome::Differs;
        if (value->items.empty()) return Outcome::Matches;
        const Term* rest = without_first_item(value);
        return match_all(pattern.parts, Terms{value->items[0], rest}, unfold, bindings);
      }
      const Declaration* constructor = constant_of(value);
      if (constructor == nullptr || constructor->kind != DeclarationKind::Constructor) return Outcome::Stuck;
      if (constructor != pattern.constructor) return Outcome::Differs;
      auto fields = arguments_of(value).subspan(constructor->owner->parameter_count);
      return match_all(pattern.parts, fields, unfold, bindings);
    }
    bool is_offset = pattern.kind == Pattern::Kind::Offset;
    if (pattern.kind == Pattern::Kind::String) {
      value = reduce(value, unfold);
      return !value->is(TermKind::StringLit) ? Outcome::Stuck
             : *value->text == pattern.text  ? Outcome::Matches
                                             : Outcome::Differs;
    }
    if (!is_offset && pattern.kind != Pattern::Kind::Number) return Outcome::Stuck;
    auto known = number(value, unfold);
    if (!known) return match_sum(pattern, reduce(value, unfold), unfold, bindings);
    mpz_class rest = *known - mpz_class(pattern.text, 10);
    if (!is_offset) return rest == 0 ? Outcome::Matches : Outcome::Differs;
    if (rest < 0) return Outcome::Differs;
    return match(pattern.parts[0], make_literal(TermKind::NatLit, rest.get_str()), unfold, bindings);
  }

  // A number pattern against `n + k`, where only k is known.
  Outcome match_sum(const Pattern& pattern, const Term* sum, Unfold unfold, Substitution& bindings) {
    const Declaration* head = constant_of(sum);
    if (head == nullptr || !sum->is(TermKind::App)) return Outcome::Stuck;
    auto amount = head->name == "Nat.succ"                            ? mpz_class(1)
                  : head->name == "Nat.add" && sum->items.size() == 2 ? number(sum->items[1], unfold)
                                                                      : std::nullopt;
    if (!amount) return Outcome::Stuck;
    mpz_class rest = *amount - mpz_class(pattern.text, 10);
    if (pattern.kind == Pattern::Kind::Number) return rest > 0 ? Outcome::Differs : Outcome::Stuck;
    if (rest < 0) return Outcome::Stuck;
    const Term* left =
        rest == 0 ? sum->items[0]
                  : make_app(sum->head, {sum->items[0], make_literal(TermKind::NatLit, rest.get_str())});
    return match(pattern.parts[0], left, unfold, bindings);
  }

  const Term* choose_alternative(const Term* term, Unfold unfold) {
    for (const Alternative& alternative : *term->alternatives) {
      Substitution bindings;
      Outcome outcome = match_all(alternative.patterns, term->items, unfold, bindings);
      if (outcome == Outcome::Matches) return bindings.apply(alternative.body);
      if (outcome == Outcome::Stuck) break;
    }
    return nullptr;
  }

  int steps_ = 0;
};

// What a type's chain of arrows ends in, without unfolding what cannot be a sort.
const Term* final_result(const Term* type) {
  for (type = whnf(type, Unfold::Instances); type->is(TermKind::Pi);) {
    type = whnf(type->body, Unfold::Instances);
  }
  return type;
}

}  // namespace

const Term* whnf(const Term* term, Unfold unfold) { return Reducer().reduce(term, unfold); }

const Term* unfold_head(const Term* term, Unfold unfold) { return Reducer().unfold_constant(term, unfold); }

const Term* instantiate_pi(const Term* type, std::span<const Term* const> arguments) {
  Substitution substitution;
  for (const Term* argument : arguments) {
    type = resolve(type);
    if (!type->is(TermKind::Pi)) {
      type = whnf(substitution.apply(type));
      substitution = {};
      if (!type->is(TermKind::Pi)) return nullptr;
    }
    substitution.add(type->var, argument);
    type = type->body;
  }
  return substitution.apply(type);
}

const Term* type_of(const Term* term, Prelude& prelude) {
  term = resolve(term);
  switch (term->kind) {
    case TermKind::Type:
    case TermKind::Prop: return type_sort();
    case TermKind::Var: return term->var->type;
    case TermKind::Meta: return term->meta->type;
    case TermKind::Const: return term->declaration->type;
    case TermKind::App: {
      const Term* function = type_of(term->head, prelude);
      return function == nullptr ? nullptr : instantiate_pi(function, term->items);
    }
    case TermKind::Lambda: {
      const Term* result = type_of(term->body, prelude);
      return result == nullptr ? nullptr : make_pi(term->var, result);
    }
    case TermKind::Pi: return is_proposition(term) ? prop_sort() : type_sort();
    case TermKind::Let:
    case TermKind::LetRec: return type_of(term->body, prelude);
    case TermKind::Proj: {
      const Term* structure = type_of(term->head, prelude);
      if (structure == nullptr) return nullptr;
      auto parameters = arguments_of(whnf(structure));
      Terms arguments(parameters.begin(), parameters.end());
      arguments.push_back(term->head);
      return instantiate_pi(term->declaration->fields[term->index].projection->type, arguments);
    }
    case TermKind::NatLit: return prelude.get("Nat")->term;
    case TermKind::StringLit: return prelude.get("String")->term;
    case TermKind::CharLit: return prelude.get("Char")->term;
    case TermKind::ListLit: return make_app(prelude.get("List")->term, {term->head});
    case TermKind::ArrayLit: return make_app(prelude.get("Array")->term, {term->head});
    case TermKind::Match:
    case TermKind::Erased:
    case TermKind::Sorry: return term->head;
  }
  return nullptr;
}

bool is_type_former(const Term* type) {
  type = final_result(type);
  return type->is(TermKind::Type) || type->is(TermKind::Prop);
}

bool is_computed_type(const Term* term) {
  if (term->is(TermKind::Match))
    return whnf(term->head)->is(TermKind::Type) && whnf(term)->is(TermKind::Match);
  const Declaration* head = term->is(TermKind::App) ? constant_of(term) : nullptr;
  if (head == nullptr || head->kind != DeclarationKind::Definition || head->span.file == nullptr ||
      head->span.file->in_prelude() || !final_result(head->type)->is(TermKind::Type))
    return false;
  term = whnf(term);
  head = constant_of(term);
  if (head == nullptr) return head_of(term)->is(TermKind::Match);
  const Term* value = head->kind == DeclarationKind::Definition ? head->value() : nullptr;
  return value != nullptr && resolve(beta(value, arguments_of(term)))->is(TermKind::Match);
}

bool is_proposition(const Term* type) {
  type = whnf(type, Unfold::Nothing);
  while (type->is(TermKind::Pi)) type = whnf(type->body, Unfold::Nothing);
  const Term* head = head_of(type);
  const Term* head_type = nullptr;
  if (head->is(TermKind::Const)) head_type = head->declaration->type;
  if (head->is(TermKind::Var)) head_type = head->var->type;
  if (head->is(TermKind::Meta)) head_type = head->meta->type;
  if (head->is(TermKind::Match)) head_type = head->head;
  if (head->is(TermKind::Proj)) head_type = head->declaration->fields[head->index].projection->type;
  if (head_type == nullptr) return false;
  const Term* sort = final_result(head_type);
  if (sort->is(TermKind::Type) || sort->is(TermKind::Prop)) return sort->is(TermKind::Prop);
  // The sort is an argument, as in `outParam p` or `if c then p else q`.
  sort = instantiate_pi(head_type, arguments_of(type));
  return sort != nullptr && whnf(sort)->is(TermKind::Prop);
}

}  // namespace beans::core
