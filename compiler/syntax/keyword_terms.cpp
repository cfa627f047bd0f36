// Terms that start with a keyword: functions, quantifiers, `let`, `if`, `match`, panics and assertions.
#include "compiler/syntax/dotted_names.h"
#include "compiler/syntax/grammar.h"

namespace beans::syntax {

const Node* Grammar::function() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  forbid_actions("a function");
  advance();
  if (at("|")) return equations(false);
  Parameters header = parameters();
  if (header.binders.empty()) expected("a parameter");
  if (const Node* type = optional_type()) {
    for (const Node*& binder : header.binders)
      binder = Builder(arena_, binder->span).binder(binder->text, type);
  }
  expect("=>");
  const Node* body = continuation();
  return abstract(begin, header, body);
}

const Node* Grammar::quantifier() {
  const uint32_t begin = token_.begin;
  const std::string_view symbol = token_.text;
  advance();
  Nodes variables = typed_binders();
  if (variables.empty()) expected("a variable");
  const Node* bound = nullptr;  // the `x < n` of `∀ x < n, p`
  if (const Operator* relation = at(Type::Symbol) ? token_.symbol->infix : nullptr) {
    if (variables.size() > 1) expected("','");
    const Builder make(arena_, variables[0]->span);
    const Node* variable = variables[0]->text == "_" ? make.fresh("x") : make.ident(variables[0]->text);
    variables[0] = make.binder(variable->text);
    advance();
    const Node* limit = term();
    bound = relation->expand(from(variable->span.begin), variable, limit);
  }
  expect(",");
  const Node* body = term();
  const Builder make = from(begin);
  if (symbol == "∀") {
    if (bound != nullptr) variables.push_back(make.binder("_", bound));
    return make.node(Kind::Pi, {make.group(std::move(variables)), body});
  }
  if (bound != nullptr) body = make.call("And", {bound, body});
  const char* former = symbol == "∃" ? "Exists" : symbol == "Σ" ? "Sigma" : "PSigma";
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    body = make.call(former, {make.fun({*variable}, body)});
  }
  return body;
}

const Node* Grammar::let() {
  const uint32_t begin = token_.begin;
  const bool is_have = at("have");
  const Node* head = nullptr;  // a Definition, a Group of them, or the value for a pattern
  const Node* pattern = nullptr;
  {
    const Nested nested(*this);
    set_column();
    advance();
    if (at("mut")) throw CompileError(here(), "'let mut' must be an element of a 'do' block");
    if (at_word("rec")) {
      head = recursive_group();
    } else if (at_named_definition()) {
      head = local_definition(is_have);
    } else {
      pattern = term();
      const Node* type = optional_type();
      if (at("←")) throw CompileError(here(), "'let' with '←' must be an element of a 'do' block");
      expect(":=");
      head = term();
      if (type != nullptr) head = Builder(arena_, head->span).ascribe(head, type);
    }
  }
  if (!accept(";") && !token_.starts_line) expected("';' or a new line");
  const Nested nested(*this);
  forbid_actions("the body of a 'let'");
  const Node* body = continuation();
  const Builder make = from(begin);
  if (pattern != nullptr) return make.match({head}, {make.alternative({pattern}, body)});
  Node* result = make.node(head->is(Kind::Group) ? Kind::LetRec : Kind::Let, {head, body});
  result->number = is_have ? 1 : 0;
  return result;
}

const Node* Grammar::conditional() {
  const uint32_t begin = token_.begin;
  const bool on_bool = at("bif");
  advance();
  const Node* pattern = nullptr;
  if (accept("let")) {
    pattern = term();
    expect(":=");
  }
  std::string proof_name = evidence();
  const Node* condition = term();
  const Nested nested(*this);
  forbid_actions("a branch of an 'if' term");
  expect("then");
  const Node* yes = term();
  expect("else");
  const Node* no = continuation();
  const Builder make = from(begin);
  if (pattern != nullptr) {
    return make.match({condition}, {make.alternative({pattern}, yes), make.alternative({make.hole()}, no)});
  }
  if (on_bool) condition = make.ascribe(condition, make.global("Bool"));
  return make.named(Kind::If, std::move(proof_name), {condition, yes, no});
}

const Node* Grammar::match() {
  const uint32_t begin = token_.begin;
  const Node* subjects = discriminants();
  Nodes kids = alternatives(&Grammar::any_term);
  kids.insert(kids.begin(), subjects);
  return from(begin).node(Kind::Match, std::move(kids));
}

// From `match` to `with`.
Node* Grammar::discriminants() {
  const uint32_t start = token_.begin;
  advance();
  while (at("(") && (peek().text == "generalizing" || lexer_.next(peek()).text == ":=")) {
    token_ = after_group(token_);  // (generalizing := ..) and (motive := ..) concern only proofs
  }
  Nodes subjects;
  do {
    const uint32_t begin = token_.begin;
    std::string proof_name = evidence();
    const Node* subject = term();
    subjects.push_back(from(begin).named(Kind::Discriminant, std::move(proof_name), {subject}));
  } while (accept(","));
  expect("with");
  return from(start).group(std::move(subjects));
}

