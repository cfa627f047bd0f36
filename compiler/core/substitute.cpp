// Rewriting the variables, holes and constants in a term.
#include <unordered_map>
#include <unordered_set>

#include "compiler/core/reduce.h"
#include "compiler/support/budget.h"

namespace beans::core {
namespace {

// Maps the items into `mapped`, and tells whether any changed.
template <typename Map>
bool map_items(const Term* term, Terms& mapped, Map map) {
  bool changed = false;
  mapped.reserve(term->items.size());
  for (const Term* item : term->items) {
    mapped.push_back(map(item));
    changed |= mapped.back() != item;
  }
  return changed;
}

// Whether `lambda`, which has taken the place of `function`, may be applied on the spot. Reducing code
// could repeat work, and a hole in the lambda may yet be filled with a term that names its variable.
bool may_reduce(const Term* function, const Term* lambda) {
  const Term* type = function->is(TermKind::Var)    ? function->var->type
                     : function->is(TermKind::Meta) ? function->meta->type
                                                    : nullptr;
  return type != nullptr && is_type_former(type) && !has_holes(lambda);
}

// Maps the parts of a term that binds nothing.
template <typename Map>
const Term* map_parts(const Term* term, Map map) {
  if (term->head == nullptr) return term;
  const Term* head = map(term->head);
  Terms items;
  if (!map_items(term, items, map) && head == term->head) return term;
  switch (term->kind) {
    case TermKind::App:
      if (head->is(TermKind::Lambda) && may_reduce(term->head, head)) return beta(head, items);
      return make_app(head, items, term->span);
    case TermKind::Proj: return make_proj(term->declaration, term->index, head);
    case TermKind::Erased: return make_erased(head);
    case TermKind::Sorry: return make_sorry(head, term->span);
    default: return make_sequence(term->kind, head, items, term->span);
  }
}

const Term* remake_binder(const Term* term, Var* var, const Term* value, const Term* body) {
  if (term->is(TermKind::Pi)) return make_pi(var, body);
  if (term->is(TermKind::Lambda)) return make_lambda(var, body, term->span);
  return make_let(var, value, body, term->span);
}

Vars recursive_vars(const Term* let_rec) {
  Vars vars;
  for (const Term* item : let_rec->items.first(let_rec->items.size() / 2)) vars.push_back(item->var);
  return vars;
}

class MetaFiller {
 public:
  const Term* fill(const Term* term) {
    if (term == nullptr || !term->has_meta) return term;
    if (term->is(TermKind::Meta) && term->meta->value == nullptr) return term;
    if (auto known = filled_.find(term); known != filled_.end()) return known->second;
    const Term* result = rebuild(term);
    filled_.emplace(term, result);
    return result;
  }

 private:
  void fill(Var* var) {
    var->type = fill(var->type);
    var->default_value = fill(var->default_value);
  }

  void fill(Pattern& pattern) {
    pattern.type = fill(pattern.type);
    for (Var* var : pattern.bound) fill(var);
    for (Pattern& part : pattern.parts) fill(part);
  }

  const Term* rebuild(const Term* term) {
    auto map = [this](const Term* part) { return fill(part); };
    switch (term->kind) {
      case TermKind::Meta: return fill(term->meta->value);
      case TermKind::Lambda:
      case TermKind::Pi:
      case TermKind::Let: {
        fill(term->var);
        const Term* value = fill(term->head);
        if (term->var->let_value == term->head) term->var->let_value = value;
        return remake_binder(term, term->var, value, fill(term->body));
      }
      case TermKind::LetRec: {
        Vars vars = recursive_vars(term);
        Terms values;
        for (Var* var : vars) fill(var);
        for (const Term* value : term->items.last(vars.size())) values.push_back(fill(value));
        return make_let_rec(vars, values, fill(term->body), term->span);
      }
      case TermKind::Match: {
        Terms discriminants;
        map_items(term, discriminants, map);
        std::vector<Alternative> alternatives = *term->alternatives;
        for (Alternative& alternative : alternatives) {
          for (Pattern& pattern : alternative.patterns) fill(pattern);
          alternative.body = fill(alternative.body);
        }
        return make_match(discriminants, std::move(alternatives), fill(term->head), term->span);
      }
      default: return map_parts(term, map);
    }
  }

