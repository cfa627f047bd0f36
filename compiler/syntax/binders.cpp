// Binders, and the local definitions of `let`, `let rec` and `where`.
#include "compiler/syntax/grammar.h"

namespace beans::syntax {

Token Grammar::after_names(Token token) {
  while (token.type == Type::Name || token.text == "_") token = lexer_.next(token);
  return token;
}

// Whether the group that `bracket` opens reads as a binder and not as a pattern.
bool Grammar::opens_binder(const Token& bracket) {
  if (bracket.text == "⦃") return true;
  const Token first = lexer_.next(bracket);
  if (bracket.text == "[") {
    Token token = first;
    while (token.type != Type::End && token.text != "," && token.text != "]") token = after_group(token);
    return token.text == "]" && token.begin != first.begin;
  }
  if (bracket.text != "(" && bracket.text != "{") return false;
  const Token next = after_names(first);
  if (next.begin == first.begin) return false;
  // `{ x : α // p x }` is a subtype.
  for (Token token = next; bracket.text == "{" && token.type != Type::End && token.text != "}";
       token = after_group(token)) {
    if (token.text == "//") return false;
  }
  return next.text == ":" || next.text == (bracket.text == "(" ? ":=" : "}");
}

bool Grammar::at_dependent_type(int level) {
  if (level > precedence::product || !at_bracketed_binder() || !opens_binder(token_)) return false;
  const std::string_view next = after_group(token_).text;
  if (next == "→") return level <= precedence::arrow;
  return at("(") && (next == "×" || next == "×'");
}

// `(x : α) → β` and `(x : α) × β`.
const Node* Grammar::dependent_type() {
  const uint32_t begin = token_.begin;
  Nodes variables;
  bracketed_binder(variables);
  if (accept("→")) {
    const Node* body = term();
    return from(begin).node(Kind::Pi, {from(begin).group(std::move(variables)), body});
  }
  const char* former = at("×") ? "Sigma" : "PSigma";
  advance();
  const Node* body = term(precedence::product);
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    body = from(begin).call(former, {from(begin).fun({*variable}, body)});
  }
  return body;
}

void Grammar::bracketed_binder(Nodes& binders) {
  const uint32_t begin = token_.begin;
  const std::string_view bracket = token_.text;
  const Nested nested(*this);
  enter_brackets();
  advance();
  if (bracket == "[") {
    const std::string variable = evidence();
    const Node* type = term();
    expect("]");
    binders.push_back(from(begin).binder(variable.empty() ? "_" : variable, type, BinderStyle::Instance));
    return;
  }
  const bool doubled = bracket == "{" && accept("{");
  std::vector<Node*> variables;
  do {
    const Builder make(arena_, here());
    variables.push_back(
        make.binder(name_or_hole(), nullptr, bracket == "(" ? BinderStyle::Explicit : BinderStyle::Implicit));
  } while (at_name_or_hole());
  const bool typed = accept(":");
  const bool borrowed = typed && accept("@&");
  const Node* type = typed ? term() : nullptr;
  const Node* fallback = accept(":=") ? term() : nullptr;
  if (doubled) expect("}");
  expect(bracket == "(" ? ")" : bracket == "{" ? "}" : "⦄");
  for (Node* variable : variables) {
    variable->kids = {type, fallback};
    variable->borrowed = borrowed;
    binders.push_back(variable);
  }
}

Nodes Grammar::binders() {
  const Nested nested(*this);
  Nodes result;
  while (true) {
    lengthen();
    if (at_bracketed_binder() && aligned()) {
      bracketed_binder(result);
    } else if (at_name_or_hole() && indented()) {
      const Builder make(arena_, here());
      result.push_back(make.binder(name_or_hole()));
    } else {
      return result;
    }
  }
}

// Binders that may end in one type for all, as in `∀ a b : Nat`.
Nodes Grammar::typed_binders() {
  const Nested nested(*this);
  context_.column = -1;
  Nodes result = binders();
  if (const Node* type = optional_type()) {
    for (const Node*& binder : result) binder = Builder(arena_, binder->span).binder(binder->text, type);
  }
  return result;
}

const Node* Grammar::optional_type() { return accept(":") ? term() : nullptr; }

Grammar::Parameters Grammar::parameters() {
  const Nested nested(*this);
  Parameters result;
  while (at_term(precedence::max) || at("⦃")) {
    lengthen();
    if (at_bracketed_binder() && opens_binder(token_)) {
      bracketed_binder(result.binders);
      continue;
    }
    const Node* pattern = term(precedence::max);
    const Builder make(arena_, pattern->span);
    if (is_simple_name(pattern) || pattern->is(Kind::Hole)) {
      result.binders.push_back(make.binder(pattern->is(Kind::Hole) ? "_" : pattern->text));
    } else {
      const bool typed = pattern->is(Kind::Ascription);
      const Node* variable = make.fresh("x");
      result.binders.push_back(make.binder(variable->text, typed ? (*pattern)[1] : nullptr));
      result.patterns.emplace_back(variable, typed ? (*pattern)[0] : pattern);
    }
  }
  return result;
}

