// `if` and `match`.
#include "compiler/core/decision_tree.h"
#include "compiler/elab/coercion.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

Typed branch_on(Elaborator& elaborator, const Node* node, Typed condition, const Term* expected) {
  elaborator.postpone_if_unknown(condition.type);
  Span span = (*node)[0]->span;
  const Term* type = expected != nullptr ? expected : Elaborator::fresh_type();
  // Coercing a Bool to a proposition, only to decide that again, would give the same Bool.
  bool is_bool =
      elaborator.unifier.can_unify(condition.type, elaborator.apply("Bool")) && !is_unknown(condition.type);
  if (is_bool) condition.type = elaborator.apply("Bool");
  const Term* proposition = convert(elaborator, condition, prop_sort(), span).term;
  Typed decision = condition;
  if (!is_bool) {
    decision.type = elaborator.apply("Decidable", {proposition});
    decision.term = elaborator.instance_later(decision.type, span);
  }
  std::vector<Alternative> alternatives;
  for (bool holds : {true, false}) {
    Restore context(elaborator.context);
    const Term* fact = holds ? proposition : elaborator.apply("Not", {proposition});
    Var* evidence = node->text.empty() ? nullptr : make_var(node->text, fact);
    if (evidence != nullptr) elaborator.bind(evidence);
    const Term* body = elaborator.check((*node)[holds ? 1 : 2], type).term;
    if (evidence != nullptr) body = make_let(evidence, make_erased(fact), body);
    Pattern pattern{.kind = Pattern::Kind::Constructor, .type = decision.type};
    pattern.constructor = constant_of(whnf(decision.type))->constructors[holds ? 1 : 0];
    if (!is_bool) pattern.parts.push_back({.type = fact});
    alternatives.push_back({{std::move(pattern)}, body});
  }
  if (node->text.empty() && whnf(type, Unfold::Nothing)->is(TermKind::Prop)) {
    // A proposition is decided by the instance for `ite`, which cannot see into a match.
    const Term* instance = is_bool
                               ? elaborator.instance_later(elaborator.apply("Decidable", {proposition}), span)
                               : decision.term;
    return {elaborator.apply("ite", {type, proposition, instance, alternatives[0].body, alternatives[1].body},
                             node->span),
            type};
  }
  return {make_match({decision.term}, std::move(alternatives), type, node->span), type};
}

Alternative elaborate_alternative(Elaborator& elaborator, const Node* match, const Node* row,
                                  const Node* body, const Terms& subjects, Terms types,
                                  const Term* result_type) {
  Restore context(elaborator.context);
  if (row->kids.size() != types.size()) {
    throw CompileError(row->span, "this alternative has " + std::to_string(row->kids.size()) +
                                      " patterns, but " + std::to_string(types.size()) + " are expected");
  }
  Refinement refinement(elaborator);
  types.push_back(result_type);
  std::vector<Pattern> patterns = elaborate_patterns(elaborator, row, subjects, types, refinement);
  refinement.rebind_locals();
  Vars evidence;
  for (const Node* discriminant : (*match)[0]->kids) {
    if (discriminant->text.empty()) continue;
    elaborator.bind(evidence.emplace_back(make_var(discriminant->text, elaborator.apply("True"))));
  }
  const Term* value =
      refinement.close(elaborator.check(body, refinement.refine(result_type)).term, result_type, body->span);
  for (Var* var : evidence) value = make_let(var, make_erased(var->type), value);
  return {std::move(patterns), value, refinement.is_dependent};
}

