// The elements of `do` blocks. Whatever an element needs done first, such as its nested actions, is
// emitted as elements before it, so do_notation.cpp meets few forms and never searches a term.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

Node* bind(const Builder& make, const Node* variable, const Node* type, const Node* element) {
  return make.named(Kind::DoBind, variable->is(Kind::Hole) ? "_" : variable->text, {type, element});
}

Node* endless_loop(const Builder& make, const Node* body) {
  return make.node(Kind::DoFor, {make.hole(), make.global("Lean.Loop.mk"), body});
}

}  // namespace

const Node* Grammar::do_term() {
  const uint32_t begin = token_.begin;
  advance();
  const Node* body = block();
  return from(begin).node(Kind::Do, body->kids);
}

// `return`, `for`, `try` and `unless` need no `do` before them.
const Node* Grammar::element_term() {
  const uint32_t begin = token_.begin;
  Nodes elements;
  element(elements);
  return from(begin).node(Kind::Do, std::move(elements));
}

const Node* Grammar::nested_action() {
  const uint32_t begin = token_.begin;
  if (context_.actions == nullptr) {
    if (context_.no_actions == nullptr) throw CompileError(here(), "'←' must be inside a 'do' block");
    throw CompileError(
        here(), fmt::format("cannot lift '←' out of {}; start a 'do' block there", context_.no_actions));
  }
  advance();
  const Node* action = sole_element();
  const Node* result = from(begin).fresh("action");
  emit(bind(from(begin), result, nullptr, action));
  return result;
}

const Node* Grammar::block() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  deepen();
  const bool braced = accept("{");
  if (braced) enter_brackets();
  set_column();
  Nodes elements;
  do {
    lengthen();
    element(elements);
    accept(";");
  } while ((braced || aligned()) && at_element());
  if (braced) expect("}");
  return from(begin).node(Kind::Do, std::move(elements));
}

bool Grammar::at_element() const {
  if (at_command(0)) return false;
  return at_term() || at("while") || at("repeat") || at("break") || at("continue");
}

void Grammar::element(Nodes& elements) {
  const Nested nested(*this);
  context_.actions = &elements;
  const bool is_block = at("do");
  const Node* last = bare_element();
  // In Lean the variables of a nested block stay in scope after it. Only `let ... | ...` sees its end.
  const auto branches = [](const Node* inner) { return inner->is(Kind::DoLet) && (*inner)[3] != nullptr; };
  if (is_block && std::none_of(last->kids.begin(), last->kids.end(), branches)) {
    elements.insert(elements.end(), last->kids.begin(), last->kids.end());
  } else {
    elements.push_back(last);
  }
}

// The element after an arrow.
const Node* Grammar::sole_element() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  lengthen();
  // The nested actions of a plain term run just before it, so they can join the enclosing block.
  if (!at("let") && !at("have")) return bare_element();
  Nodes elements;
  element(elements);
  return from(begin).node(Kind::Do, std::move(elements));
}

const Node* Grammar::bare_element() {
  const uint32_t begin = token_.begin;
  if (!at(Type::Symbol)) return action_or_assignment();
  if (at("let") || at("have")) return do_let();
  if (at("if")) return do_if();
  if (at("unless")) return do_unless();
  if (at("for")) return do_for();
  if (at("while") || at("repeat")) return do_loop();
  if (at("try")) return do_try();
  if (at("do")) return do_term();
  if (accept("break")) return from(begin).node(Kind::DoBreak);
  if (accept("continue")) return from(begin).node(Kind::DoContinue);
  if (at("match")) {
    const Node* subjects = discriminants();
    Nodes kids = alternatives(&Grammar::block);
    kids.insert(kids.begin(), subjects);
    return from(begin).node(Kind::DoMatch, std::move(kids));
  }
  if (accept("return")) {
    const Node* value = !token_.starts_line && at_term() ? term() : from(begin).unit();
    return from(begin).node(Kind::DoReturn, {value});
  }
  if (at("assert!") || at("debug_assert!")) {
    const auto [condition, failure] = assertion();
    return from(begin).node(Kind::DoAssert, {condition, failure});
  }
  if (accept("dbg_trace")) {
    const Node* text = message();
    return from(begin).node(Kind::DoTrace, {text});
  }
  if (at("open")) {
    const TemporaryScope scope(notations_);
    const Node* opened = open();
    expect("in");
    const Nested nested(*this);
    deepen();
    Nodes elements{from(begin).node(Kind::DoDefine, {from(begin).node(Kind::OpenIn, {opened})})};
    element(elements);
    return from(begin).node(Kind::Do, std::move(elements));
  }
  return action_or_assignment();
}

