// Terms in brackets: tuples, `·` functions, lists, ranges, indexing, subtypes and structure instances.
#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

// "Std.Rco" for a term written as such a range, or "".
std::string range_type(const Node* term) {
  const Node* head = term->is(Kind::App) ? (*term)[0] : term;
  const bool is_range =
      head->is(Kind::Global) && head->text.starts_with("Std.R") && head->text.ends_with(".mk");
  return is_range ? head->text.substr(0, head->text.rfind('.')) : "";
}

}  // namespace

const Node* Grammar::parenthesized() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  enter_brackets();
  advance();
  Nodes outer_placeholders = std::exchange(placeholders_, {});
  Nodes parts;
  while (!at(")")) {
    lengthen();
    parts.push_back(term());
    if (!accept(",")) break;
  }
  Nodes own_placeholders = std::exchange(placeholders_, std::move(outer_placeholders));
  const bool ascribed = accept(":");
  const Node* type = ascribed && !at(")") ? term() : nullptr;
  expect(")");
  const Builder make = from(begin);
  const Node* inner = make.fun(std::move(own_placeholders), make.tuple(parts));
  if (ascribed) return make.ascribe(inner, type);
  return parts.empty() ? inner : make.node(Kind::Paren, {inner});
}

Nodes Grammar::items(std::string_view closing) {
  Nodes result;
  while (!at(closing)) {
    lengthen();
    result.push_back(term());
    if (!accept(",")) break;
  }
  expect(closing);
  return result;
}

const Node* Grammar::sequence_literal() {
  const uint32_t begin = token_.begin;
  const std::string_view bracket = token_.text;
  const Nested nested(*this);
  enter_brackets();
  advance();
  const Nodes parts = items(bracket == "⟨" ? "⟩" : "]");
  const Builder make = from(begin);
  if (bracket == "⟨") return make.node(Kind::AnonymousCtor, parts);
  const Node* array = make.node(Kind::ArrayLit, parts);
  if (bracket == "#[") return array;
  const Node* size = make.argument("n", make.natural(parts.size()));
  return make.node(Kind::Paren, {make.call("Vector.mk", {size, array, make.proof()})});
}

const Node* Grammar::list_or_range() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  enter_brackets();
  advance();
  if (accept("]")) return from(begin).node(Kind::ListLit);
  const Node* first = at(":") ? from(begin).natural(0) : term();
  if (accept(":")) {
    const Node* stop = term();
    const Node* step = accept(":") ? term() : from(begin).natural(1);
    expect("]");
    return from(begin).call("Std.Legacy.Range.mk", {first, stop, step, from(begin).proof()});
  }
  if (!at("]") && !accept(",")) expected("',' or ']'");
  Nodes parts = items("]");
  parts.insert(parts.begin(), first);
  return from(begin).node(Kind::ListLit, std::move(parts));
}

const Node* Grammar::index(const Node* collection, uint32_t begin) {
  const Node* position = nullptr;
  {
    const Nested nested(*this);
    enter_brackets();
    advance();
    position = at(":") ? from(begin).natural(0) : term();
    if (accept(":")) {
      Nodes bounds{collection, position};
      if (!at("]")) bounds.push_back(term());
      expect("]");
      return from(begin).node(Kind::Paren, {from(begin).call("Array.toSubarray", bounds)});
    }
  }
  const auto call = [&](const std::string& function, bool takes_proof) {
    const Builder make = from(begin);
    Nodes operands{collection, position};
    if (takes_proof) operands.push_back(make.proof());
    return make.call(function, operands);
  };
  if (accept("]'")) {
    term(precedence::max);
    return call("GetElem.getElem", true);
  }
  expect("]");
  if (!token_.after_space && accept("!")) return call("GetElem?.getElem!", false);
  if (!token_.after_space && accept("?")) return call("GetElem?.getElem?", false);
  const std::string range = range_type(position);
  return range.empty() ? call("GetElem.getElem", true) : call(range + ".Sliceable.mkSlice", false);
}

const Node* Grammar::braces() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  enter_brackets();
  advance();
  // The first telling token outside inner brackets decides what the braces hold.
  bool typed = false;
  for (Token token = token_; token.type != Type::End; token = after_group(token)) {
    const std::string_view text = token.text;
    if (text == "//") return subtype(begin);
    if (text == "with") return structure_instance(begin, true);
    if (text == ":=" || text == "|" || text == ".." || (typed && text == "}"))
      return structure_instance(begin, false);
    if (text == "}" || text == "fun" || text == "match" || text == "let" || text == "do") break;
    typed = typed || text == ":";
  }
  Nodes parts;
  if (at(Type::Name) && peek().starts_line) set_column();
  while (!at("}")) {
    lengthen();
    parts.push_back(term());
    if (!accept(",") && !(token_.starts_line && token_.column == context_.column)) break;
  }
  expect("}");
  return from(begin).node(Kind::Braces, std::move(parts));
}

const Node* Grammar::subtype(uint32_t begin) {
  std::string variable = name_or_hole();
  const Node* type = optional_type();
  expect("//");
  const Node* property = term();
  expect("}");
  const Builder make = from(begin);
  return make.call("Subtype", {make.fun({make.binder(std::move(variable), type)}, property)});
}

const Node* Grammar::structure_instance(uint32_t begin, bool has_sources) {
  Nodes sources;
  if (has_sources) {
    sources = terms();
    expect("with");
  }
  Nodes fields = field_values(",");
  if (accept("..")) fields.push_back(from(begin).node(Kind::Ellipsis));
  const Node* type = optional_type();
  if (!accept("}")) expected("',' or '}'");
  fields.insert(fields.begin(), {from(begin).group(std::move(sources)), type});
  return from(begin).node(Kind::StructInst, std::move(fields));
}

// Fields that follow a separator or stand under one another.
Nodes Grammar::field_values(std::string_view separator) {
  const Nested nested(*this);
  set_column();
  Nodes fields;
  while (at(Type::Name) || at(Type::Natural)) {
    fields.push_back(field_value());
    if (accept(separator)) {
      context_.column = std::min(context_.column, token_.column);
    } else if (!token_.starts_line || token_.column != context_.column) {
      break;
    }
  }
  return fields;
}

const Node* Grammar::field_value() {
  const uint32_t begin = token_.begin;
  const std::string path = at(Type::Natural) ? literal()->text : name();
  if (!token_.after_space && at("[")) refuse("updating an element in a structure instance is");
  const bool has_value = at(":=") || (aligned() && at("|")) || (indented() && at_term(precedence::max));
  const bool has_type = at(":") && !context_.in_brackets;
  if (!has_value && !has_type) return from(begin).named(Kind::Field, path, {from(begin).ident(path)});

  const Nested nested(*this);
  const Parameters header = parameters();
  if (!header.binders.empty()) forbid_actions("a function");
  const Node* type = optional_type();
  if (!at("|")) expect(":=");
  accept("private");
  const Node* value = at("|") ? equations(false) : term();
  if (type != nullptr) value = from(begin).ascribe(value, type);
  return from(begin).named(Kind::Field, path, {abstract(begin, header, value)});
}

}  // namespace beans::syntax