  std::unordered_map<const Term*, const Term*> filled_;
};

class ConstantReplacer {
 public:
  explicit ConstantReplacer(const std::function<const Declaration*(const Declaration*)>& map) : map_(map) {}

  const Term* replace(const Term* term) {
    if (term == nullptr) return term;
    if (auto known = replaced_.find(term); known != replaced_.end()) return known->second;
    const Term* result = rebuild(resolve(term));
    replaced_.emplace(term, result);
    return result;
  }

 private:
  const Term* rebuild(const Term* term) {
    auto map = [this](const Term* part) { return replace(part); };
    Terms items;
    switch (term->kind) {
      case TermKind::Const: return map_(term->declaration)->term;
      case TermKind::Pi:
      case TermKind::Erased: return term;
      case TermKind::Lambda:
      case TermKind::Let: {
        const Term* value = replace(term->head);
        const Term* body = replace(term->body);
        return value == term->head && body == term->body ? term : remake_binder(term, term->var, value, body);
      }
      case TermKind::LetRec:
        map_items(term, items, map);
        items.erase(items.begin(), items.begin() + std::ssize(items) / 2);
        return make_let_rec(recursive_vars(term), items, replace(term->body), term->span);
      case TermKind::Match: {
        map_items(term, items, map);
        std::vector<Alternative> alternatives = *term->alternatives;
        for (Alternative& alternative : alternatives) alternative.body = replace(alternative.body);
        return make_match(items, std::move(alternatives), term->head, term->span);
      }
      default: return map_parts(term, map);
    }
  }

  const std::function<const Declaration*(const Declaration*)>& map_;
  std::unordered_map<const Term*, const Term*> replaced_;
};

class PartFinder {
 public:
  explicit PartFinder(const std::function<bool(const Term*)>& test) : test_(test) {}

  bool find(const Term* term) {
    if (term == nullptr) return false;
    term = resolve(term);
    // Small terms are the rule, and cheaper to walk than to remember.
    const bool remembers = ++visits_ > 200;
    budget::spend(remembers ? budget::kMaking : 1);
    if (remembers && !seen_.insert(term).second) return false;
    if (test_(term)) return true;
    bool binds = term->is(TermKind::Lambda) || term->is(TermKind::Pi) || term->is(TermKind::Let);
    if (binds && find(term->var->type)) return true;
    if (binds && term->var->default_value != nullptr && find(term->var->default_value)) return true;
    for (const Term* item : term->items) {
      if (find(item)) return true;
    }
    if (term->is(TermKind::Match)) {
      for (const Alternative& alternative : *term->alternatives) {
        if (find(alternative.body)) return true;
      }
    }
    return find(term->head) || find(term->body);
  }

