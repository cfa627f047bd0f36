// Passes over what is not looked into: proofs, termination hints and commands that leave no code.
// Only brackets and columns tell where those end, so they may hold any tactic or notation.
#include <algorithm>
#include <initializer_list>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

bool among(const Token& token, std::initializer_list<std::string_view> symbols) {
  return token.type == Token::Type::Symbol &&
         std::find(symbols.begin(), symbols.end(), token.text) != symbols.end();
}

bool opens(const Token& token) {
  return among(token, {"(", "[", "{", "⟨", "#[", "#v[", "@[", ".(", ".{", "⦃", "‹"});
}

bool closes(const Token& token) { return among(token, {")", "]", "}", "⟩", "]'", "⦄", "›"}); }

// Keywords that stand nowhere but at the start of a command.
bool only_starts_command(const Token& token) {
  return among(token,
               {"def",        "theorem",     "abbrev",   "instance", "example",    "structure",
                "class",      "inductive",   "opaque",   "axiom",    "namespace",  "section",
                "end",        "mutual",      "variable", "universe", "export",     "import",
                "notation",   "infix",       "infixl",   "infixr",   "prefix",     "postfix",
                "macro",      "macro_rules", "syntax",   "elab",     "elab_rules", "declare_syntax_cat",
                "initialize", "coinductive"});
}

bool may_start_command(const Token& token) {
  return token.type == Token::Type::HashCommand || among(token, {"@[",
                                                                 "private",
                                                                 "protected",
                                                                 "public",
                                                                 "meta",
                                                                 "partial",
                                                                 "unsafe",
                                                                 "noncomputable",
                                                                 "nonrec",
                                                                 "local",
                                                                 "scoped",
                                                                 "open",
                                                                 "set_option",
                                                                 "attribute",
                                                                 "deriving",
                                                                 "include",
                                                                 "omit",
                                                                 "seal",
                                                                 "unseal",
                                                                 "run_cmd",
                                                                 "simproc",
                                                                 "unif_hint",
                                                                 "grind_pattern",
                                                                 "add_decl_doc",
                                                                 "recommended_spelling",
                                                                 "deprecated_module"});
}

// The offset after the interpolated string whose quote is at `offset`. Strings inside it nest.
uint32_t interpolation_end(const std::string& text, uint32_t offset) {
  std::string open = "\"";
  for (++offset; offset < text.size() && !open.empty(); ++offset) {
    const char c = text[offset];
    const bool in_term = open.back() == '{';
    if (c == '\\') {
      ++offset;
    } else if (in_term && c == '\'' && offset + 2 < text.size() && text[offset + 2] == '\'') {
      offset += 2;
    } else if (c == (in_term ? '}' : '"')) {
      open.pop_back();
    } else if (c == '{' && open.back() != 'p') {
      open += '{';
    } else if (c == '"') {
      open += text[offset - 1] == '!' ? '"' : 'p';  // 'p' for a plain string, in which braces are text
    }
  }
  return std::min<size_t>(offset, text.size());
}

}  // namespace

// The next token, for which an interpolated string counts as part of its prefix.
Token Grammar::after(const Token& token) {
  const Token next = lexer_.next(token);
  const bool interpolated =
      file_.text()[next.begin] == '"' && among(token, {"s!", "f!", "println!", "dbg_trace"});
  return interpolated ? lexer_.read(next, interpolation_end(file_.text(), next.begin)) : next;
}

// The token after `token`, and after the whole group if it opens one. No group outlasts its command.
Token Grammar::after_group(Token token) {
  if (!opens(token)) return after(token);
  if (const auto known = group_ends_.find(token.begin); known != group_ends_.end()) return known->second;
  std::vector<uint32_t> open;
  do {
    if (opens(token)) open.push_back(token.begin);
    const bool closed = closes(token);
    token = after(token);
    const bool cut_off = token.type == Type::End || (token.column == 0 && only_starts_command(token));
    for (size_t count = cut_off ? open.size() : closed ? 1 : 0; count > 0; --count) {
      constexpr uint32_t worth_remembering = 64;  // bytes
      if (token.begin - open.back() > worth_remembering) group_ends_.emplace(open.back(), token);
      open.pop_back();
    }
  } while (!open.empty());
  return token;
}

