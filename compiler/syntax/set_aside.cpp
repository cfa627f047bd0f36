// What serves only proofs or metaprograms may use anything of Lean's. If it cannot be read it is set aside,
// and is an error only where the program uses it.
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "compiler/support/restore.h"
#include "compiler/syntax/dotted_names.h"
#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

bool matches_any(std::string_view text, std::initializer_list<const char*> patterns) {
  const std::string word(text);
  return std::ranges::any_of(patterns,
                             [&](const char* pattern) { return fnmatch(pattern, word.c_str(), 0) == 0; });
}

// Names that a program may well give to types of its own count only with their namespace.
bool is_type_of_metaprograms(std::string_view name) {
  return matches_any(last_component(name), {"MacroM", "MetaM", "CoreM", "*ElabM", "TacticM", "SimpM",
                                            "TermElab", "CommandElab", "Unexpander", "Delab", "DelabM",
                                            "TSyntax", "ToExpr", "MessageData", "ToMessageData"}) ||
         matches_any(name, {"Lean.Expr", "Lean.Macro", "Lean.Syntax", "Lean.Quote", "Lean.Environment",
                            "Lean.*.Tactic"});
}

bool is_class_of_laws(std::string_view name) {
  return matches_any(last_component(name), {"Lawful*", "WellFounded*", "SizeOf"}) ||
         matches_any(name, {"Std.Is[A-Z]*", "Std.*Package"});
}

}  // namespace

// At a declaration's keyword. It looks no further than the signature.
bool Grammar::serves_only_lean(const Nodes& modifiers) {
  if (file_.in_prelude()) return false;
  if (expects_errors_ ||
      std::ranges::any_of(modifiers, [](const Node* mark) { return mark->text == "meta"; }))
    return true;
  Token last;
  int depth = 0;
  for (Token token = peek(); token.type != Type::End && token.column > 0;
       last = std::exchange(token, after(token))) {
    depth += token.text == "(" || token.text == "[" || token.text == "{" ? 1 : 0;
    depth -= token.text == ")" || token.text == "]" || token.text == "}" ? 1 : 0;
    if (depth == 0 && (token.text == ":=" || token.text == "|" || token.text == "where")) break;
    if (token.type != Type::Name) continue;
    const std::string_view name = lexer_.spelling(token);
    if (is_type_of_metaprograms(name) || (at("instance") && depth == 0 && is_class_of_laws(name)))
      return true;
  }
  return last.text == "Prop";
}

// After `#guard_msgs`. What the command declares is there for the rest of the file.
const Node* Grammar::guarded_command() {
  while (!at("in") && !at_command(0)) token_ = after_group(token_);
  if (!accept("in")) return nullptr;
  const Restore expecting(expects_errors_, true);
  return command();
}

// A command that extends Lean's syntax in a way that we cannot read. It is passed over if no text can use it
// unnoticed: it is about tactics, or about a category of the program's own, or it needs a token of its own.
void Grammar::syntax_extension(int column) {
  const Token keyword = token_;
  const bool gives_rules = at("macro_rules") || at("elab_rules");
  bool is_noticed = at("declare_syntax_cat");
  bool is_in_heading = true;
  std::vector<std::string> words;
  Token previous = keyword;
  for (advance(); !at_command(column); previous = std::exchange(token_, after(token_))) {
    const std::string_view spelling = lexer_.spelling(token_);
    is_in_heading = is_in_heading && !at("=>");
    // The left sides of rules, and the heading of any other command, say which text is meant.
    if (gives_rules && at("|") && token_.starts_line) is_in_heading = true;
    if (at_word("tactic") || at_word("conv")) is_noticed = true;
    if (!is_in_heading) continue;
    if (keyword.text == "declare_syntax_cat" && at(Type::Name)) notations_.reserve_category(spelling);
    // `syntax name := ...` only names a part for other commands.
    if (keyword.text == "syntax" && at(":=") && previous.type == Type::Name &&
        previous.previous_end == keyword.end)
      is_noticed = true;
    if (notations_.is_reserved(spelling)) is_noticed = true;
    if (gives_rules || !at(Type::String) || previous.text == "&") continue;
    const size_t first = spelling.find_first_not_of("\" ");
    if (first != std::string_view::npos)
      words.emplace_back(spelling.substr(first, spelling.find_last_not_of("\" ") + 1 - first));
  }
  for (const std::string& word : words) is_noticed = notations_.reserve(word) || is_noticed;
  if (is_noticed) return;
  diagnostics_.report(
      {{&file_, keyword.begin, keyword.end},
       fmt::format("'{}' is not supported in this form: a macro must be tokens and terms that stand "
                   "for one quotation",
                   keyword.text)});
}

}  // namespace beans::syntax
