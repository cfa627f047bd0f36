#include "compiler/elab/refinement.h"

#include <algorithm>

namespace beans::elab {

using namespace core;

namespace {

// Whether knowing the value of `var` says more about `type` than trust does.
bool depends_on(const Term* type, const Var* var) {
  if (!mentions(type, var)) return false;
  return is_type_former(var->type) || any_part(type, [var](const Term* part) {
           const Declaration* head = constant_of(part);
           const Var* family = head_of(part)->is(TermKind::Var) ? head_of(part)->var : nullptr;
           bool is_family = head != nullptr
                                ? constant_of(whnf(part, Unfold::Nothing)) == head && head->index_count > 0
                                : family != nullptr && family != var && is_type_former(family->type);
           return (is_family || is_computed_type(part)) && mentions(part, var);
         });
}

// The `n` of `n + 1`, or null.
const Term* predecessor_of(const Term* number) {
  if (number->is(TermKind::NatLit) && *number->text != "0" && number->text->size() < 18)
    return make_literal(TermKind::NatLit, std::to_string(std::stoull(*number->text) - 1));
  const Declaration* head = constant_of(number);
  if (head == nullptr || !number->is(TermKind::App)) return nullptr;
  if (head->name == "Nat.succ") return number->items[0];
  const Term* rest =
      head->name == "Nat.add" && number->items.size() == 2 ? predecessor_of(whnf(number->items[1])) : nullptr;
  if (rest == nullptr) return nullptr;
  return rest->is(TermKind::NatLit) && *rest->text == "0" ? number->items[0]
                                                          : make_app(number->head, {number->items[0], rest});
}

}  // namespace

void Refinement::equate(const Term* actual, const Term* own, const Vars& fields) {
  is_dependent = true;
  for (const auto& [var, value] : equations_) actual = substitute(actual, var, value);
  const Term* left = whnf(actual);
  const Term* right = whnf(own);
  if (left == right) return;
  if (right->is(TermKind::Var) && std::find(fields.begin(), fields.end(), right->var) != fields.end()) {
    if (!mentions(actual, right->var)) right->var->let_value = actual;
  } else if (left->is(TermKind::Var)) {
    if (!mentions(own, left->var)) equations_.emplace_back(left->var, own);
  } else if (right->is(TermKind::Var)) {
    if (!mentions(actual, right->var)) equations_.emplace_back(right->var, actual);
  } else if (predecessor_of(left) != nullptr && predecessor_of(right) != nullptr) {
    equate(predecessor_of(left), predecessor_of(right), fields);
  } else if (left->is(TermKind::Pi) && right->is(TermKind::Pi)) {
    equate(left->var->type, right->var->type, fields);
    equate(left->body, right->body, fields);
  } else if (const Declaration* head = constant_of(right); head != nullptr && right->is(TermKind::App)) {
    if (left->is(TermKind::ListLit) && !left->items.empty() && head->name == "List.cons") {
      equate(left->items[0], right->items[1], fields);
      return equate(without_first_item(left), right->items[2], fields);
    }
    bool is_injective = head->kind == DeclarationKind::Constructor || is_type_former(head->type);
    if (!is_injective || constant_of(left) != head || arguments_of(left).size() != right->items.size())
      return;
    for (size_t i = 0; i < right->items.size(); ++i) equate(left->items[i], right->items[i], fields);
  }
}

void Refinement::learn(const Term* subject, Pattern& pattern, const Terms& types) {
  subject = resolve(subject);
  if (!subject->is(TermKind::Var) || pattern.kind == Pattern::Kind::Any) return;
  Var* var = subject->var;
  auto depends = [var](const Term* type) { return !is_proposition(type) && depends_on(type, var); };
  bool matters = std::any_of(types.begin(), types.end(), depends);
  // Only a later variable can depend on it.
  for (const Local* local = elaborator_.context.locals; !matters && local != nullptr && local->var != var;
       local = local->outer)
    matters = mentions(local->var->type, var) && depends(local->var->type);
  if (const Term* value = matters ? term_of(pattern) : nullptr) equations_.emplace_back(var, value);
}

// Null for a pattern that types do not compute with.
const Term* Refinement::term_of(Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::Any) {
    if (is_proposition(pattern.type)) return make_erased(pattern.type);
    if (pattern.bound.empty()) pattern.bound.push_back(make_var("_", pattern.type));
    return pattern.bound[0]->term;
  }
  Terms parts;
  for (Pattern& part : pattern.parts) {
    if (parts.emplace_back(term_of(part)) == nullptr) return nullptr;
  }
  if (pattern.kind == Pattern::Kind::Constructor) {
    auto parameters = arguments_of(whnf(pattern.type)).first(pattern.constructor->owner->parameter_count);
    return make_app(make_app(pattern.constructor->term, parameters), parts);
  }
  if (!elaborator_.is_named(pattern.type, "Nat")) return nullptr;
  const Term* number = make_literal(TermKind::NatLit, pattern.text);
  return parts.empty() ? number : elaborator_.apply("Nat.add", {parts[0], number});
}

const Term* Refinement::refine(const Term* type) {
  for (const auto& [var, value] : equations_) {
    if (!depends_on(type, var)) continue;
    type = substitute(type, var, value);
    is_dependent = true;
  }
  return type;
}

void Refinement::rebind_locals() {
  if (equations_.empty()) return;
  Vars visible;
  for (const Local* local = elaborator_.context.locals; local != nullptr; local = local->outer) {
    if (local->var->name == "_" || elaborator_.find_local(local->var->name) == local->var)
      visible.push_back(local->var);
  }
  std::reverse(visible.begin(), visible.end());
  for (Var* old : visible) {
    if (is_proposition(old->type)) continue;
    const Term* type = refine(old->type);
    auto equation = std::find_if(equations_.begin(), equations_.end(),
                                 [old](const auto& entry) { return entry.first == old; });
    if (type == old->type && equation == equations_.end()) continue;
    Var* var = make_var(old->name, type, old->style);
    if (equation != equations_.end()) var->let_value = equation->second;
    elaborator_.bind(var);
    rebound_.emplace_back(var, is_type_former(type) && var->let_value != nullptr ? var->let_value
                               : type == old->type
                                   ? old->term
                                   : elaborator_.apply("Beans.retype", {old->type, type, old->term}));
  }
}

const Term* Refinement::close(const Term* body, const Term* type, Span span) {
  if (const Term* refined = refine(type); refined != type)
    body = elaborator_.apply("Beans.retype", {refined, type, body}, span);
  for (auto entry = rebound_.rbegin(); entry != rebound_.rend(); ++entry)
    body = make_let(entry->first, entry->second, body);
  return body;
}

}  // namespace beans::elab
