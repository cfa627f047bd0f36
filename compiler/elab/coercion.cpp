#include "compiler/elab/coercion.h"

#include "compiler/core/print.h"

namespace beans::elab {

using namespace core;

namespace {

constexpr int kLongestChain = 6;

CompileError mismatch(const Term* found, const Term* expected, Span span) {
  return {span, "type mismatch\n  expected: " + to_string(expected) + "\n  found:    " + to_string(found)};
}

// `m α` as m and α.
std::optional<std::pair<const Term*, const Term*>> split_action(const Term* type) {
  type = unfold_abbreviations(type);
  if (!type->is(TermKind::App)) return std::nullopt;
  return std::pair(without_last_argument(type), type->items.back());
}

// The field of a one-field class such as Coe.
const Term* method_of(const Term* goal, const Term* instance) {
  return make_proj(constant_of(goal), 0, instance);
}

// Searches for CoeHead? CoeOut* Coe* CoeTail?, from both ends.
class Chain {
 public:
  Chain(Elaborator& elaborator, Span span, bool guesses)
      : elaborator_(elaborator),
        search_(elaborator.start_search(span)),
        span_(span),
        guesses_(guesses),
        first_own_hole_(next_id()) {}

  SearchResult find(Typed value, const Term* target) {
    const Term* result = nullptr;
    Done done = [&](const Term* converted) {
      result = converted;
      return true;
    };
    bool found = by_value(value, target, done) || into("CoeTail", value, target, 0, done) ||
                 from_target(value, target, 0, done);
    if (found) return {Search::Found, result};
    return {is_stuck_ || search_.is_stuck() ? Search::Stuck : Search::Failed};
  }

 private:
  using Done = std::function<bool(const Term*)>;

  bool by_value(Typed value, const Term* target, const Done& done) {
    const Term* goal = elaborator_.apply("CoeDep", {value.type, value.term, target});
    return search_.enumerate(goal, [&](const Term* instance) { return done(method_of(goal, instance)); });
  }

  // The last step is an instance of `type_class`.
  bool into(std::string_view type_class, Typed value, const Term* target, int length, const Done& done) {
    const Term* before = Elaborator::fresh_type();
    const Term* goal = elaborator_.apply(type_class, {before, target});
    return search_.enumerate(goal, [&](const Term* instance) {
      return from_target(value, before, length + 1, [&](const Term* converted) {
        return done(make_app(method_of(goal, instance), {converted}, span_));
      });
    });
  }

  // The first step is an instance of `type_class`.
  bool out_of(std::string_view type_class, Typed value, const Term* target, int length, const Done& done) {
    const Term* after = Elaborator::fresh_type();
    const Term* goal = elaborator_.apply(type_class, {value.type, after});
    return search_.enumerate(goal, [&](const Term* instance) {
      return from_source({make_app(method_of(goal, instance), {value.term}, span_), after}, target,
                         length + 1, done);
    });
  }

  bool from_target(Typed value, const Term* target, int length, const Done& done) {
    if (length > kLongestChain) return false;
    return from_source(value, target, length, done) || out_of("CoeHead", value, target, length, done) ||
           by_decision(value, target, done) || into("Coe", value, target, length, done);
  }

  bool from_source(Typed value, const Term* target, int length, const Done& done) {
    if (length > kLongestChain) return false;
    return (length > 0 && arrives(value.type, target) && done(value.term)) ||
           out_of("CoeOut", value, target, length, done);
  }

  bool by_decision(Typed value, const Term* target, const Done& done) {
    if (!whnf(value.type)->is(TermKind::Prop) || !elaborator_.is_named(target, "Bool")) return false;
    const Term* decision =
        elaborator_.instance_now_or_later(elaborator_.apply("Decidable", {value.term}), span_);
    return done(elaborator_.apply("Decidable.decide", {value.term, decision}, span_));
  }

