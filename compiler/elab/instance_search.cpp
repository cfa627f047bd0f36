#include "compiler/elab/instance_search.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/names.h"
#include "compiler/support/budget.h"

namespace beans::elab {

using namespace core;

namespace {

constexpr int kDepthLimit = 128;
constexpr int kStepLimit = 20'000;

bool is_marked(const Term* type, std::string_view marker) {
  const Declaration* head = constant_of(resolve(type));
  return head != nullptr && head->name == marker;
}

bool keys_fit(const std::vector<TypeKey>& a, const std::vector<TypeKey>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](TypeKey x, TypeKey y) { return x == nullptr || y == nullptr || x == y; });
}

// A decision holds parts of its proposition. Taking those out of a lambda renames its variable, which
// must wait until no hole can come to mention it.
bool decides_unfinished_predicate(const Term* goal) {
  const Declaration* type_class = goal->has_meta ? class_of(goal) : nullptr;
  return type_class != nullptr && type_class->name == "Decidable" && any_part(goal, [](const Term* part) {
           return (part->is(TermKind::Lambda) || part->is(TermKind::Pi)) && has_holes(part->body);
         });
}

// Equal up to which holes are open: a goal that recurs so inside itself would loop.
bool is_variant(const Term* a, const Term* b) {
  budget::spend();
  a = resolve(a);
  b = resolve(b);
  if (a == b || (a->is(TermKind::Meta) && b->is(TermKind::Meta))) return true;
  return a->is(TermKind::App) && b->is(TermKind::App) && is_variant(a->head, b->head) &&
         std::equal(a->items.begin(), a->items.end(), b->items.begin(), b->items.end(), is_variant);
}

}  // namespace

bool is_out_parameter(const Term* parameter_type) { return is_marked(parameter_type, "outParam"); }

bool is_visible(const Environment& environment, const Instance& instance, const Scope& scope) {
  if (instance.expired ||
      (!instance.in_prelude && !environment.sees(scope, instance.file, instance.is_private)))
    return false;
  return instance.scoped_to.empty() || is_namespace_active(scope, instance.scoped_to);
}

Instantiation instantiate(const Term* instance, const Term* type) {
  Terms arguments;
  Terms subgoals;
  for (type = unfold_abbreviations(type); type->is(TermKind::Pi); type = unfold_abbreviations(type)) {
    Substitution holes;
    for (; type->is(TermKind::Pi); type = resolve(type->body)) {
      const Term* parameter = holes.apply(type->var->type);
      arguments.push_back(is_proposition(parameter) ? make_erased(parameter) : make_meta(parameter));
      if (type->var->style == BinderStyle::Instance && arguments.back()->is(TermKind::Meta)) {
        subgoals.push_back(arguments.back());
      }
      holes.add(type->var, arguments.back());
    }
    type = holes.apply(type);
  }
  return {make_app(instance, arguments), type, subgoals};
}

InstanceSearch::InstanceSearch(Environment& environment, Unifier& unifier, const Context& context, Span span)
    : environment_(environment),
      unifier_(unifier),
      context_(context),
      span_(span),
      first_own_hole_(next_id()) {}

SearchResult InstanceSearch::find(const Term* goal) {
  if (decides_unfinished_predicate(goal)) return {Search::Stuck};
  goal = unfold_abbreviations(goal);
  if (is_unknown(goal)) return {Search::Stuck};
  const Declaration* type_class = constant_of(goal);
  const Term* open_goal = goal;
  if (type_class != nullptr && goal->is(TermKind::App)) {
    // What the caller expects of an output parameter must not steer the search.
    Terms arguments(goal->items.begin(), goal->items.end());
    const Term* binder = type_class->type;
    for (const Term*& argument : arguments) {
      binder = whnf(binder);
      if (is_out_parameter(binder->var->type)) argument = make_meta(binder->var->type);
      binder = binder->body;
    }
    open_goal = make_app(goal->head, arguments);
  }
  size_t start = unifier_.mark();
  const Term* found = nullptr;
  enumerate(open_goal, [&](const Term* instance) {
    found = instance;
    return true;
  });
  if (found != nullptr && unifier_.unify(open_goal, goal)) return {Search::Found, found};
  unifier_.undo(start);
  return {is_stuck_ || awaits_computed_type(goal) ? Search::Stuck : Search::Failed};
}

bool InstanceSearch::enumerate(const Term* goal, const Accept& accept) {
  return solve(goal, context_.instances, nullptr, accept);
}

bool InstanceSearch::has_own_holes(const Term* term) const {
  return term->has_meta && any_part(term, [this](const Term* part) {
           return part->is(TermKind::Meta) && part->meta->id >= first_own_hole_;
         });
}