Typed match_on(Elaborator& elaborator, const Node* node, const Terms& values, const Terms& types,
               const Term* expected) {
  elaborator.postpone_if_unknown(expected);
  if (std::any_of(types.begin(), types.end(), is_unknown)) solve_pending(elaborator);
  for (const Term* type : types) elaborator.postpone_if_unknown(type);
  const Term* result_type = expected != nullptr ? expected : Elaborator::fresh_type();
  std::vector<Alternative> alternatives;
  for (const Node* alternative : std::span(node->kids).subspan(1)) {
    for (const Node* row : (*alternative)[0]->kids) {
      alternatives.push_back(
          elaborate_alternative(elaborator, node, row, (*alternative)[1], values, types, result_type));
    }
  }
  std::vector<Alternative> shapes = alternatives;
  for (Alternative& shape : shapes) shape.body = type_sort();
  Terms variables;
  for (const Term* value : values)
    variables.push_back(resolve(value)->is(TermKind::Var) ? value : type_sort());
  elaborator.matches.push_back(
      {make_match(variables, std::move(shapes), type_sort(), node->span), elaborator.context.locals});
  return {make_match(values, std::move(alternatives), result_type, node->span), result_type};
}

Typed elaborate_discriminant(Elaborator& elaborator, const Node* match, size_t column) {
  const Node* term = (*(*(*match)[0])[column])[0];
  if (term->is(Kind::Proof) || applies_unknown_theorem(elaborator, term)) return elaborator.some_proof();
  if (match->kids.size() > 1) return elaborator.infer(term, nullptr);
  // What `nomatch` is given may be any proof.
  Typed value;
  return elaborator.attempt([&] { value = elaborator.infer(term, nullptr); }) ? elaborator.some_proof()
                                                                              : value;
}

bool holds_a_proof(const Pattern& pattern) {
  return is_proposition(pattern.type) ||
         std::any_of(pattern.parts.begin(), pattern.parts.end(), holds_a_proof);
}

// Lean may have used a proof or an index to rule the missing cases out. They end the program if they do come.
bool may_rest_on_a_proof(const Elaborator::MatchShape& match) {
  for (const Alternative& alternative : *match.shape->alternatives) {
    if (alternative.is_dependent ||
        std::any_of(alternative.patterns.begin(), alternative.patterns.end(), holds_a_proof))
      return true;
  }
  for (const Local* local = match.locals; local != nullptr; local = local->outer) {
    const Term* type = local->var->type;
    auto is_about = [type](const Term* value) {
      return value->is(TermKind::Var) && mentions(type, value->var);
    };
    if (is_proposition(type) && std::any_of(match.shape->items.begin(), match.shape->items.end(), is_about))
      return true;
  }
  return match.shape->alternatives->empty();
}

}  // namespace

void report_missing_cases(Elaborator& elaborator) {
  // After another error the types of the patterns may be wrong.
  bool has_errors = !elaborator.errors.empty();
  for (const Elaborator::MatchShape& match : std::exchange(elaborator.matches, {})) {
    std::vector<std::string> missing = missing_cases(fill_metas(match.shape));
    if (missing.empty() || has_errors || may_rest_on_a_proof(match)) continue;
    std::string message = "missing cases:";
    for (const std::string& pattern : missing) message += "\n  " + pattern;
    elaborator.errors.emplace_back(match.shape->span, message);
  }
}

Typed elaborate_if(Elaborator& elaborator, const Node* node, const Term* expected) {
  Typed condition = elaborator.infer((*node)[0], nullptr);
  if (is_unknown(condition.type)) solve_pending(elaborator);
  return elaborator.run_or_postpone(node->span, expected, [&elaborator, node, condition](const Term* type) {
    return branch_on(elaborator, node, condition, type);
  });
}

Typed elaborate_match(Elaborator& elaborator, const Node* node, const Term* expected) {
  Terms values;
  Terms types;
  for (size_t column = 0; column < (*node)[0]->kids.size(); ++column) {
    Typed value = elaborate_discriminant(elaborator, node, column);
    values.push_back(value.term);
    types.push_back(value.type);
  }
  return elaborator.run_or_postpone(node->span, expected,
                                    [&elaborator, node, values, types](const Term* type) {
                                      return match_on(elaborator, node, values, types, type);
                                    });
}

}  // namespace beans::elab
