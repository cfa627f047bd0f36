// Terms by precedence climbing: what starts one, and the operators, fields and arguments that extend it.
#include <unordered_map>

#include "compiler/syntax/dotted_names.h"
#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

std::string included_path(const Node* path) {
  if (path->is(Kind::StringLit)) return path->text;
  if (path->is(Kind::Paren)) return included_path((*path)[0]);
  if (path->text == "HDiv.hDiv") return included_path((*path)[0]) + "/" + included_path((*path)[1]);
  throw CompileError(path->span, "'include_str' takes string literals, joined by '/'");
}

}  // namespace

const Grammar::Opening* Grammar::opening(std::string_view symbol) {
  using precedence::argument, precedence::lead, precedence::max;
  using G = Grammar;
  static const std::unordered_map<std::string_view, Opening> openings = {
      {"(", {&G::parenthesized, max}},
      {"[", {&G::list_or_range, max}},
      {"#[", {&G::sequence_literal, max}},
      {"#v[", {&G::sequence_literal, max}},
      {"⟨", {&G::sequence_literal, max}},
      {"{", {&G::braces, max}},
      {".", {&G::dotted, max}},
      {"·", {&G::placeholder, max}},
      {"_", {&G::constant, max}},
      {"?", {&G::constant, max}},
      {".(", {&G::constant, max}},
      {"∅", {&G::constant, max}},
      {"*...*", {&G::constant, max}},
      {"decl_name%", {&G::constant, max}},
      {"sorry", {&G::constant, max}},
      {"Type", {&G::sort, max}},
      {"Sort", {&G::sort, max}},
      {"Prop", {&G::sort, max}},
      {"-", {&G::prefixed, 75}},
      {"~~~", {&G::prefixed, 100}},
      {"!", {&G::prefixed, max}},
      {"¬", {&G::prefixed, max}},
      {"↑", {&G::prefixed, max}},
      {"@", {&G::prefixed, max}},
      {"@&", {&G::prefixed, max}},
      {"*...", {&G::prefixed, max}},
      {"*...=", {&G::prefixed, max}},
      {"nat_lit", {&G::prefixed, max}},
      {"include_str", {&G::prefixed, max}},
      {"type_of%", {&G::prefixed, max}},
      {"unsafe", {&G::prefixed, lead}},
      {"println!", {&G::prefixed, lead}},
      {"s!", {&G::interpolated_string, max}},
      {"f!", {&G::interpolated_string, max}},
      {"fun", {&G::function, max}},
      {"∀", {&G::quantifier, lead}},
      {"∃", {&G::quantifier, lead}},
      {"Σ", {&G::quantifier, lead}},
      {"Σ'", {&G::quantifier, lead}},
      {"let", {&G::let, lead}},
      {"have", {&G::let, lead}},
      {"if", {&G::conditional, lead}},
      {"bif", {&G::conditional, lead}},
      {"match", {&G::match, lead}},
      {"nomatch", {&G::absurdity, max}},
      {"nofun", {&G::absurdity, max}},
      {"show", {&G::show, lead}},
      {"suffices", {&G::show, lead}},
      {"by", {&G::proof, argument}},
      {"calc", {&G::proof, argument}},
      {"‹", {&G::proof, max}},
      {"panic!", {&G::panic, lead}},
      {"unreachable!", {&G::panic, argument}},
      {"assert!", {&G::guarded_term, lead}},
      {"debug_assert!", {&G::guarded_term, lead}},
      {"dbg_trace", {&G::guarded_term, lead}},
      {"open", {&G::open_term, lead}},
      {"set_option", {&G::open_term, lead}},
      {"do", {&G::do_term, argument}},
      {"return", {&G::element_term, lead}},
      {"for", {&G::element_term, lead}},
      {"try", {&G::element_term, lead}},
      {"unless", {&G::element_term, lead}},
      {"←", {&G::nested_action, precedence::pipe}},
      {"`", {&G::name_literal, max}},
  };
  const auto found = openings.find(symbol);
  return found == openings.end() ? nullptr : &found->second;
}

const Node* Grammar::term(int level) {
  const Nested nested(*this);
  deepen();
  return unnested_term(level);
}

// An operand, an argument or an action, which nobody thinks of as nested. The caller counts a link for it.
const Node* Grammar::unnested_term(int level) {
  const Nested nested(*this);
  const uint32_t begin = token_.begin;
  Term left = leading(level);
  while (extend(left, begin, level)) lengthen();
  return left.node;
}

const Node* Grammar::term_before(std::string_view terminator) {
  const Nested nested(*this);
  context_.terminator = terminator;
  return term();
}

