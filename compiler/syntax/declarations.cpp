// Definitions, instances, inductive types, structures and classes.
#include <algorithm>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {

// One that fails after its name is still declared, with an Error for what is missing.
const Node* Grammar::declaration(uint32_t begin, int column, Nodes modifiers) {
  const Builder make(arena_, here());
  const std::string_view keyword = token_.text;
  const bool is_class = keyword == "class";
  const bool may_be_set_aside = keyword != "theorem" && serves_only_lean(modifiers);
  advance();
  const bool is_class_abbrev = is_class && accept("abbrev");
  if (is_class_abbrev) modifiers.push_back(make.named(Kind::Modifier, "class abbrev"));
  const bool is_inductive = keyword == "inductive" || (is_class && accept("inductive"));
  const bool is_structure = !is_inductive && (is_class || keyword == "structure");
  Node* mark = make.named(Kind::Modifier, std::string(keyword));
  if (keyword == "instance") mark->number = static_cast<int64_t>(reach_of(modifiers));
  if (!notations_.options().extracts_closed) modifiers.push_back(make.named(Kind::Modifier, "no_extraction"));
  if (is_class || !(is_inductive || is_structure)) modifiers.push_back(mark);
  if (keyword == "instance" && at("(") && lexer_.spelling(peek()) == "priority") {
    token_ = lexer_.next(peek());
    expect(":=");
    mark->kids.push_back(priority());
    expect(")");
  }

  const bool is_named = keyword != "instance" || at(Type::Name);
  Node* result = arena_.make(Kind::Definition, is_named ? here() : span_from(begin));
  if (is_named) result->text = declared_name();
  declaration_ = result->text;
  result->kids = {make.group(), nullptr, nullptr, nullptr};
  try {
    if (keyword == "theorem") {
      const Token statement = token_;
      result->kids[1] = equation_of_constants();
      token_ = statement;
      if (result->kids[1] == nullptr) equivalence(*result);
      skip_command(column);
    } else if (is_inductive) {
      inductive(*result);
    } else if (is_structure) {
      structure(*result, is_class_abbrev);
    } else if (outlines_) {
      outline_definition(*result, modifiers);
    } else {
      definition(*result, keyword == "opaque" || keyword == "axiom");
    }
    if (at("deriving") && peek().text != "instance") {
      const Builder clause(arena_, here());
      advance();
      modifiers.push_back(clause.named(Kind::Modifier, "deriving", class_names()));
    }
    if (!placeholders_.empty()) throw CompileError(placeholders_[0]->span, "'·' must be inside parentheses");
    if (!starts_command() && indented()) expected("the end of the declaration");
  } catch (const CompileError& error) {
    diagnostics_.report(error);
    skip_command(column);
    if (is_inductive || is_structure) modifiers = {make.named(Kind::Modifier, "def")};
    const Node* type = result->is(Kind::Definition) ? (*result)[1] : nullptr;
    const Node* failure = make.node(Kind::Error);
    result->kind = Kind::Definition;
    result->kids = {(*result)[0], type != nullptr ? type : failure, failure, nullptr};
  }
  if (may_be_set_aside) {
    Node* aside = make.named(Kind::Modifier, "may be set aside");
    aside->number = diagnostics_.withdraw_from(errors_before_command_) ? 1 : 0;
    modifiers.push_back(aside);
  }
  result->kids[3] = make.group(std::move(modifiers));
  if (outlines_) result->span.begin = begin;
  return result;
}

// The signature of a theorem that states `p ↔ q`, which may be all that tells how a proposition is decided.
void Grammar::equivalence(Node& theorem) {
  const Token start = token_;
  Token token = start;
  while (token.type != Type::End && token.column > 0 && token.text != ":=" && token.text != "↔")
    token = after_group(token);
  if (token.text != "↔") return;
  const size_t errors = diagnostics_.errors().size();
  try {
    const Node* header = Builder(arena_, here()).group(binders());
    theorem.kids[1] = optional_type();
    theorem.kids[0] = header;
  } catch (const CompileError&) {
    placeholders_.clear();  // a statement may use any notation
  }
  diagnostics_.withdraw_from(errors);
  token_ = start;
}

std::string Grammar::declared_name() {
  std::string result = name();
  if (at(".{")) token_ = after_group(token_);  // universe levels
  return result;
}

void Grammar::outline_definition(Node& result, const Nodes& modifiers) {
  const auto has = [&](std::string_view mark) {
    return std::ranges::any_of(modifiers, [&](const Node* modifier) { return modifier->text == mark; });
  };
  // It may be another name for a class.
  if (has("abbrev") || has("reducible")) return definition(result, false);
  if (has("instance")) {
    while (!at(":") && !at(Type::End)) token_ = after_group(token_);
    expect(":");
    // The class is most often the first word, and the type that it is for the second.
    const std::string_view rest = std::string_view(file_.text()).substr(token_.begin);
    const bool is_plain =
        at(Type::Name) && rest.substr(0, rest.find('\n')).find("→") == std::string_view::npos;
    result.kids[1] = is_plain ? identifier() : term();
    if (is_plain && at(Type::Name) && !token_.starts_line)
      result.kids[1] = Builder(arena_, here()).apply(result[1], {identifier()});
  }
  skip_to_margin();
}

