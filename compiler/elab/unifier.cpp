#include "compiler/elab/unifier.h"

#include <algorithm>
#include <optional>

#include "compiler/support/budget.h"

namespace beans::elab {

using namespace core;

namespace {

// Steps for one whole comparison, and for one pair of values inside a type.
constexpr int kFuel = 100'000;
constexpr int kValueFuel = 150;
constexpr int kLongestSynonymChain = 16;

bool is_hole(const Term* term) { return term->is(TermKind::Meta) && term->meta->value == nullptr; }

std::optional<uint64_t> small_number(const Term* term) {
  term = whnf(term, Unfold::Instances);
  if (!term->is(TermKind::NatLit) || term->text->size() > 18) return std::nullopt;
  return std::stoull(*term->text);
}

// A Nat as `base + amount`; a literal has no base.
struct Offset {
  const Term* base;
  uint64_t amount;
};

Offset as_offset(const Term* term) {
  if (auto number = small_number(term)) return {nullptr, *number};
  const Term* reduced = whnf(term, Unfold::Instances);
  const Declaration* function = constant_of(reduced);
  auto arguments = arguments_of(reduced);
  std::optional<uint64_t> amount;
  if (function != nullptr && function->name == "Nat.succ" && arguments.size() == 1) amount = 1;
  if (function != nullptr && function->name == "Nat.add" && arguments.size() == 2)
    amount = small_number(arguments[1]);
  if (!amount) return {term, 0};
  Offset inner = as_offset(arguments[0]);
  return {inner.base, inner.amount + *amount};
}

bool may_be_offset(const Term* term) {
  const Declaration* function = constant_of(term);
  return function != nullptr &&
         (function->name == "HAdd.hAdd" || function->name == "Nat.add" || function->name == "Nat.succ");
}

// `sum`, which is an offset, with `amount` in place of its own.
const Term* with_amount(const Term* sum, const Offset& offset, uint64_t amount) {
  const Term* literal = make_literal(TermKind::NatLit, std::to_string(amount));
  if (offset.base == nullptr) return literal;
  if (amount == 0) return offset.base;
  const Term* reduced = whnf(sum, Unfold::Instances);
  return reduced->items.size() == 2 ? make_app(reduced->head, {offset.base, literal}) : nullptr;
}

const Term* eta_reduce(Var* var, const Term* body) {
  auto arguments = arguments_of(body);
  if (!arguments.empty() && resolve(arguments.back()) == var->term) {
    const Term* function = without_last_argument(body);
    if (!mentions(function, var)) return function;
  }
  return make_lambda(var, body);
}

// Whether the hole is applied to distinct variables that were bound after it was made.
bool is_pattern(const Term* flexible) {
  Terms seen;
  for (const Term* argument : flexible->items) {
    argument = resolve(argument);
    if (!argument->is(TermKind::Var) || argument->var->id < flexible->head->meta->id) return false;
    if (std::find(seen.begin(), seen.end(), argument) != seen.end()) return false;
    seen.push_back(argument);
  }
  return true;
}

}  // namespace

bool is_unknown(const Term* term) { return term->has_meta && is_hole(head_of(whnf(term, Unfold::Nothing))); }

bool awaits_computed_type(const Term* term) {
  return term->has_meta && any_part(term, [](const Term* part) {
           return part->has_meta && is_computed_type(part) && has_holes(part);
         });
}

void collect_holes(const Term* term, std::vector<const Meta*>& holes) {
  if (term == nullptr || !term->has_meta) return;
  any_part(term, [&](const Term* part) {
    if (is_hole(part)) holes.push_back(part->meta);
    return false;
  });
}

void Unifier::assign(Meta* meta, const Term* value) {
  meta->value = value;
  trail_.push_back(meta);
}

void Unifier::undo(size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) trail_.back()->value = nullptr;
  reported_ = std::min(reported_, mark);
}

std::span<Meta* const> Unifier::take_newly_filled() {
  return std::span(trail_).subspan(std::exchange(reported_, trail_.size()));
}

bool Unifier::unify(const Term* a, const Term* b) {
  fuel_ = kFuel;
  return attempt(a, b);
}

bool Unifier::can_unify(const Term* a, const Term* b) {
  size_t start = mark();
  bool result = unify(a, b);
  undo(start);
  return result;
}

bool Unifier::attempt(const Term* a, const Term* b) {
  size_t start = mark();
  if (equal(a, b)) return true;
  undo(start);
  return false;
}

bool Unifier::is_assignable(const Term* term) const {
  const Term* head = head_of(term);
  return is_hole(head) && !head->meta->reserved && head->meta->id >= mode.first_assignable;
}