// The rest of a chain, such as the body of a `let` or what follows `::`.
const Node* Grammar::continuation(int level) {
  const Nested nested(*this);
  lengthen();
  return unnested_term(level);
}

Nodes Grammar::terms() {
  Nodes result;
  do result.push_back(term());
  while (accept(","));
  return result;
}

bool Grammar::at_term(int level) const {
  if (!at(Type::Symbol)) return !at(Type::End) && !at(Type::HashCommand) && !at(Type::Unknown);
  if (token_.text == context_.terminator) return false;
  if (at_antiquotation()) return true;
  const Opening* start = opening(token_.text);
  return (start != nullptr && start->level >= level) || starts_notation(level);
}

Grammar::Term Grammar::leading(int level) {
  if (at(Type::Name)) return {variable()};
  if (!at(Type::Symbol)) {
    if (!at_term()) expected("a term");
    return {literal()};
  }
  if (at_antiquotation()) return {antiquotation()};
  if (Term result; use_notation(result, token_.begin, level)) return result;
  if (at_dependent_type(level)) return {dependent_type(), precedence::arrow};
  const Opening* start = opening(token_.text);
  if (token_.symbol->is_reserved)
    refuse("'" + token_.symbol->spelling + "' belongs to a syntax extension, which is");
  if (start == nullptr) expected("a term");
  return {(this->*start->parse)(), start->level};
}

bool Grammar::extend(Term& left, uint32_t begin, int level) {
  if (at(Type::Symbol) && !at_antiquotation()) {
    if (use_notation(left, begin, level)) return true;
    if (const Operator* infix = token_.symbol->infix) {
      if (infix->level < level || left.level < infix->left) return false;
      advance();
      const Node* right = continuation(infix->right);
      left = {infix->expand(from(begin), left.node, right), infix->level};
      return true;
    }
    if (!token_.after_space && extend_adjacent(left, begin)) return true;
    if (level <= precedence::pipe && at("|>.")) {
      const Node* field = projection(left.node, begin);
      const Nodes rest = arguments();
      left = {from(begin).apply(field, rest)};
      return true;
    }
    if (level <= precedence::relation && accept("matches")) {
      left = {matches(left.node, begin), precedence::relation};
      return true;
    }
    if (const char* postfix = at("⁻¹")      ? "Inv.inv"
                              : at("...*")  ? "Std.Rci.mk"
                              : at("<...*") ? "Std.Roi.mk"
                                            : nullptr) {
      advance();
      left = {from(begin).call(postfix, {left.node})};
      return true;
    }
  }
  if (level > precedence::lead || left.level < precedence::max || !at_argument()) return false;
  const Nodes rest = arguments();
  left = {from(begin).apply(left.node, rest), precedence::lead};
  return true;
}

// What follows a term with no space between.
bool Grammar::extend_adjacent(Term& left, uint32_t begin) {
  if (at(".")) {
    left = {projection(left.node, begin)};
  } else if (at("[")) {
    left = {index(left.node, begin)};
  } else if (at(".{")) {
    token_ = after_group(token_);  // universe levels
  } else if (left.node->is(Kind::NatLit) && accept("#")) {
    const Node* width = term(precedence::max);
    left = {from(begin).call("BitVec.ofNat", {width, left.node})};
  } else {
    return false;
  }
  return true;
}

bool Grammar::at_argument() const {
  return token_.after_space && indented() && (at_term(precedence::argument) || at(".."));
}

Nodes Grammar::arguments() {
  const Nested outer(*this);
  Nodes result;
  while (at_argument()) {
    lengthen();
    const uint32_t begin = token_.begin;
    const Token next = at("(") ? peek() : Token();
    if (accept("..")) {
      result.push_back(from(begin).node(Kind::Ellipsis));
    } else if (next.type == Type::Name && lexer_.next(next).text == ":=") {
      const Nested nested(*this);
      enter_brackets();
      advance();
      std::string parameter = name();
      advance();
      const Node* value = term();
      expect(")");
      result.push_back(from(begin).argument(std::move(parameter), value));
    } else {
      result.push_back(unnested_term(precedence::argument));
    }
  }
  return result;
}

// At the dot. Digits are read here, or the lexer would take the `1.2` of `p.1.2` for a number.
const Node* Grammar::projection(const Node* receiver, uint32_t begin) {
  const std::string& text = file_.text();
  const uint32_t start = token_.end;
  const uint32_t digits_end = std::min(text.find_first_not_of("0123456789", start), text.size());
  seek(digits_end);
  if (digits_end == start && token_.after_space)
    throw CompileError(span_from(start), "expected a field after '.'");
  const std::string path = digits_end > start ? text.substr(start, digits_end - start) : raw_name();
  return from(begin).project(receiver, path);
}