void Grammar::definition(Node& result, bool value_is_optional) {
  const uint32_t begin = token_.begin;
  Nodes header = binders();
  result.kids[0] = from(begin).group(std::move(header));
  result.kids[1] = optional_type();
  if (at("|")) {
    result.kids[2] = equations(true, true);
  } else if (accept(":=")) {
    result.kids[2] = with_where(term());
  } else if (at("where")) {
    const Builder make(arena_, here());
    advance();
    Nodes kids = field_values(";");
    kids.insert(kids.begin(), {make.group(), nullptr});
    result.kids[2] = with_where(make.node(Kind::StructInst, std::move(kids)));
  } else if (!value_is_optional) {
    expected("':=', '|' or 'where'");
  }
}

// `initialize name : type ← action` is a constant, which is computed before `main` starts.
const Node* Grammar::initializer(Nodes modifiers) {
  const Builder make(arena_, here());
  advance();
  std::string constant = evidence();
  const Node* type = constant.empty() ? make.global("Unit") : term();
  if (!constant.empty()) expect("←");
  if (constant.empty()) constant = arena_.fresh_name("initializer");
  declaration_ = constant;
  for (const char* mark : {"def", "noinline", "initialize"})
    modifiers.push_back(make.named(Kind::Modifier, mark));
  if (!notations_.options().extracts_closed) modifiers.push_back(make.named(Kind::Modifier, "no_extraction"));
  const Node* action = make.ascribe(block(), make.call("IO", {type}));
  return make.definition(constant, {}, type, make.call("Beans.initialValue", {action}), std::move(modifiers));
}

void Grammar::inductive(Node& result) {
  const Builder make(arena_, result.span);
  result.kind = Kind::Inductive;
  result.kids[0] = make.group(binders());
  result.kids[1] = optional_type();
  if (!accept("where")) accept(":=");
  Nodes constructors;
  while (accept("|")) {
    const Node* marks = make.group(at("local") || at("scoped") ? Nodes() : modifiers());
    const uint32_t begin = token_.begin;
    std::string constructor = raw_name();
    const Builder named = from(begin);
    const Node* header = named.group(binders());
    constructors.push_back(
        named.named(Kind::Constructor, std::move(constructor), {header, optional_type(), nullptr, marks}));
  }
  if (at("with")) refuse("computed fields are");
  result.kids[2] = make.group(std::move(constructors));
}

void Grammar::structure(Node& result, bool is_class_abbrev) {
  const Builder make(arena_, result.span);
  result.kind = Kind::Structure;
  result.kids[0] = make.group(binders());
  result.kids[1] = optional_type();
  Nodes parents;
  if (is_class_abbrev ? accept(":=") || accept("where") : accept("extends")) {
    do {
      evidence();
      parents.push_back(term());
    } while (accept(","));
  }
  if (result[1] == nullptr) result.kids[1] = optional_type();
  const Node* constructor = nullptr;
  Nodes fields;
  if (accept("where") || accept(":=")) {
    if ((at("private") || at("protected")) && lexer_.next(peek()).text == "::") advance();
    if (at(Type::Name) && peek().text == "::") {
      constructor = identifier();
      advance();
    }
    structure_fields(fields);
  }
  result.kids[2] = make.group(std::move(fields));
  result.kids.push_back(make.group(std::move(parents)));
  result.kids.push_back(constructor);
}

void Grammar::structure_fields(Nodes& fields) {
  const Nested nested(*this);
  set_column();
  while (aligned()) {
    Token first = token_;
    while (first.text == "private" || first.text == "protected" || first.text == "@[")
      first = after_group(first);
    if (first.type != Type::Name && first.text != "(" && first.text != "{" && first.text != "[") return;
    const Nodes marks = modifiers();
    if (at(Type::Name)) {
      const Builder make(arena_, here());
      std::string field = name();
      Nodes header = indented() ? binders() : Nodes();
      const Node* type = optional_type();
      const Node* fallback = accept(":=") ? term() : nullptr;
      if (type == nullptr && fallback == nullptr) expected("':'");
      fields.push_back(make.definition(std::move(field), std::move(header), type, fallback, marks));
      continue;
    }
    Nodes group;
    bracketed_binder(group);
    for (const Node* binder : group) {
      Node* field =
          Builder(arena_, binder->span).definition(binder->text, {}, (*binder)[0], (*binder)[1], marks);
      field->number = binder->number;
      fields.push_back(field);
    }
  }
}

Nodes Grammar::class_names() {
  Nodes names;
  do {
    if (at("@[")) token_ = after_group(token_);
    if (!at(Type::Name) && !at("(")) expected("a name");
    names.push_back(term());
  } while (accept(","));
  return names;
}

const Node* Grammar::deriving_instance() {
  const uint32_t begin = token_.begin;
  advance();
  expect("instance");
  Nodes classes = class_names();
  expect("for");
  Nodes types;
  do types.push_back(identifier());
  while (accept(","));
  const Builder make = from(begin);
  return make.node(Kind::Deriving, {make.group(std::move(classes)), make.group(std::move(types))});
}

}  // namespace beans::syntax