bool Unifier::equal(const Term* a, const Term* b) {
  budget::spend();
  a = resolve(a);
  b = resolve(b);
  if (a == b) return true;
  if (--fuel_ < 0) return false;
  // A bare hole takes the other side as it stands, since that may be code that will run.
  if (!is_hole(b) || !is_assignable(b)) a = whnf(a, Unfold::Nothing);
  if (!is_hole(a) || !is_assignable(a)) b = whnf(b, Unfold::Nothing);
  if (a == b) return true;
  if (is_assignable(a) && is_assignable(b)) {
    bool a_first = arguments_of(a).size() != arguments_of(b).size()
                       ? arguments_of(a).size() < arguments_of(b).size()
                       : head_of(a)->meta->id > head_of(b)->meta->id;
    if (!a_first) std::swap(a, b);
  }
  if (is_assignable(a)) return equal_flexible(a, b);
  if (is_assignable(b)) return equal_flexible(b, a);
  if (a->is(TermKind::Erased) || b->is(TermKind::Erased)) return true;
  if (a->is(TermKind::Sorry) || b->is(TermKind::Sorry)) return true;
  if (a->is(TermKind::Lambda) || b->is(TermKind::Lambda) || (a->is(TermKind::Pi) && b->is(TermKind::Pi))) {
    return equal_binders(a, b);
  }
  size_t start = mark();
  if (equal_rigid(a, b)) return true;
  undo(start);
  if (is_hole(head_of(a)) || is_hole(head_of(b))) {
    stuck = true;
    return false;
  }
  if ((may_be_offset(a) || may_be_offset(b)) && equal_offsets(a, b)) return true;
  return equal_unfolded(a, b);
}

bool Unifier::assign_checked(Meta* meta, const Term* value) {
  auto is_itself = [meta](const Term* part) { return part->is(TermKind::Meta) && part->meta == meta; };
  if (value->has_meta && any_part(value, is_itself)) {
    // `?a =?= Id ?a` holds, although the hole occurs.
    const Term* reduced = whnf(value, mode.unfold);
    if (is_itself(reduced)) return true;
    if (any_part(reduced, is_itself)) return false;
    value = reduced;
  }
  assign(meta, value);
  return true;
}

bool Unifier::equal_flexible(const Term* flexible, const Term* other) {
  if (flexible->is(TermKind::Meta)) return assign_checked(flexible->meta, other);
  if (flexible->head == head_of(other)) return equal_arguments(flexible, other);
  if (is_pattern(flexible)) {
    for (auto argument = flexible->items.rbegin(); argument != flexible->items.rend(); ++argument) {
      other = eta_reduce(resolve(*argument)->var, other);
    }
    return assign_checked(flexible->head->meta, other);
  }
  // Otherwise the arguments are matched from the right, as in `?m ?a =?= StateT Nat IO Unit`.
  for (; other != nullptr && --fuel_ > 0; other = unfold(other)) {
    other = whnf(other, Unfold::Nothing);
    if (is_hole(head_of(other)) && !is_assignable(other)) stuck = true;
    if (!other->is(TermKind::App)) continue;
    size_t start = mark();
    if (equal(flexible->items.back(), other->items.back()) &&
        equal(without_last_argument(flexible), without_last_argument(other))) {
      return true;
    }
    undo(start);
  }
  return false;
}

bool Unifier::equal_binders(const Term* a, const Term* b) {
  if (b->is(TermKind::Lambda) && !a->is(TermKind::Lambda)) std::swap(a, b);
  if (a->kind == b->kind && !equal(a->var->type, b->var->type)) return false;
  const Term* var = make_var(a->var->name, a->var->type)->term;
  const Term* other = a->kind == b->kind ? substitute(b->body, b->var, var) : make_app(b, {var});
  return equal(substitute(a->body, a->var, var), other);
}

bool Unifier::equal_rigid(const Term* a, const Term* b) {
  if (b->is(TermKind::ListLit) && a->is(TermKind::App)) std::swap(a, b);
  if (const Declaration* head = constant_of(b);
      a->is(TermKind::ListLit) && head != nullptr && head->name == "List.cons") {
    if (a->items.empty() || b->items.size() != 3) return false;
    const Term* rest = without_first_item(a);
    return equal(a->items[0], b->items[1]) && equal(rest, b->items[2]);
  }
  if (a->kind != b->kind) return false;
  switch (a->kind) {
    case TermKind::NatLit:
    case TermKind::StringLit: return *a->text == *b->text;
    case TermKind::CharLit: return a->index == b->index;
    case TermKind::Proj: return a->index == b->index && equal(a->head, b->head);
    case TermKind::App: {
      bool same_head = a->head == b->head || (a->head->is(TermKind::Proj) && equal(a->head, b->head));
      return same_head && equal_arguments(a, b);
    }
    case TermKind::ListLit:
    case TermKind::ArrayLit:
      return std::equal(a->items.begin(), a->items.end(), b->items.begin(), b->items.end(),
                        [this](const Term* x, const Term* y) { return equal(x, y); });
    case TermKind::Match:
      // Copies of one match, as substitution makes them.
      return a->span.file == b->span.file && a->span.begin == b->span.begin &&
             a->items.size() == b->items.size() &&
             std::equal(a->items.begin(), a->items.end(), b->items.begin(),
                        [this](const Term* x, const Term* y) { return equal(x, y); });
    default: return false;
  }
}