const Node* Grammar::do_let() {
  const uint32_t begin = token_.begin;
  const bool is_have = at("have");
  const Nested nested(*this);
  advance();
  const bool is_mutable = accept("mut");
  if (at_word("rec")) {
    const Node* definitions = recursive_group();
    return from(begin).node(Kind::DoDefine, {from(begin).node(Kind::LetRec, {definitions})});
  }
  if (is_mutable || !at_named_definition() || at_let_else()) return do_pattern_let(begin, is_mutable);
  const Node* definition = local_definition(is_have);
  Node* let = from(begin).node(Kind::Let, {definition});
  let->number = is_have ? 1 : 0;
  return from(begin).node(Kind::DoDefine, {let});
}

// `let some x := value | otherwise` starts as a function named `some` would. It differs by a bar that
// opens no alternative: one that no `with`, `fun`, `catch` or inner block comes before.
bool Grammar::at_let_else() {
  Token token = token_;
  while (token.text != ":=" && token.text != "|" && token.type != Type::End) token = after_group(token);
  if (token.text != ":=") return false;
  const bool has_parameters = peek().text != ":=" && peek().text != ":";
  if (!has_parameters && !at_word("none") && !at_word("true") && !at_word("false")) return false;
  if (at_word("some")) return true;
  while (token.type != Type::End && !(token.starts_line && token.column <= context_.column)) {
    const std::string_view text = token.text;
    if (text == "with" || text == "do" || text == "by" || text == "matches" || text == "let" || text == ";")
      break;
    const Token next = after_group(token);
    if (next.text == "|") return text != "fun" && text != "catch" && next.column > context_.column;
    token = next;
  }
  return false;
}

const Node* Grammar::do_pattern_let(uint32_t begin, bool is_mutable) {
  const Node* pattern = term();
  const Node* type = optional_type();
  const Node* value = nullptr;
  if (accept("←")) {
    const Node* action = sole_element();
    const bool is_variable = is_simple_name(pattern) || pattern->is(Kind::Hole);
    if (is_variable && !(at("|") && indented())) {
      Node* result = bind(Builder(arena_, pattern->span), pattern, type, action);
      result->number = is_mutable ? 1 : 0;
      return result;
    }
    value = Builder(arena_, action->span).fresh("value");
    emit(bind(from(begin), value, std::exchange(type, nullptr), action));
  } else {
    if (!accept(":=")) expected("':=' or '←'");
    value = term();
  }
  const Builder make = from(begin);
  const Node* otherwise = indented() && accept("|") ? block() : nullptr;
  Node* result = make.node(Kind::DoLet, {pattern, type, value, otherwise});
  result->number = is_mutable ? 1 : 0;
  return result;
}

const Node* Grammar::do_if() {
  const uint32_t begin = token_.begin;
  advance();
  return do_branch(begin, &Grammar::do_else, "then");
}

// A condition or `let pattern := value`, `keyword`, a block, and what `otherwise` reads.
const Node* Grammar::do_branch(uint32_t begin, const Node* (Grammar::*otherwise)(),
                               std::string_view keyword) {
  const Node* pattern = accept("let") ? term() : nullptr;
  if (pattern != nullptr && !at("←")) expect(":=");
  std::string proof_name = evidence();
  const Node* condition = term_before(keyword);
  const Builder make = from(begin);
  expect(keyword);
  const Node* yes = block();
  const Node* no = (this->*otherwise)();
  if (pattern == nullptr) return make.named(Kind::DoIf, std::move(proof_name), {condition, yes, no});
  return make.match({condition}, {make.alternative({pattern}, yes), make.alternative({make.hole()}, no)},
                    Kind::DoMatch);
}

const Node* Grammar::do_else() {
  const uint32_t begin = token_.previous_end;
  if (!aligned() || !accept("else")) return from(begin).node(Kind::Do);
  if (!at("if") || token_.starts_line) return block();
  const Nested nested(*this);
  lengthen();
  Nodes elements;
  element(elements);
  return from(begin).node(Kind::Do, std::move(elements));
}

const Node* Grammar::do_break() {
  const Builder make = from(token_.previous_end);
  return make.node(Kind::Do, {make.node(Kind::DoBreak)});
}

const Node* Grammar::do_unless() {
  const uint32_t begin = token_.begin;
  advance();
  const Node* condition = term_before("do");
  const Builder make = from(begin);
  expect("do");
  return make.node(Kind::DoIf, {condition, make.node(Kind::Do), block()});
}