  bool arrives(const Term* type, const Term* target) {
    Unifier& unifier = elaborator_.unifier;
    Restore mode(unifier.mode, {Unfold::Instances, guesses_ ? 0 : first_own_hole_});
    unifier.stuck = false;
    if (unifier.unify(type, target)) return true;
    is_stuck_ |= unifier.stuck;
    return false;
  }

  Elaborator& elaborator_;
  InstanceSearch search_;
  Span span_;
  bool guesses_;
  uint32_t first_own_hole_;
  bool is_stuck_ = false;
};

// CoeFun and CoeSort, whose second parameter is found by the search.
Typed by_output_class(Elaborator& elaborator, std::string_view type_class, Typed value, Span span) {
  const Term* parameters = instantiate_pi(elaborator.environment.get(type_class)->type, Terms{value.type});
  const Term* goal = elaborator.apply(type_class, {value.type, make_meta(whnf(parameters)->var->type)});
  SearchResult result = elaborator.find_instance(goal, span);
  if (result.outcome != Search::Found) return {};
  const Term* output = fill_metas(goal->items[1]);
  return {make_app(method_of(goal, result.term), {value.term}, span),
          type_class == "CoeFun" ? beta(output, Terms{value.term}) : output};
}

Typed as_proposition(Elaborator& elaborator, Typed value) {
  return {elaborator.apply("Eq", {value.type, value.term, elaborator.apply("Bool.true")}), prop_sort()};
}

// `α → Type` for `α → Prop`, since a proposition may stand for a type. Null for other types.
const Term* with_types_for_propositions(const Term* type) {
  type = whnf(type);
  if (type->is(TermKind::Prop)) return type_sort();
  const Term* body = type->is(TermKind::Pi) ? with_types_for_propositions(type->body) : nullptr;
  return body != nullptr ? make_pi(type->var, body) : nullptr;
}

class Converter {
 public:
  Converter(Elaborator& elaborator, Span span, bool guesses)
      : elaborator_(elaborator), span_(span), guesses_(guesses) {}

  SearchResult coerce(Typed value, const Term* expected) {
    const Term* target = whnf(expected, Unfold::Instances);
    if (const Term* wider = with_types_for_propositions(value.type);
        wider != nullptr && !is_unknown(target) && elaborator_.unifier.unify(wider, target))
      return {Search::Found, value.term};
    if (target->is(TermKind::Prop) && elaborator_.is_named(value.type, "Bool")) {
      return {Search::Found, as_proposition(elaborator_, value).term};
    }
    if (is_unknown(value.type) || is_unknown(expected)) return {Search::Stuck};
    if (awaits_computed_type(value.type) || awaits_computed_type(expected)) return {Search::Stuck};
    if (SearchResult lifted = lift(value, expected); lifted.outcome != Search::Failed) return lifted;
    if (target->is(TermKind::Pi) || target->is(TermKind::Type) || target->is(TermKind::Prop)) {
      Typed converted =
          by_output_class(elaborator_, target->is(TermKind::Pi) ? "CoeFun" : "CoeSort", value, span_);
      if (converted.term != nullptr && elaborator_.unifier.unify(converted.type, expected)) {
        return {Search::Found, converted.term};
      }
    }
    if (elaborator_.is_named(target, "Thunk") && elaborator_.unifier.unify(value.type, target->items[0])) {
      const Term* delayed = make_lambda(make_var("_", elaborator_.apply("Unit")), value.term, span_);
      return {Search::Found, elaborator_.apply("Thunk.mk", {value.type, delayed}, span_)};
    }
    return Chain(elaborator_, span_, guesses_).find(value, expected);
  }