const Node* Grammar::proof() {
  const uint32_t begin = token_.begin;
  Nodes kids;
  bool refutes = false;
  if (at("‹")) {
    token_ = after_group(token_);
  } else if (accept("calc")) {
    skip_tactics(context_.column + 1);
  } else {
    advance();
    if (!aligned() || at_command(0)) expected("a tactic");
    const Token first = token_;
    skip_tactics(token_.column);
    if (const Node* value = term_of_tactics(first)) kids.push_back(value);
    refutes = only_refutes(first);
  }
  Node* result =
      from(begin).named(Kind::Proof, file_.text().substr(begin, token_.previous_end - begin), kids);
  result->number = refutes ? 1 : 0;
  return result;
}

// Stops at a line that starts left of `column`, or at a token that belongs to the enclosing term.
void Grammar::skip_tactics(int column) {
  int bar_column = column;  // alternatives may stand left of their tactic
  int open_ifs = 0;
  int open_binders = 0;
  bool takes_list = false;  // the tactic on this line has commas of its own
  bool takes_bars = false;
  Token previous;
  for (; !at_command(0) && !closes(token_); previous = std::exchange(token_, after_group(token_))) {
    if (among(token_, {"termination_by", "decreasing_by", "where", "deriving"})) return;
    if (token_.starts_line) {
      takes_list = false;
      if (at("|") && among(previous, {"with", "fun"})) bar_column = std::min(bar_column, token_.column);
      const bool unfinished =
          among(previous, {"by", ":=", "=>", "<;>", "from", "calc", "at", ":"}) ||
          (previous.symbol != nullptr && previous.symbol->infix != nullptr && previous.text != "*");
      if (unfinished && indented()) column = std::min(column, token_.column);
      const bool continues =
          at("<;>") || (at("|") ? token_.column >= bar_column : token_.column > bar_column);
      if (token_.column < column && !continues) return;
    } else if (at("|") && !takes_bars) {
      return;
    }
    if (at("if")) ++open_ifs;
    if ((at("then") && open_ifs == 0) || (at("else") && open_ifs-- == 0)) return;
    if (among(token_, {"∀", "∃", "Σ"})) ++open_binders;
    takes_list = takes_list || at("match") || at_word("induction") || at_word("cases") || at_word("rcases");
    takes_bars = takes_bars || among(token_, {"with", "fun", "|"}) || at_word("first") || at_word("obtain") ||
                 at_word("rintro") || at_word("intro") || at_word("solve");
    if (at("with") || at("=>")) takes_list = false;
    if (at("|") && takes_bars) takes_list = true;  // the patterns of an alternative
    if (at(",") && context_.in_brackets && !takes_list && open_binders-- <= 0) return;
  }
}

void Grammar::skip_termination_hints() {
  while (at("termination_by") || at("decreasing_by") || at("partial_fixpoint")) {
    const int column = std::min(token_.column, context_.column) + 1;
    const bool has_tactics = at("decreasing_by");
    advance();
    if (has_tactics) {
      skip_tactics(token_.column);
      continue;
    }
    while (!at_command(0) && !closes(token_) && !(token_.starts_line && token_.column < column) &&
           !among(token_, {"decreasing_by", "where", ";", ","})) {
      token_ = after_group(token_);
    }
  }
}

bool Grammar::starts_command() const {
  return at(Type::End) || only_starts_command(token_) || may_start_command(token_);
}

// Whether a command starts here, after one that started at `column`. Further right, `open`, attributes
// and the like may be part of a proof or of a helper.
bool Grammar::at_command(int column) const {
  if (at(Type::End)) return true;
  if (!at(Type::Symbol) && !at(Type::HashCommand)) return false;
  if (!token_.starts_line) return file_.text()[token_.previous_end - 1] == ']' && only_starts_command(token_);
  if (at(Type::HashCommand) || only_starts_command(token_)) return true;
  if (among(token_, {"private", "protected", "partial", "noncomputable", "local", "scoped"})) return true;
  return token_.column <= column && may_start_command(token_);
}

// With no look at the tokens on the way.
void Grammar::skip_to_margin() {
  const std::string& text = file_.text();
  size_t end = text.find('\n', token_.previous_end);
  while (end < text.size() - 1 && (text[end + 1] == ' ' || text[end + 1] == '\n'))
    end = text.find('\n', end + 1);
  const auto offset = static_cast<uint32_t>(std::min(end, text.size()));
  token_ = lexer_.read({.begin = offset}, offset);
}

void Grammar::skip_command(int column) {
  while (!at_command(column)) token_ = after(token_);
}

}  // namespace beans::syntax