const Node* Grammar::matches(const Node* subject, uint32_t begin) {
  Nodes rows;
  do {
    const Node* pattern = term(precedence::relation + 1);
    rows.push_back(from(begin).group({pattern}));
  } while (indented() && accept("|"));
  const Builder make = from(begin);
  const Node* test =
      make.match({subject}, {make.node(Kind::Alternative, {make.group(rows), make.global("Bool.true")}),
                             make.alternative({make.hole()}, make.global("Bool.false"))});
  return make.ascribe(test, make.global("Bool"));
}

const Node* Grammar::variable() {
  const uint32_t begin = token_.begin;
  const Node* result = identifier();
  if (token_.after_space || !(at("@") || at("@["))) return result;
  seek(token_.begin + 1);
  evidence();
  const Node* pattern = term(precedence::max);
  return from(begin).named(Kind::NamedPattern, result->text, {pattern});
}

// `.name`, or a lone dot for `·`.
const Node* Grammar::dotted() {
  const uint32_t begin = token_.begin;
  if (identifier_length(std::string_view(file_.text()).substr(token_.end)) == 0) return placeholder();
  advance();
  const std::string path = raw_name();
  const size_t dot = path.find('.');
  const Node* head = from(begin).named(Kind::DotIdent, path.substr(0, dot));
  return dot == std::string::npos ? head : from(begin).project(head, std::string_view(path).substr(dot + 1));
}

const Node* Grammar::placeholder() {
  const Builder make(arena_, here());
  advance();
  const Node* result = make.fresh("x");
  placeholders_.push_back(make.binder(result->text));
  return result;
}

const Node* Grammar::prefixed() {
  const uint32_t begin = token_.begin;
  const std::string_view symbol = token_.text;
  advance();
  const auto call = [&](const char* function, const Node* operand) {
    return from(begin).call(function, {operand});
  };
  const auto wrap = [&](Kind kind, const Node* operand) { return from(begin).node(kind, {operand}); };
  if (symbol == "!") return call("Bool.not", term(40));
  if (symbol == "¬") return call("Not", term(40));
  if (symbol == "~~~") return call("Complement.complement", term(100));
  if (symbol == "*...") return call("Std.Rio.mk", term());
  if (symbol == "*...=") return call("Std.Ric.mk", term());
  if (symbol == "↑") return wrap(Kind::Coerce, term(precedence::max));
  if (symbol == "@") return wrap(Kind::Explicit, term(precedence::max));
  if (symbol == "type_of%") return wrap(Kind::TypeOf, term(precedence::max));
  if (symbol == "@&") return term(precedence::lead);
  if (symbol == "-") {
    const Node* operand = term(75);
    return from(begin).named(Kind::Arithmetic, "Neg.neg", {operand});
  }
  if (symbol == "include_str") {
    const std::string path = included_path(term());
    return from(begin).named(Kind::FileText, path);
  }
  if (symbol == "nat_lit") {
    const Node* value = term(precedence::max);
    return from(begin).ascribe(value, from(begin).global("Nat"));
  }
  if (symbol == "println!") {
    const Node* action = call("IO.println", message());
    return from(begin).ascribe(action, call("IO", from(begin).global("Unit")));
  }
  return term();  // unsafe
}

const Node* Grammar::constant() {
  const Builder make(arena_, here());
  if (accept("∅")) return make.global("EmptyCollection.emptyCollection");
  if (accept("*...*")) return make.global("Std.Rii.mk");
  if (accept("decl_name%")) {
    const Node* text = make.string(qualify(notations_.current_namespace(), declaration_));
    return make.node(Kind::Paren, {make.call("String.toName", {text})});
  }
  if (accept("sorry")) return make.node(Kind::Sorry);
  if (accept("?")) {
    name_or_hole();
  } else {
    token_ = after_group(token_);  // `_`, or the inaccessible pattern `.(e)`
  }
  return make.hole();
}

const Node* Grammar::sort() {
  const uint32_t begin = token_.begin;
  if (accept("Prop")) return from(begin).named(Kind::Sort, "Prop");
  advance();
  for (bool takes_many = at_word("max") || at_word("imax");
       token_.after_space && indented() && (at_name_or_hole() || at(Type::Natural) || at("("));) {
    token_ = after_group(token_);
    if (!takes_many) break;
  }
  return from(begin).named(Kind::Sort, "Type");
}

}  // namespace beans::syntax