bool Unifier::equal_arguments(const Term* a, const Term* b) {
  if (a->items.size() != arguments_of(b).size()) return false;
  const Term* kind = a->head->is(TermKind::Const) ? a->head->declaration->type
                     : a->head->is(TermKind::Var) ? a->head->var->type
                                                  : nullptr;
  bool trusts = mode.unfold == Unfold::Everything && kind != nullptr && is_type_former(kind);
  const Term* binder = trusts ? kind : nullptr;
  for (size_t i = 0; i < a->items.size(); ++i) {
    bool is_value = false;
    if (binder != nullptr && (binder = resolve(binder))->is(TermKind::Pi)) {
      const Term* sort = whnf(binder->var->type, Unfold::Instances);
      while (sort->is(TermKind::Pi)) sort = whnf(sort->body, Unfold::Instances);
      is_value = !sort->is(TermKind::Type);
      binder = binder->body;
    }
    if (!(is_value ? equal_on_trust(a->items[i], b->items[i]) : equal(a->items[i], b->items[i])))
      return false;
  }
  return true;
}

bool Unifier::equal_on_trust(const Term* a, const Term* b) {
  int outer_fuel = std::exchange(fuel_, std::min(fuel_, kValueFuel));
  bool shown = attempt(a, b);
  fuel_ = outer_fuel - 1;
  if (shown) return true;
  auto left = small_number(a);
  auto right = small_number(b);
  return !left || !right || *left == *right;
}

bool Unifier::equal_offsets(const Term* a, const Term* b) {
  Offset left = as_offset(a);
  Offset right = as_offset(b);
  uint64_t common = std::min(left.amount, right.amount);
  if (common == 0) return false;
  const Term* left_rest = with_amount(a, left, left.amount - common);
  const Term* right_rest = with_amount(b, right, right.amount - common);
  return left_rest != nullptr && right_rest != nullptr && attempt(left_rest, right_rest);
}

const Term* Unifier::unfold(const Term* term) {
  const Term* head = head_of(term);
  if (head->is(TermKind::Const)) return unfold_head(term, mode.unfold);
  if (head->is(TermKind::Var)) {
    return head->var->let_value == nullptr ? nullptr : beta(head->var->let_value, arguments_of(term));
  }
  if (!head->is(TermKind::Proj) && !head->is(TermKind::Match)) return nullptr;
  const Term* reduced = whnf(term, mode.unfold);
  return reduced == term ? nullptr : reduced;
}

bool Unifier::unfolds_to(const Term* term, const Declaration* head) {
  for (int steps = 0; head != nullptr && term != nullptr && steps < kLongestSynonymChain; ++steps) {
    term = whnf(term, Unfold::Nothing);
    if (constant_of(term) == head) return true;
    term = unfold(term);
  }
  return false;
}

// Unfolds as little as makes the heads meet, so that holes are filled with the names the user wrote.
bool Unifier::equal_unfolded(const Term* a, const Term* b) {
  const Declaration* left_head = constant_of(a);
  const Declaration* right_head = constant_of(b);
  const Term* left = unfold(a);
  const Term* right = unfold(b);
  if (left == nullptr && right == nullptr) return false;
  if (right == nullptr) return equal(left, b);
  if (left == nullptr) return equal(a, right);
  if (left_head == right_head) return equal(left, right);
  if (left_head == nullptr || unfolds_to(left, right_head)) return equal(left, b);
  if (right_head == nullptr || unfolds_to(right, left_head)) return equal(a, right);
  const Attributes& left_kind = left_head->attributes;
  const Attributes& right_kind = right_head->attributes;
  if (left_kind.irreducible && right_kind.irreducible) return false;
  if (left_kind.reducible || right_kind.irreducible) return equal(left, b);
  if (right_kind.reducible || left_kind.irreducible) return equal(a, right);
  return equal(left, right);
}

}  // namespace beans::elab
