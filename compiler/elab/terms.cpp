// The choice by kind of term, and the kinds that need only a few lines.
#include "compiler/elab/terms.h"

#include "compiler/core/print.h"
#include "compiler/elab/coercion.h"
#include "compiler/elab/modules.h"
#include "compiler/elab/names.h"
#include "compiler/elab/pending.h"
#include "compiler/syntax/do_notation.h"

namespace beans::elab {

using namespace core;

namespace {

bool blocks_implicit_lambda(const Node* node) {
  node = without_parentheses(node);
  if (node->is(Kind::App)) return (*node)[0]->is(Kind::Explicit);
  if (node->is(Kind::Fun)) {
    const Nodes& binders = (*node)[0]->kids;
    return std::any_of(binders.begin(), binders.end(),
                       [](const Node* binder) { return binder->number != 0; });
  }
  return node->is(Kind::Explicit) || node->is(Kind::Hole) || node->is(Kind::Proof) ||
         node->is(Kind::Ascription) || node->is(Kind::Elaborated);
}

bool starts_implicit(const Term* type) {
  return type->is(TermKind::Pi) && type->var->style != BinderStyle::Explicit;
}

// Where a function with implicit parameters is expected, the term is its body.
Typed with_implicit_lambdas(Elaborator& elaborator, const Node* node, const Term* expected) {
  Restore context(elaborator.context);
  Vars vars;
  const Term* type = expected;
  for (const Term* pi = nullptr; starts_implicit(pi = expose_binders(type));) {
    vars.push_back(make_var(pi->var->name + "✝", pi->var->type, pi->var->style));
    elaborator.bind(vars.back());
    type = substitute(pi->body, pi->var, vars.back()->term);
  }
  return {make_lambda(vars, elaborator.check(node, type).term, node->span), expected};
}

Typed elaborate_ascription(Elaborator& elaborator, const Node* node, const Term* expected) {
  const Term* type = nullptr;
  {
    Restore floor(elaborator.agenda.floor, elaborator.agenda.next_number());
    if ((*node)[1] == nullptr) {
      Typed value = elaborator.infer((*node)[0], nullptr);
      finish_pending(elaborator);
      return value;
    }
    type = elaborator.infer_type((*node)[1]).term;
    solve_pending(elaborator);
  }
  // A do-block writes `m _` for an action whose result it does not know, but its place may.
  const Node* written = (*node)[1];
  if (expected != nullptr && written->is(Kind::App) && (*written)[0]->is(Kind::Elaborated) &&
      written->kids.back()->is(Kind::Hole) && !is_unknown(expected))
    elaborator.unifier.unify(type, expected);
  return elaborator.check((*node)[0], type);
}

// The monad and the result type of a `do` block: the first unfolding of `type` that has a Bind.
std::pair<const Term*, const Term*> split_block_type(Elaborator& elaborator, const Term* type, Span span) {
  std::pair<const Term*, const Term*> first_split;
  for (const Term* candidate = type; candidate != nullptr;) {
    candidate = whnf(candidate, Unfold::Nothing);
    if (candidate->is(TermKind::App)) {
      std::pair split(without_last_argument(candidate), candidate->items.back());
      if (elaborator.find_instance(elaborator.apply("Bind", {split.first}), span).outcome != Search::Failed)
        return split;
      if (first_split.first == nullptr) first_split = split;
    }
    const Term* unfolded = unfold_abbreviations(candidate);
    candidate =
        unfolded != candidate && constant_of(candidate) == nullptr ? unfolded : unfold_head(candidate);
  }
  if (first_split.first != nullptr) return first_split;
  throw CompileError(span, "a `do` block needs a monad, but the expected type is\n  " + to_string(type) +
                               "\nfor a pure computation write `Id.run do`");
}

Typed elaborate_do(Elaborator& elaborator, const Node* node, const Term* expected) {
  elaborator.postpone_if_unknown(expected);
  const Term* monad_kind = make_arrow(type_sort(), type_sort());
  std::pair<const Term*, const Term*> parts;
  if (expected == nullptr || whnf(expected, Unfold::Nothing)->is(TermKind::Meta)) {
    parts = {make_meta(monad_kind), Elaborator::fresh_type()};
  } else {
    parts = split_block_type(elaborator, expected, node->span);
  }
  syntax::Arena& arena = elaborator.environment.arena;
  // The expansion treats Id apart, so it gets to see the name.
  const Node* monad = resolve(parts.first) == elaborator.apply("Id")
                          ? arena.make(Kind::Global, node->span, "Id")
                          : elaborator.quote({parts.first, monad_kind}, node->span);
  const Node* expansion =
      syntax::expand_do(arena, node, monad, elaborator.quote({parts.second, type_sort()}, node->span));
  const Term* type = make_app(parts.first, {parts.second});
  // Forcing a block to start without its monad does not force its statements.
  Restore patience(elaborator.may_postpone, true);
  return {elaborator.check(expansion, type).term, type};
}

// `by unfold P; infer_instance` and its like: the instance of the goal with its definitions unfolded.
const Term* instance_by_tactic(Elaborator& elaborator, const Term* goal, Span span) {
  goal = unfold_abbreviations(goal);
  if (goal->is(TermKind::Pi)) {
    Restore context(elaborator.context);
    elaborator.bind(goal->var);
    const Term* body = instance_by_tactic(elaborator, goal->body, span);
    return body == nullptr ? nullptr : make_lambda(goal->var, body, span);
  }
  while (true) {
    SearchResult result = elaborator.find_instance(goal, span);
    if (result.outcome == Search::Found || !goal->is(TermKind::App)) return result.term;
    const Term* unfolded = unfold_head(whnf(goal->items[0], Unfold::Nothing));
    if (unfolded == nullptr) return nullptr;
    goal = make_app(make_app(goal->head, {unfolded}), goal->items.subspan(1));
  }
}

Typed elaborate_tactic_block(Elaborator& elaborator, const Node* node, const Term* expected) {
  elaborator.postpone_if_unknown(expected);
  if (expected == nullptr || is_unknown(expected)) return elaborator.some_proof();
  if (!node->kids.empty() && (*node)[0]->text != "inferInstance")
    return elaborator.infer((*node)[0], expected);
  bool infers = node->text.find("infer_instance") != std::string::npos ||
                node->text.find("inferInstance") != std::string::npos;
  if (const Term* instance = infers ? instance_by_tactic(elaborator, expected, node->span) : nullptr) {
    return {instance, expected};
  }
  if (node->number == 1) return {elaborator.apply("Beans.unreachable", {expected}, node->span), expected};
  throw CompileError(node->span,
                     "a tactic block that builds data is outside the fragment; write a term of type\n  " +
                         to_string(expected));
}

// `node` may name a theorem of the program, perhaps with arguments and `.symm`.
void learn_from_theorem(Elaborator& elaborator, const Node* node, const Term* proposition) {
  bool is_reversed = false;
  for (; node->is(Kind::Paren) || node->is(Kind::App) || node->is(Kind::Proj); node = (*node)[0])
    is_reversed ^= node->is(Kind::Proj) && node->text == "symm";
  if (!node->is(Kind::Ident)) return;
  const GlobalName name = resolve_global(elaborator.environment, *elaborator.context.scope, node->text);
  const auto stated =
      elaborator.environment.equivalences.find(name.candidates.empty() ? nullptr : name.candidates[0]);
  if (stated == elaborator.environment.equivalences.end()) return;
  const Term* statement = stated->second;
  while (statement->is(TermKind::Pi))
    statement = substitute(statement->body, statement->var, make_meta(statement->var->type));
  statement = unfold_abbreviations(statement);
  if (is_reversed != (name.fields == std::vector<std::string>{"symm"}))
    statement = make_app(statement->head, {statement->items[1], statement->items[0]});
  elaborator.unifier.unify(proposition, statement);
}

// The first reading that fits; if none does, the error of the first.
Typed elaborate_choice(Elaborator& elaborator, const Node* node, const Term* expected) {
  std::optional<CompileError> first_error;
  for (const Node* reading : node->kids) {
    Restore floor(elaborator.agenda.floor, elaborator.agenda.next_number());
    Typed value;
    auto error = elaborator.attempt([&] {
      value = elaborator.check(reading, expected);
      solve_pending(elaborator);
    });
    if (!error) return value;
    if (!first_error) first_error = error;
  }
  throw first_error.value_or(CompileError(node->span, "this has no possible reading"));
}

}  // namespace

Typed skip_proof(Elaborator& elaborator, const Node* node, const Term* proposition) {
  // A hypothesis given by name may be all that determines an implicit argument.
  if (node->is(Kind::Ident) && proposition->has_meta) {
    const Var* hypothesis = elaborator.find_local(node->text);
    if (hypothesis != nullptr && is_proposition(hypothesis->type) && has_holes(proposition)) {
      elaborator.unifier.unify(proposition, hypothesis->type);
    }
  }
  if (const Var* local = node->is(Kind::Ident) ? elaborator.find_local(node->text) : nullptr) {
    if (is_unknown(local->type)) elaborator.unifier.unify(local->type, proposition);
  } else if (elaborator.is_named(proposition, "Iff") && has_holes(proposition)) {
    learn_from_theorem(elaborator, node, proposition);
  }
  if (node->is(Kind::Ident) && node->text == "rfl" && elaborator.is_named(proposition, "Eq") &&
      has_holes(proposition)) {
    const Term* equation = unfold_abbreviations(proposition);
    elaborator.unifier.unify(equation->items[1], equation->items[2]);
  }
  return {make_erased(proposition), proposition};
}

Typed elaborate_term(Elaborator& elaborator, const Node* node, const Term* expected) {
  if (expected != nullptr && starts_implicit(expose_binders(expected)) && !blocks_implicit_lambda(node)) {
    return with_implicit_lambdas(elaborator, node, expected);
  }
  auto known_type = [&] { return expected != nullptr ? expected : Elaborator::fresh_type(); };
  switch (node->kind) {
    case Kind::Explicit:
      if (without_parentheses((*node)[0])->is(Kind::Fun)) {
        return elaborate_fun(elaborator, without_parentheses((*node)[0]), expected);
      }
      [[fallthrough]];
    case Kind::Ident:
    case Kind::Global:
    case Kind::App:
    case Kind::Proj:
    case Kind::DotIdent: return elaborate_application(elaborator, node, expected);
    case Kind::Hole: {
      const Term* type = known_type();
      if (class_of(type) != nullptr) return {elaborator.instance_later(type, node->span), type};
      return {elaborator.fresh_value(type, node->span, "this placeholder"), type};
    }
    case Kind::NatLit:
    case Kind::ScientificLit: return elaborate_number(elaborator, node, expected);
    case Kind::StringLit:
      return {make_literal(TermKind::StringLit, node->text, node->span), elaborator.apply("String")};
    case Kind::FileText: {
      std::string text = read_included(node, elaborator.environment.included_files);
      return {make_literal(TermKind::StringLit, std::move(text), node->span), elaborator.apply("String")};
    }
    case Kind::CharLit: return {make_char(node->number), elaborator.apply("Char")};
    case Kind::Sort: return {node->text == "Prop" ? prop_sort() : type_sort(), type_sort()};
    case Kind::Paren: return elaborate_term(elaborator, (*node)[0], expected);
    case Kind::Ascription: return elaborate_ascription(elaborator, node, expected);
    case Kind::Coerce: {
      elaborator.postpone_if_unknown(expected);
      Typed value = elaborator.infer((*node)[0], nullptr);
      return expected == nullptr ? value : convert(elaborator, value, expected, node->span);
    }
    case Kind::Fun: return elaborate_fun(elaborator, node, expected);
    case Kind::Pi: return elaborate_pi(elaborator, node);
    case Kind::Let:
    case Kind::LetDelayed: return elaborate_let(elaborator, node, expected);
    case Kind::LetRec: return elaborate_let_rec(elaborator, node, expected);
    case Kind::If: return elaborate_if(elaborator, node, expected);
    case Kind::Match: return elaborate_match(elaborator, node, expected);
    case Kind::AnonymousCtor: return elaborate_anonymous_constructor(elaborator, node, expected);
    case Kind::StructInst: return elaborate_structure_instance(elaborator, node, expected);
    case Kind::Braces: return elaborate_braces(elaborator, node, expected);
    case Kind::ListLit:
    case Kind::ArrayLit: return elaborate_sequence(elaborator, node, expected);
    case Kind::Arithmetic: return elaborate_arithmetic(elaborator, node, expected);
    case Kind::Relation: return elaborate_relation(elaborator, node);
    case Kind::Proof: return elaborate_tactic_block(elaborator, node, expected);
    case Kind::Cast: {
      Typed value = elaborator.infer((*node)[0], expected);
      if (expected == nullptr || elaborator.unifier.unify(value.type, expected)) return value;
      return {elaborator.apply("Beans.retype", {value.type, expected, value.term}, node->span), expected};
    }
    case Kind::Sorry: {
      const Term* type = known_type();
      return {make_sorry(type, node->span), type};
    }
    case Kind::TypeOf: return {elaborator.infer((*node)[0], nullptr).type, type_sort()};
    case Kind::OpenIn: {
      Environment& environment = elaborator.environment;
      Restore context(elaborator.context);
      elaborator.context.scope =
          environment.keep(with_open(environment, *elaborator.context.scope, (*node)[0]));
      return elaborator.infer((*node)[1], expected);
    }
    case Kind::Choice: return elaborate_choice(elaborator, node, expected);
    case Kind::Do: return elaborate_do(elaborator, node, expected);
    case Kind::Elaborated: return elaborator.unquote(node);
    case Kind::Notation: throw CompileError(node->span, "no 'macro_rules' give this syntax a meaning");
    case Kind::Error: throw CompileError(node->span, "");
    default: throw CompileError(node->span, "a term is expected here");
  }
}

}  // namespace beans::elab