 private:
  const std::function<bool(const Term*)>& test_;
  std::unordered_set<const Term*> seen_;
  size_t visits_ = 0;
};

}  // namespace

void Substitution::add(const Var* var, const Term* value) {
  entries_.emplace_back(var, value);
  domain_mask_ |= mask_of(var);
  // A filled hole hides its variables from the mask.
  value_mask_ |= value->has_meta ? ~uint64_t{0} : value->var_mask;
}

const Term* Substitution::apply(const Term* term) {
  if (term == nullptr || entries_.empty()) return term;
  if (!term->has_meta && (term->var_mask & domain_mask_) == 0) return term;
  budget::spend(2);
  size_t outer = entries_.size();
  const Term* result = rebuild(term);
  entries_.resize(outer);
  return result;
}

// A binder keeps its variable if it can, since holes in its body may still come to mention it.
Var* Substitution::bind(Var* var, const Term* let_value) {
  const Term* type = apply(var->type);
  const Term* default_value = apply(var->default_value);
  bool keeps = type == var->type && default_value == var->default_value;
  if (keeps && (value_mask_ & mask_of(var)) != 0) {
    for (const auto& [replaced, value] : entries_)
      keeps = keeps && (replaced == var || !mentions(value, var));
  }
  Var* bound = var;
  if (!keeps) {
    bound = make_var(var->name, type, var->style);
    bound->default_value = default_value;
    bound->let_value = let_value;
    bound->borrowed = var->borrowed;
    bound->never_extract = var->never_extract;
  }
  if (!keeps || (domain_mask_ & mask_of(var)) != 0) add(var, bound->term);
  return bound;
}

void Substitution::bind(Pattern& pattern) {
  pattern.type = apply(pattern.type);
  for (Var*& var : pattern.bound) var = bind(var);
  for (Pattern& part : pattern.parts) bind(part);
}

const Term* Substitution::rebuild(const Term* term) {
  auto map = [this](const Term* part) { return apply(part); };
  switch (term->kind) {
    case TermKind::Var:
      for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
        if (entry->first == term->var) return entry->second;
      }
      return term;
    case TermKind::Meta: {
      const Term* value = apply(term->meta->value);
      return value == term->meta->value ? term : value;
    }
    case TermKind::Lambda:
    case TermKind::Pi:
    case TermKind::Let: {
      const Term* value = apply(term->head);
      Var* var = bind(term->var, term->var->let_value == nullptr ? nullptr : value);
      const Term* body = apply(term->body);
      if (var == term->var && value == term->head && body == term->body) return term;
      return remake_binder(term, var, value, body);
    }
    case TermKind::LetRec: {
      Vars vars = recursive_vars(term);
      Terms values;
      for (Var*& var : vars) var = bind(var);
      for (const Term* value : term->items.last(vars.size())) values.push_back(apply(value));
      return make_let_rec(vars, values, apply(term->body), term->span);
    }
    case TermKind::Match: {
      Terms discriminants;
      map_items(term, discriminants, map);
      std::vector<Alternative> alternatives = *term->alternatives;
      size_t outer = entries_.size();
      for (Alternative& alternative : alternatives) {
        for (Pattern& pattern : alternative.patterns) bind(pattern);
        alternative.body = apply(alternative.body);
        entries_.resize(outer);
      }
      return make_match(discriminants, std::move(alternatives), apply(term->head), term->span);
    }
    default: return map_parts(term, map);
  }
}

const Term* substitute(const Term* term, const Var* var, const Term* value) {
  if (!term->has_meta && (term->var_mask & mask_of(var)) == 0) return term;
  Substitution substitution;
  substitution.add(var, value);
  return substitution.apply(term);
}

const Term* beta(const Term* head, std::span<const Term* const> arguments) {
  if (arguments.empty() || !resolve(head)->is(TermKind::Lambda)) return make_app(resolve(head), arguments);
  Substitution substitution;
  size_t taken = 0;
  for (head = resolve(head); taken < arguments.size() && head->is(TermKind::Lambda);) {
    substitution.add(head->var, arguments[taken++]);
    head = resolve(head->body);
  }
  return beta(substitution.apply(head), arguments.subspan(taken));
}

const Term* fill_metas(const Term* term) { return term->has_meta ? MetaFiller().fill(term) : term; }

const Term* replace_constants(const Term* term,
                              const std::function<const Declaration*(const Declaration*)>& map) {
  return ConstantReplacer(map).replace(term);
}

bool any_part(const Term* term, const std::function<bool(const Term*)>& test) {
  return PartFinder(test).find(term);
}

bool has_holes(const Term* term) {
  return term->has_meta && any_part(term, [](const Term* part) { return part->is(TermKind::Meta); });
}

bool mentions(const Term* term, const Var* var) {
  if (!term->has_meta && (term->var_mask & mask_of(var)) == 0) return false;
  return any_part(term, [var](const Term* part) { return part == var->term; });
}

}  // namespace beans::core