bool InstanceSearch::unify_exactly(const Term* a, const Term* b) {
  Restore mode(unifier_.mode, {Unfold::Instances, first_own_hole_});
  unifier_.stuck = false;
  if (unifier_.unify(a, b)) return true;
  is_stuck_ |= unifier_.stuck;
  return false;
}

bool InstanceSearch::solve(const Term* goal, const Local* locals, const Ancestor* ancestors,
                           const Accept& accept) {
  if (is_proposition(goal)) return accept(make_erased(goal));
  goal = unfold_abbreviations(goal);
  if (goal->is(TermKind::Pi)) {
    Var* var = make_var(goal->var->name, goal->var->type, goal->var->style);
    Local local{var, locals};
    return solve(substitute(goal->body, goal->var, var->term),
                 class_of(var->type) != nullptr ? &local : locals, ancestors,
                 [&](const Term* body) { return accept(make_lambda(var, fill_metas(body))); });
  }
  if (has_own_holes(goal)) return try_candidates(goal, locals, ancestors, accept);
  // Nothing that follows can depend on which instance a closed goal gets, so there is no way back.
  const Term* first = nullptr;
  size_t start = unifier_.mark();
  try_candidates(goal, locals, ancestors, [&](const Term* instance) {
    first = instance;
    return true;
  });
  if (first != nullptr && accept(first)) return true;
  unifier_.undo(start);
  return false;
}

bool InstanceSearch::try_candidates(const Term* goal, const Local* locals, const Ancestor* ancestors,
                                    const Accept& accept) {
  const Declaration* type_class = class_of(goal);
  if (type_class == nullptr) return false;
  for (const Ancestor* ancestor = ancestors; ancestor != nullptr; ancestor = ancestor->outer) {
    if (is_variant(goal, ancestor->goal)) return false;
  }
  Ancestor self{goal, ancestors, ancestors == nullptr ? 1 : ancestors->depth + 1};
  if (self.depth > kDepthLimit || ++steps_ > kStepLimit) {
    while (ancestors != nullptr && ancestors->outer != nullptr) ancestors = ancestors->outer;
    throw CompileError(span_, "instance search passed its limit (128 deep, 20000 goals) for\n  " +
                                  to_string(ancestors == nullptr ? goal : ancestors->goal));
  }
  for (const Local* local = locals; local != nullptr && !is_stuck_; local = local->outer) {
    const Var* var = local->var;
    if (class_of(var->type) == type_class && try_instance(var->term, var->type, self, locals, accept))
      return true;
  }
  std::vector<TypeKey> keys = keys_of(goal);
  for (const Instance* instance : environment_.instances.of(type_class, keys.empty() ? nullptr : keys[0])) {
    if (is_stuck_) break;
    if (!keys_fit(keys, instance->keys) || !is_visible(environment_, *instance, *context_.scope)) continue;
    if (instance->erased && !context_.scope->in_prelude()) continue;
    if (admits && !admits(*instance)) continue;
    if (try_instance(instance->declaration->term, instance->declaration->type, self, locals, accept))
      return true;
  }
  return false;
}

bool InstanceSearch::try_instance(const Term* instance, const Term* type, const Ancestor& self,
                                  const Local* locals, const Accept& accept) {
  size_t start = unifier_.mark();
  Instantiation use = instantiate(instance, type);
  if (unify_exactly(use.type, self.goal) &&
      solve_all(use.subgoals, locals, &self, [&] { return accept(use.term); })) {
    return true;
  }
  unifier_.undo(start);
  return false;
}

// Whether all of the goal's inputs are known.
bool InstanceSearch::is_ready(const Term* goal) const {
  goal = unfold_abbreviations(goal);
  if (constant_of(goal) == nullptr) return !has_own_holes(goal);
  const Term* binder = constant_of(goal)->type;
  for (const Term* argument : arguments_of(goal)) {
    binder = whnf(binder);
    const Term* type = binder->var->type;
    if (!is_out_parameter(type) && !is_marked(type, "semiOutParam") && has_own_holes(argument)) return false;
    binder = binder->body;
  }
  return true;
}

bool InstanceSearch::solve_all(Terms subgoals, const Local* locals, const Ancestor* ancestors,
                               const std::function<bool()>& accept) {
  std::erase_if(subgoals, [](const Term* hole) { return hole->meta->value != nullptr; });
  if (subgoals.empty()) return accept();
  auto next = std::find_if(subgoals.begin(), subgoals.end(),
                           [this](const Term* hole) { return is_ready(hole->meta->type); });
  if (next == subgoals.end()) next = subgoals.begin();
  Meta* hole = (*next)->meta;
  subgoals.erase(next);
  return solve(hole->type, locals, ancestors, [&](const Term* instance) {
    size_t start = unifier_.mark();
    if (hole->value == nullptr) unifier_.assign(hole, instance);
    if (solve_all(subgoals, locals, ancestors, accept)) return true;
    unifier_.undo(start);
    return false;
  });
}

}  // namespace beans::elab