Nodes Grammar::alternatives(const Node* (Grammar::*right_side)()) {
  if (!at("|")) expected("'|'");
  const Nested nested(*this);
  set_column();
  Nodes result;
  while (at("|") && aligned()) {
    const uint32_t begin = token_.begin;
    Nodes rows;
    while (accept("|")) {
      const uint32_t row_begin = token_.begin;
      Nodes patterns = terms();
      rows.push_back(from(row_begin).group(std::move(patterns)));
    }
    const Node* left = from(begin).group(std::move(rows));
    expect("=>");
    const Node* right = (this->*right_side)();
    result.push_back(from(begin).node(Kind::Alternative, {left, right}));
  }
  return result;
}

const Node* Grammar::show() {
  const Token start = token_;
  const bool suffices = at("suffices");
  const Node* type = nullptr;
  const Node* value = nullptr;
  std::string variable;
  {
    const Nested nested(*this);
    if (suffices) set_column();
    advance();
    if (suffices) variable = evidence();
    type = term_before("by");
    if (!at("by")) expect("from");
    value = term();
  }
  if (!suffices) {
    // Unlike an ascription, this has exactly the stated type.
    const Builder make = from(start.begin);
    const Node* shown = make.fresh("this");
    return make.let(shown->text, type, value, shown);
  }
  accept(";");
  const Node* supplied = continuation();
  return from(start.begin).let(variable.empty() ? "this" : variable, type, supplied, value);
}

const Node* Grammar::absurdity() {
  const uint32_t begin = token_.begin;
  if (accept("nofun")) {
    const Builder make = from(begin);
    const Node* variable = make.fresh("x");
    return make.fun({make.binder(variable->text)}, make.match({variable}, {}));
  }
  advance();
  const Nodes subjects = terms();
  return from(begin).match(subjects, {});
}

const Node* Grammar::panic() {
  const uint32_t begin = token_.begin;
  if (accept("unreachable!"))
    return panic_call(begin, from(begin).string("unreachable code has been reached"));
  advance();
  return panic_call(begin, term());
}

const Node* Grammar::panic_call(uint32_t begin, const Node* text) {
  std::string_view module = file_.path();
  module.remove_prefix(module.rfind('/') + 1);
  module = module.substr(0, module.rfind('.'));
  const std::string& name_space = notations_.current_namespace();
  const auto [line, column] = file_.locate(begin);
  const Builder make = from(begin);
  // As text the place is static data, so the code stays the same when the line moves.
  return make.call("Beans.panicAfter",
                   {make.string("PANIC at " + qualify(name_space, declaration_) + ' ' + std::string(module) +
                                ':' + std::to_string(line) + ':' + std::to_string(column - 1) + ": "),
                    text});
}

// The condition of `assert!`, and the panic for when it fails. `debug_assert!` needs its option.
std::pair<const Node*, const Node*> Grammar::assertion() {
  const uint32_t begin = token_.begin;
  const bool checked = at("assert!") || notations_.options().debug_assertions;
  advance();
  const uint32_t start = token_.begin;
  const Node* condition = term();
  const std::string text = "assertion violation: " + file_.text().substr(start, token_.previous_end - start);
  return {checked ? condition : from(begin).global("Bool.true"), panic_call(begin, from(begin).string(text))};
}

// `assert! c; body` and `dbg_trace m; body`.
const Node* Grammar::guarded_term() {
  const uint32_t begin = token_.begin;
  const Node* trace = nullptr;
  std::pair<const Node*, const Node*> check;
  {
    const Nested nested(*this);
    set_column();
    if (accept("dbg_trace")) {
      trace = message();
    } else {
      check = assertion();
    }
  }
  accept(";");
  const Node* body = continuation();
  const Builder make = from(begin);
  if (trace != nullptr) return make.call("dbgTrace", {trace, make.thunk(body)});
  return make.node(Kind::If, {check.first, body, check.second});
}

const Node* Grammar::open_term() {
  const uint32_t begin = token_.begin;
  const TemporaryScope scope(notations_);
  if (at("set_option")) {
    notations_.options() = changed_options();
    expect("in");
    return term();
  }
  const Node* opened = open();
  expect("in");
  const Node* body = term();
  return from(begin).node(Kind::OpenIn, {opened, body});
}

const Node* Grammar::name_literal() {
  const uint32_t begin = token_.begin;
  if (identifier_length(std::string_view(file_.text()).substr(token_.end)) == 0)
    refuse("syntax quotations and checked name literals are");
  advance();
  const std::string text = raw_name();
  return from(begin).node(Kind::Paren, {from(begin).call("String.toName", {from(begin).string(text)})});
}

}  // namespace beans::syntax
