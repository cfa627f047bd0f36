// Parameters, functions, function types and local definitions.
#include "compiler/elab/modifiers.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

Var* make_parameter(const Node* binder, const Term* type) {
  Var* var = make_var(binder->text, type, static_cast<BinderStyle>(binder->number));
  var->borrowed = binder->borrowed;
  return var;
}

const Term* elaborate_default(Elaborator& elaborator, const Node* node, const Term* type) {
  if (!node->is(Kind::Proof) || is_proposition(type)) return elaborator.check(node, type).term;
  Declaration* marker = elaborator.environment.create(DeclarationKind::Opaque, "", node->span);
  marker->type = type;
  elaborator.environment.call_site_defaults[marker] = node;
  return marker->term;
}

// A local definition whose parameters and type are known, and whose value may come later.
class LocalDefinition {
 public:
  LocalDefinition(Elaborator& elaborator, const Node* definition)
      : elaborator_(elaborator), node_(definition) {
    Restore context(elaborator.context);
    Restore floor(elaborator.agenda.floor, elaborator.agenda.next_number());
    parameters_ = bind_parameters(elaborator, (*definition)[0]);
    result_type_ = elaborator.infer_type((*definition)[1]).term;
    if ((*definition)[1] != nullptr) solve_pending(elaborator);
    var = make_var(definition->text, make_pi(parameters_, result_type_));
  }

  const Term* elaborate_value() {
    Restore context(elaborator_.context);
    for (Var* parameter : parameters_) elaborator_.bind(parameter);
    return make_lambda(parameters_, elaborator_.check((*node_)[2], result_type_).term, node_->span);
  }

  Var* var;

 private:
  Elaborator& elaborator_;
  const Node* node_;
  Vars parameters_;
  const Term* result_type_;
};

std::pair<Var*, const Term*> as_proof(Elaborator& elaborator, const Node* definition) {
  Typed proof = elaborator.some_proof();
  return {make_var(definition->text, proof.type), proof.term};
}

std::pair<Var*, const Term*> elaborate_definition(Elaborator& elaborator, const Node* definition) {
  if ((*definition)[1] == nullptr && applies_unknown_theorem(elaborator, (*definition)[2]))
    return as_proof(elaborator, definition);
  LocalDefinition local(elaborator, definition);
  return {local.var, local.elaborate_value()};
}

// Lean's theorems are unknown here, so a `have` that names one cannot be told from a mistake. It is
// taken for a proof, which gives a type error if the program goes on to use it as data.
std::pair<Var*, const Term*> elaborate_have(Elaborator& elaborator, const Node* definition) {
  std::pair<Var*, const Term*> result;
  bool has_type = (*definition)[1] != nullptr;
  bool is_tactic = (*definition)[2]->is(Kind::Proof);
  auto error = elaborator.attempt([&] {
    LocalDefinition local(elaborator, definition);
    result = {local.var, has_type ? nullptr : local.elaborate_value()};
  });
  if (!error && has_type) return elaborate_definition(elaborator, definition);
  return error || is_tactic ? as_proof(elaborator, definition) : result;
}

// A function of `let rec` or `where` is no constant here, so it takes only some attributes.
const Term* elaborate_marked_value(Elaborator& elaborator, const Node* definition, LocalDefinition& local) {
  const Term* value = local.elaborate_value();
  for (const Node* mark : modifiers_of(definition)->kids) {
    const std::string& name = mark->text;
    if (name == "never_extract") local.var->never_extract = true;
    if (name == "implemented_by" && !mark->kids.empty())
      value = elaborator.check((*mark)[0], local.var->type).term;
    if (name == "csimp" || name == "init" || name == "instance" || name == "default_instance" ||
        name == "macro_inline")
      throw CompileError(mark->span, "the attribute '" + name + "' is not supported on a local function");
  }
  return value;
}

}  // namespace

Var* bind_parameter(Elaborator& elaborator, const Node* binder) {
  Var* var = make_parameter(binder, elaborator.infer_type((*binder)[0]).term);
  if ((*binder)[1] != nullptr) var->default_value = elaborate_default(elaborator, (*binder)[1], var->type);
  elaborator.bind(var);
  return var;
}

Vars bind_parameters(Elaborator& elaborator, const Node* group) {
  Vars vars;
  for (const Node* binder : group->kids) vars.push_back(bind_parameter(elaborator, binder));
  return vars;
}

Typed elaborate_fun(Elaborator& elaborator, const Node* node, const Term* expected) {
  Restore context(elaborator.context);
  Vars vars;
  for (const Node* binder : (*node)[0]->kids) {
    const Term* pi = expected == nullptr ? nullptr : whnf(expected);
    if (pi != nullptr && !pi->is(TermKind::Pi)) pi = nullptr;
    const Term* type =
        pi != nullptr && (*binder)[0] == nullptr ? pi->var->type : elaborator.infer_type((*binder)[0]).term;
    if (pi != nullptr) elaborator.unifier.unify(type, pi->var->type);
    Var* var = vars.emplace_back(make_parameter(binder, type));
    elaborator.bind(var);
    expected = pi == nullptr ? nullptr : substitute(pi->body, pi->var, var->term);
  }
  Typed body = elaborator.check((*node)[1], expected);
  return {make_lambda(vars, body.term, node->span), make_pi(vars, body.type)};
}

Typed elaborate_pi(Elaborator& elaborator, const Node* node) {
  Restore context(elaborator.context);
  Vars vars = bind_parameters(elaborator, (*node)[0]);
  Typed body = elaborator.infer_type((*node)[1]);
  return {make_pi(vars, body.term), body.type};
}

Typed elaborate_let(Elaborator& elaborator, const Node* node, const Term* expected) {
  const Node* definition = (*node)[0];
  auto elaborate_body = [&](Var* var) {
    Restore context(elaborator.context);
    elaborator.bind(var);
    return elaborator.check((*node)[1], expected);
  };
  if (node->is(Kind::LetDelayed)) {
    LocalDefinition local(elaborator, definition);
    Typed body = elaborate_body(local.var);
    return {make_let(local.var, local.elaborate_value(), body.term, node->span), body.type};
  }
  bool is_have = node->number == 1;
  auto [var, value] =
      is_have ? elaborate_have(elaborator, definition) : elaborate_definition(elaborator, definition);
  if (!is_have) var->let_value = value;
  Typed body = elaborate_body(var);
  const Term* type = is_type_former(var->type) ? substitute(body.type, var, value) : body.type;
  return {make_let(var, value, body.term, node->span), type};
}

Typed elaborate_let_rec(Elaborator& elaborator, const Node* node, const Term* expected) {
  Restore context(elaborator.context);
  std::vector<LocalDefinition> locals;
  Vars vars;
  for (const Node* definition : (*node)[0]->kids)
    vars.push_back(locals.emplace_back(elaborator, definition).var);
  for (Var* var : vars) elaborator.bind(var);
  Terms values;
  for (size_t i = 0; i < locals.size(); ++i)
    values.push_back(elaborate_marked_value(elaborator, (*(*node)[0])[i], locals[i]));
  Typed body = elaborator.check((*node)[1], expected);
  return {make_let_rec(vars, values, body.term, node->span), body.type};
}

}  // namespace beans::elab