 private:
  // From `m α` to `n β`, by MonadLiftT, by a coercion of the result, or by both.
  SearchResult lift(Typed value, const Term* expected) {
    auto source = split_action(value.type);
    auto target = split_action(expected);
    if (!source || !target) return {Search::Failed};
    auto [from, result] = *source;
    auto [to, wanted] = *target;
    if (!is_type_constructor(from) || !is_type_constructor(to)) return {Search::Failed};
    Elaborator::Mark start = elaborator_.mark();
    const Term* action = value.term;
    if (!elaborator_.unifier.unify(from, to)) {
      const Term* goal = elaborator_.apply("MonadLiftT", {from, to});
      SearchResult lifter = elaborator_.find_instance(goal, span_);
      if (lifter.outcome != Search::Found) return lifter;
      action = make_app(method_of(goal, lifter.term), {result, action}, span_);
    }
    if (elaborator_.unifier.unify(result, wanted)) return {Search::Found, action};
    SearchResult monad = elaborator_.find_instance(elaborator_.apply("Monad", {to}), span_);
    Var* var = make_var("result", result);
    SearchResult inner = monad.outcome == Search::Found ? coerce({var->term, result}, wanted) : monad;
    if (inner.outcome != Search::Found) {
      elaborator_.undo(start);
      return inner;
    }
    const Term* functor = elaborator_.instance_now_or_later(elaborator_.apply("Functor", {to}), span_);
    const Term* mapper = make_lambda(var, inner.term, span_);
    return {Search::Found,
            elaborator_.apply("Functor.map", {to, functor, result, wanted, mapper, action}, span_)};
  }

  bool is_type_constructor(const Term* term) {
    const Term* kind = type_of(term, elaborator_.environment);
    return kind != nullptr && (kind = whnf(kind))->is(TermKind::Pi) &&
           whnf(kind->var->type)->is(TermKind::Type);
  }

  Elaborator& elaborator_;
  Span span_;
  bool guesses_;
};

}  // namespace

const Term* try_convert(Elaborator& elaborator, Typed value, const Term* expected, Span span, bool guesses) {
  if (elaborator.unifier.unify(value.type, expected)) return value.term;
  SearchResult result = Converter(elaborator, span, guesses).coerce(value, expected);
  if (result.outcome == Search::Found || (result.outcome == Search::Stuck && !guesses)) return result.term;
  CompileError error = mismatch(value.type, expected, span);
  throw result.outcome == Search::Stuck ? elaborator.unknown_type_error(span, error.message) : error;
}

Typed convert(Elaborator& elaborator, Typed value, const Term* expected, Span span) {
  const Term* converted = try_convert(elaborator, value, expected, span, false);
  if (converted == value.term) return value;
  if (converted != nullptr) return {converted, expected};
  const Term* hole = make_meta(expected);
  hole->meta->reserved = true;
  elaborator.agenda.add({.kind = Pending::Kind::Coercion,
                         .hole = hole->meta,
                         .span = span,
                         .context = elaborator.context,
                         .value = value});
  return {hole, expected};
}

bool has_coercion(Elaborator& elaborator, const Term* from, const Term* to, Span span) {
  Elaborator::Mark start = elaborator.mark();
  bool found = false;
  elaborator.attempt([&] {
    Typed value{make_var("value", from)->term, from};
    bool is_condition = whnf(to)->is(TermKind::Prop) && elaborator.is_named(from, "Bool");
    found = is_condition || (!whnf(from)->is(TermKind::Prop) &&
                             Chain(elaborator, span, false).find(value, to).outcome == Search::Found);
  });
  elaborator.undo(start);
  return found;
}

Typed convert_to_sort(Elaborator& elaborator, Typed value, Span span) {
  const Term* sort = whnf(value.type);
  if (sort->is(TermKind::Type) || sort->is(TermKind::Prop)) return {value.term, sort};
  if (elaborator.unifier.unify(sort, type_sort())) return {value.term, type_sort()};
  if (elaborator.is_named(sort, "Bool")) return as_proposition(elaborator, value);
  Typed converted = by_output_class(elaborator, "CoeSort", value, span);
  if (converted.term != nullptr) return converted;
  throw CompileError(span, "a type is expected here, but this has type\n  " + to_string(value.type));
}

Typed convert_to_function(Elaborator& elaborator, Typed value, Span span) {
  return by_output_class(elaborator, "CoeFun", value, span);
}

}  // namespace beans::elab
