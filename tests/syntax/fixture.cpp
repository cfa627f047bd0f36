// Parses text and shows the tree in one line, for tests to compare.
#include "tests/syntax/fixture.h"

#include <fmt/core.h>

#include <map>

#include "compiler/syntax/do_notation.h"
#include "compiler/syntax/parser.h"

namespace beans::syntax::testing {
namespace {

std::string kind_name(Kind kind) {
#define NAMED(name) \
  { Kind::name, #name }
  static const std::map<Kind, std::string> names = {
      NAMED(Error),         NAMED(Sort),        NAMED(NamedArg),
      NAMED(Ellipsis),      NAMED(Explicit),    NAMED(Proj),
      NAMED(DotIdent),      NAMED(Ascription),  NAMED(Coerce),
      NAMED(Fun),           NAMED(Pi),          NAMED(Let),
      NAMED(LetDelayed),    NAMED(LetRec),      NAMED(If),
      NAMED(Match),         NAMED(Alternative), NAMED(NamedPattern),
      NAMED(AnonymousCtor), NAMED(StructInst),  NAMED(Field),
      NAMED(Braces),        NAMED(ListLit),     NAMED(ArrayLit),
      NAMED(Proof),         NAMED(TypeOf),      NAMED(Do),
      NAMED(Choice),        NAMED(DoAction),    NAMED(DoDefine),
      NAMED(DoLet),         NAMED(DoBind),      NAMED(DoAssign),
      NAMED(DoIf),          NAMED(DoMatch),     NAMED(DoReturn),
      NAMED(Open),          NAMED(OpenItem),    NAMED(In),
      NAMED(Mutual),        NAMED(Definition),  NAMED(Inductive),
      NAMED(Constructor),   NAMED(Structure),   NAMED(Binder)};
#undef NAMED
  const auto found = names.find(kind);
  return found == names.end() ? "Node" : found->second;
}

std::string show(const Node* node);

std::string show_all(const std::vector<const Node*>& nodes) {
  std::string text;
  for (const Node* node : nodes) {
    const bool carries_type =
        node != nullptr && node->is(Kind::NamedArg) &&
        (node->text == "m" || node->text == "f" || node->text == "α" || node->text == "β");
    if (!carries_type) text += (text.empty() ? "" : " ") + show(node);
  }
  return text;
}

std::string show(const Node* node) {
  if (node == nullptr) return "-";
  std::string text = node->text.substr(0, node->text.find("✝"));
  std::string kids = show_all(node->kids);
  switch (node->kind) {
    case Kind::Ident:
    case Kind::Global:
    case Kind::NatLit: return text;
    case Kind::Hole: return "_";
    case Kind::StringLit: return '"' + text + '"';
    case Kind::CharLit: return fmt::format("U+{:X}", node->number);
    case Kind::ScientificLit: return fmt::format("{}e{}", text, node->number);
    case Kind::Group: return '[' + kids + ']';
    case Kind::App: return '(' + kids + ')';
    case Kind::Paren:
    case Kind::Discriminant: return kids;
    case Kind::Arithmetic:
    case Kind::Relation: return fmt::format("({} {})", text, kids);
    case Kind::Modifier: return kids.empty() ? text : fmt::format("({} {})", text, kids);
    default: break;
  }
  if (node->is(Kind::Binder) && kids == "- -") return text;
  return fmt::format("({}{}{}{}{})", kind_name(node->kind), text.empty() ? "" : ":", text,
                     kids.empty() ? "" : " ", kids);
}

struct Parse {
  explicit Parse(const std::string& source) : file("Test.lean", source) {}

  std::string errors() const {
    std::string text;
    for (const CompileError& error : diagnostics.errors()) {
      const auto [line, column] = file.locate(error.span.begin);
      text += fmt::format("{}{}:{}: {}", text.empty() ? "" : "\n", line, column, error.message);
    }
    return text;
  }
  std::string result(const std::string& tree) const { return diagnostics.failed() ? errors() : tree; }

  SourceFile file;
  Arena arena;
  Diagnostics diagnostics;
  Parser parser{arena, diagnostics};
};

}  // namespace

std::string term(const std::string& source) {
  Parse parse(source);
  return parse.result(show(parse.parser.parse_term(parse.file)));
}

std::string commands(const std::string& source) {
  Parse parse(source);
  return parse.result(show_all(parse.parser.parse(parse.file)));
}

std::string expansion(const std::string& source) {
  Parse parse(source);
  const Node* block = parse.parser.parse_term(parse.file);
  if (parse.diagnostics.failed()) return parse.errors();
  const Node* monad = parse.arena.make(Kind::Ident, block->span, "M");
  try {
    return show(expand_do(parse.arena, block, monad, parse.arena.make(Kind::Ident, block->span, "R")));
  } catch (const CompileError& error) {
    parse.diagnostics.report(error);
    return parse.errors();
  }
}

std::string errors(const std::string& source) {
  Parse parse(source);
  parse.parser.parse(parse.file);
  return parse.errors();
}

}  // namespace beans::syntax::testing
