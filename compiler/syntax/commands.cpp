// The header, the commands that manage scopes, and recovery from errors.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/support/budget.h"
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/limits.h"

namespace beans::syntax {
namespace {

template <size_t size>
bool contains(const std::string_view (&words)[size], std::string_view word) {
  return std::find(words, words + size, word) != words + size;
}

constexpr std::string_view kDeclarationKeywords[] = {"def",     "abbrev",    "instance",  "opaque", "axiom",
                                                     "theorem", "inductive", "structure", "class"};
constexpr std::string_view kNotationKeywords[] = {"notation", "infix",  "infixl",
                                                  "infixr",   "prefix", "postfix"};
constexpr std::string_view kCommandsWithoutCode[] = {"example",
                                                     "universe",
                                                     "simproc",
                                                     "unif_hint",
                                                     "grind_pattern",
                                                     "add_decl_doc",
                                                     "recommended_spelling",
                                                     "deprecated_module"};
constexpr std::string_view kExtensionKeywords[] = {"macro", "macro_rules", "syntax",
                                                   "elab",  "elab_rules",  "declare_syntax_cat"};

}  // namespace

Header Grammar::header() {
  Header result{.is_module = at_word("module")};
  if (result.is_module) advance();
  if (at_word("prelude")) advance();
  while (true) {
    const bool is_public = at("public");
    Token keyword = token_;
    while (keyword.text == "public" || keyword.text == "meta") keyword = lexer_.next(keyword);
    if (keyword.text != "import") return result;
    token_ = lexer_.next(keyword);
    const bool is_all = at_word("all") && !peek().starts_line;
    if (is_all) advance();
    try {
      const Builder make(arena_, here());
      result.imports.push_back({make.named(Kind::Import, name()), is_public, is_all});
    } catch (const CompileError& error) {
      diagnostics_.report(error);
      skip_command(0);
    }
  }
}

Nodes Grammar::commands() {
  Nodes result;
  while (!at(Type::End) && lexer_.spelling(token_) != "#exit") recovering_command(result);
  return result;
}

Nodes Grammar::outline() {
  outlines_ = true;
  return commands();
}

void Grammar::recovering_command(Nodes& commands) {
  budget::renew_for_command(here());
  const Token start = token_;
  try {
    if (const Node* parsed = command()) commands.push_back(parsed);
  } catch (const CompileError& error) {
    diagnostics_.report(error);
    if (token_.begin == start.begin) advance();
    skip_command(start.column);
  }
}

// Null for a command that leaves nothing.
const Node* Grammar::command() {
  const Token start = token_;
  const Nested nested(*this);
  errors_before_command_ = diagnostics_.errors().size();
  lengthen();
  context_.column = 0;
  placeholders_.clear();
  group_ends_.clear();
  Nodes marks = modifiers();
  if (contains(kDeclarationKeywords, token_.text))
    return declaration(start.begin, start.column, std::move(marks));
  if (contains(kNotationKeywords, token_.text)) return notation_command(marks);
  if (at("namespace") || at("section") || at("end")) return scope_command(marks);
  if (at("mutual")) return mutual();
  if (at("initialize")) return initializer(std::move(marks));
  if (at("macro") || at("syntax") || at("macro_rules")) {
    if (const Node* result = macro_command(marks)) return result;
  }
  if (at("attribute")) return attribute_command();
  if (at("deriving")) return deriving_instance();
  if (at("open")) {
    Token next = peek();
    while (next.type != Type::End && next.text != "in" && next.text != "open" && next.column > 0)
      next = after_group(next);
    if (next.text != "in") return open();
    const TemporaryScope scope(notations_);
    return scoped_to_next(open());
  }
  if (accept("variable")) {
    Nodes variables = binders();
    const Node* result = from(start.begin).node(Kind::Variable, std::move(variables));
    return at("in") ? scoped_to_next(result) : result;
  }
  if (accept("export")) {
    const Node* item = open_item();
    if ((*item)[0] == nullptr) expected("'('");
    return from(start.begin).named(Kind::Export, item->text, (*item)[0]->kids);
  }
  if (at("set_option")) return option_command();
  if (at("include") || at("omit") || at("unseal") || at("seal")) {
    do token_ = after_group(token_);
    while (!at("in") && !at_command(start.column) && !(token_.starts_line && !indented()));
    return accept("in") ? command() : nullptr;
  }
  if (lexer_.spelling(token_) == "#guard_msgs") {
    advance();
    return guarded_command();
  }
  if (at(Type::HashCommand) || contains(kCommandsWithoutCode, token_.text)) {
    advance();
    skip_command(start.column);
    return nullptr;
  }
  unsupported_command(start.column);
  return nullptr;
}

// Reports what is no command that we take.
void Grammar::unsupported_command(int column) {
  if (at("import")) throw CompileError(here(), "'import' must come before all other commands");
  if (at_word("lemma")) refuse("'lemma' belongs to Mathlib, which is");
  if (contains(kExtensionKeywords, token_.text)) return syntax_extension(column);
  if (!at("run_cmd") && !at("coinductive")) expected("a command");
  throw CompileError(here(), fmt::format("'{}' is not supported", token_.text));
}

const Node* Grammar::scope_command(const Nodes& modifiers) {
  const uint32_t begin = token_.begin;
  const Kind kind = at("namespace") ? Kind::Namespace : at("section") ? Kind::Section : Kind::End;
  advance();
  std::string scope = kind == Kind::Namespace || (at(Type::Name) && indented()) ? name() : "";
  if (kind == Kind::End) {
    notations_.leave(scope);
  } else if (notations_.depth() + std::count(scope.begin(), scope.end(), '.') > limits::nesting) {
    throw CompileError(span_from(begin), fmt::format("more than {} scopes are open", limits::nesting));
  } else {
    notations_.enter(scope, kind == Kind::Namespace);
  }
  return from(begin).named(kind, std::move(scope), modifiers);
}

const Node* Grammar::open() {
  const uint32_t begin = token_.begin;
  const Nested nested(*this);
  context_.column = std::min(context_.column, token_.column);
  advance();
  const bool only_scoped = accept("scoped");
  Nodes opened;
  do {
    opened.push_back(open_item());
    const Node& item = *opened.back();
    if (item[0] == nullptr && item[2] == nullptr) notations_.open(item.text);
  } while (at(Type::Name) && indented());
  Node* result = from(begin).node(Kind::Open, std::move(opened));
  result->number = only_scoped ? 1 : 0;
  return result;
}

const Node* Grammar::open_item() {
  const Builder make(arena_, here());
  Node* item = make.named(Kind::OpenItem, name(), {nullptr, nullptr, nullptr});
  Nodes names;
  if (accept("(")) {
    while (!accept(")")) names.push_back(identifier());
    item->kids[0] = make.group(std::move(names));
  } else if (accept("hiding")) {
    while (at(Type::Name) && indented()) names.push_back(identifier());
    item->kids[1] = make.group(std::move(names));
  } else if (accept("renaming")) {
    do {
      const Node* original = identifier();
      expect("→");
      names.push_back(Builder(arena_, original->span).named(Kind::Field, original->text, {identifier()}));
    } while (accept(","));
    item->kids[2] = make.group(std::move(names));
  }
  return item;
}

const Node* Grammar::scoped_to_next(const Node* setting) {
  expect("in");
  const Node* inner = command();
  return inner == nullptr ? nullptr : from(setting->span.begin).node(Kind::In, {setting, inner});
}

const Node* Grammar::mutual() {
  const Builder make(arena_, here());
  const TemporaryScope scope(notations_);
  advance();
  Nodes members;
  while (!at("end") && !at(Type::End)) recovering_command(members);
  if (!accept("end")) diagnostics_.report({here(), "expected the 'end' of 'mutual'"});
  skip_termination_hints();
  return make.node(Kind::Mutual, std::move(members));
}

}  // namespace beans::syntax