// Collections after the first are read as streams, and the loop ends with the shortest.
const Node* Grammar::do_for() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  std::string proof_name;
  std::vector<std::pair<const Node*, const Node*>> sources;
  do {
    lengthen();
    advance();
    if (sources.empty()) proof_name = evidence();
    const Node* pattern = term();
    expect("in");
    sources.emplace_back(pattern, term_before("do"));
  } while (at(","));
  const Builder head = from(begin);
  expect("do");
  const Node* body = block();
  for (; sources.size() > 1; sources.pop_back()) {
    const auto [pattern, collection] = sources.back();
    const Builder make(arena_, collection->span);
    const Node* stream = make.fresh("stream");
    const Node* rest = make.fresh("rest");
    Node* start =
        make.node(Kind::DoLet, {stream, nullptr, make.call("Std.ToStream.toStream", {collection}), nullptr});
    start->number = 1;
    emit(start);
    const Node* step = make.node(Kind::Do, {make.node(Kind::DoAssign, {stream, nullptr, rest}), body});
    const Nodes cases{make.alternative({make.call("Option.some", {make.tuple({pattern, rest})})}, step),
                      make.alternative({make.global("Option.none")}, do_break())};
    body = make.node(Kind::Do, {make.match({make.call("Std.Stream.next?", {stream})}, cases, Kind::DoMatch)});
  }
  return head.named(Kind::DoFor, std::move(proof_name), {sources[0].first, sources[0].second, body});
}

// `while`, `repeat` and `repeat ... until`. The nested actions of a condition run at every turn.
const Node* Grammar::do_loop() {
  const uint32_t begin = token_.begin;
  const Builder make(arena_, here());
  const Nested nested(*this);
  Nodes turn;
  context_.actions = &turn;
  if (accept("while")) {
    emit(do_branch(begin, &Grammar::do_break, "do"));
    return endless_loop(make, make.node(Kind::Do, std::move(turn)));
  }
  advance();
  turn = block()->kids;
  if (aligned() && accept("until")) {
    const Node* condition = term();
    emit(make.node(Kind::DoIf, {condition, do_break(), make.node(Kind::Do)}));
  }
  Node* loop = endless_loop(make, make.node(Kind::Do, std::move(turn)));
  loop->number = 1;
  return loop;
}

const Node* Grammar::do_try() {
  const Span keyword = here();
  advance();
  Nodes kids{block(), nullptr};
  // A handler that stands left of this block belongs to an enclosing `try`, unless this one has none yet.
  const auto continues = [&](std::string_view word) { return at(word) && (aligned() || kids.size() == 2); };
  while (continues("catch")) kids.push_back(do_catch());
  if (continues("finally")) {
    advance();
    kids[1] = block();
  }
  if (kids.size() == 2 && kids[1] == nullptr) expected("'catch' or 'finally'");
  return Builder(arena_, keyword).node(Kind::DoTry, std::move(kids));
}

const Node* Grammar::do_catch() {
  const Builder make(arena_, here());
  advance();
  if (at("|")) {
    const Node* error = make.fresh("error");
    const Node* handler = make.match({error}, alternatives(&Grammar::block), Kind::DoMatch);
    return make.named(Kind::DoCatch, error->text, {nullptr, make.node(Kind::Do, {handler})});
  }
  std::string error = name_or_hole();
  const Node* type = optional_type();
  expect("=>");
  return make.named(Kind::DoCatch, std::move(error), {type, block()});
}

const Node* Grammar::action_or_assignment() {
  const uint32_t begin = token_.begin;
  const Node* first = unnested_term();
  if (first->is(Kind::Do) && first->number == 1) return first;
  const Node* type = nullptr;
  if (at(":") && is_simple_name(first)) {
    // Without an assignment after it, this is the colon of an ascription around the block.
    Token token = token_;
    do token = after_group(token);
    while (token.type != Type::End && !token.starts_line && token.text != ")" && token.text != ":=" &&
           token.text != "←");
    if (token.text == ":=" || token.text == "←") type = optional_type();
  }
  if (accept(":=")) {
    const Node* value = term();
    return from(begin).node(Kind::DoAssign, {first, type, value});
  }
  if (!at("←") || !indented()) return from(begin).node(Kind::DoAction, {first});
  advance();
  const Node* action = sole_element();
  const Builder make = from(begin);
  if (first->is(Kind::Hole)) return bind(make, first, type, action);
  if (type == nullptr && is_simple_name(first)) type = make.node(Kind::TypeOf, {first});
  const Node* value = make.fresh("value");
  emit(bind(make, value, type, action));
  return make.node(Kind::DoAssign, {first, nullptr, value});
}

}  // namespace beans::syntax