const Node* Grammar::abstract(uint32_t begin, const Parameters& parameters, const Node* body) {
  for (auto entry = parameters.patterns.rbegin(); entry != parameters.patterns.rend(); ++entry) {
    const auto [variable, pattern] = *entry;
    const Builder make(arena_, pattern->span);
    body = make.match({variable}, {make.alternative({pattern}, body)});
  }
  return from(begin).fun(parameters.binders, body);
}

// Alternatives as a function of as many arguments as they have patterns.
const Node* Grammar::equations(bool binds_implicits, bool takes_where) {
  const uint32_t begin = token_.begin;
  const Nodes cases = alternatives(&Grammar::any_term);
  const Builder make = from(begin);
  const Node* first_row = (*(*cases.front())[0])[0];
  Nodes variables;
  Nodes header;
  for (size_t count = first_row->kids.size(); count > 0; --count) {
    variables.push_back(make.fresh("x"));
    header.push_back(make.binder(variables.back()->text));
  }
  const Node* body = make.match(variables, cases);
  const Node* result = make.fun(std::move(header), takes_where ? with_where(body) : body);
  return binds_implicits ? make.node(Kind::Explicit, {result}) : result;
}

// Whether a `let` goes on with a name and binders, and not with a pattern.
bool Grammar::at_named_definition() {
  if (at(":") || at(":=")) return true;
  if (!at_name_or_hole() || lexer_.spelling(token_).find('.') != std::string_view::npos) return false;
  Token token = after_names(token_);
  const auto is_lone_name = [&](const Token& bracket) {
    const Token inner = lexer_.next(bracket);
    return bracket.text == "(" && inner.type == Type::Name && lexer_.next(inner).text == ")";
  };
  while (opens_binder(token) || is_lone_name(token)) token = after_names(after_group(token));
  if (token.text == ":" && peek().begin == token.begin) {
    // The type of `let x : T ← action` has to be passed to see the arrow.
    while (token.type != Type::End && token.text != ":=" && token.text != "←" && token.text != "|" &&
           !(token.starts_line && token.column <= context_.column)) {
      token = after_group(token);
    }
    return token.text != "←";
  }
  return token.text == ":" || token.text == ":=" || token.text == "|";
}

Node* Grammar::local_definition(bool is_have) {
  const uint32_t begin = token_.begin;
  std::string variable = at_name_or_hole() ? name_or_hole() : is_have ? "this" : "_";
  const Builder make = from(begin);
  const Nested nested(*this);
  Nodes header = [&] {
    const Nested anywhere(*this);  // its `:=` is still to come, so they cannot be taken for what follows it
    context_.column = 0;
    return binders();
  }();
  if (!header.empty()) forbid_actions("a function");
  const Node* type = optional_type();
  const Node* value = nullptr;
  if (at("|")) {
    forbid_actions("a function");
    value = equations(true);
  } else {
    expect(":=");
    value = term();
  }
  return make.definition(std::move(variable), std::move(header), type, value);
}

const Node* Grammar::recursive_definition() {
  Nodes marks = modifiers();
  if (!at_name_or_hole()) expected("a name");
  Node* result = local_definition();
  result->kids[3] = Builder(arena_, result->span).group(std::move(marks));
  skip_termination_hints();
  return result;
}

// At the `rec` of `let rec`.
const Node* Grammar::recursive_group() {
  const uint32_t begin = token_.begin;
  advance();
  Nodes definitions;
  do definitions.push_back(recursive_definition());
  while (accept(","));
  return from(begin).group(std::move(definitions));
}

// What may follow the value of a declaration: termination hints, and helpers that `body` sees.
const Node* Grammar::with_where(const Node* body) {
  skip_termination_hints();
  const uint32_t begin = token_.begin;
  if (!accept("where")) return body;
  const Nested nested(*this);
  set_column();
  Nodes definitions;
  while (!at("finally")) {
    definitions.push_back(recursive_definition());
    const Token next = at("@[") ? after_group(token_) : token_;
    const bool more = accept(";") || (token_.starts_line && aligned() && next.type == Type::Name);
    if (!more) break;
  }
  if (accept("finally")) skip_tactics(1);
  skip_termination_hints();
  if (definitions.empty()) return body;
  return Builder(arena_, body->span).node(Kind::LetRec, {from(begin).group(std::move(definitions)), body});
}

}  // namespace beans::syntax
