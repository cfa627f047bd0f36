// Macros that are only notation: tokens and terms that stand for one quoted term or `do` element.
// Nothing runs at compile time. An antiquotation `$x` is a variable named "$x".
#include "compiler/syntax/grammar.h"

namespace beans::syntax {

// `macro`, `syntax` or `macro_rules`. Null, with nothing read, if it has any other form.
const Node* Grammar::macro_command(const Nodes& modifiers) {
  const Token keyword = token_;
  try {
    if (accept("macro_rules")) {
      while (accept("|")) macro_rule();
      if (!starts_command()) expected("a command");
      return from(keyword.begin).group();
    }
    Notation notation = macro_syntax(modifiers);
    if (keyword.text == "macro") {
      expect("=>");
      notation.meaning = quotation();
    }
    if (!starts_command()) expected("a command");
    const Node* result = notation.command;
    notations_.declare(arena_, std::move(notation));
    return result;
  } catch (const CompileError&) {
    token_ = keyword;
    return nullptr;
  }
}

// From the keyword to the category.
Notation Grammar::macro_syntax(const Nodes& modifiers) {
  const uint32_t begin = token_.begin;
  const bool has_names = at("macro");
  advance();
  Notation notation{.reach = reach_of(modifiers)};
  const int level = notation_level(-1);
  while (at("(") && lexer_.next(peek()).text == ":=") token_ = after_group(token_);
  while (!at(":")) {
    if (at(Type::String)) {
      notation.parts.push_back({true, notation_token(), 0});
      continue;
    }
    const std::string variable = "$" + (has_names ? evidence() : "");
    const std::string category = name();
    if (category == "term") {
      notation.parts.push_back({false, variable, token_.after_space ? 0 : notation_level(0)});
    } else if (category == "ident" || category == "num" || category == "str") {
      notation.parts.push_back({false, variable, precedence::max});
    } else {
      expected("a term, name or literal");
    }
  }
  advance();
  if (!at_word("term") && !at_word("doElem")) expected("'term' or 'doElem'");
  advance();
  complete_notation(notation, level, begin);
  return notation;
}

void Grammar::macro_rule() {
  const Node* pattern = quotation();
  if (pattern->is(Kind::Do) && pattern->kids.size() == 1 && (*pattern)[0]->is(Kind::DoAction))
    pattern = (*(*pattern)[0])[0];
  expect("=>");
  if (!notations_.define(arena_, pattern, quotation())) expected("a use of a 'syntax'");
}

const Node* Grammar::quotation() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  enter_brackets();
  context_.in_quotation = true;
  expect("`");
  expect("(");
  const bool is_element = at_word("doElem") && peek().text == "|";
  if (is_element || (at_word("term") && peek().text == "|")) token_ = lexer_.next(peek());
  Nodes elements;
  if (is_element) element(elements);
  Node* result =
      is_element ? from(begin).node(Kind::Do, std::move(elements)) : from(begin).node(Kind::Paren, {term()});
  expect(")");
  if (!placeholders_.empty()) expected("parentheses around '·'");
  if (!is_element) return (*result)[0];
  result->number = 1;
  return result;
}

bool Grammar::at_antiquotation() const {
  return context_.in_quotation && at("$") &&
         (file_.text()[token_.end] == '(' ||
          identifier_length(std::string_view(file_.text()).substr(token_.end)) > 0);
}

// `$x` or `$(x)`, perhaps with a category: `$x:ident`.
const Node* Grammar::antiquotation() {
  const uint32_t begin = token_.begin;
  advance();
  const bool parenthesized = accept("(");
  std::string variable = "$" + name();
  if (parenthesized) expect(")");
  if (at(":") && !token_.after_space) token_ = lexer_.next(peek());
  return from(begin).ident(std::move(variable));
}

}  // namespace beans::syntax
