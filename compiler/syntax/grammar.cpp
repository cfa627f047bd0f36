// The parser's steps over tokens, its errors and its limits.
#include "compiler/syntax/grammar.h"

#include <fmt/core.h>
#include <utf8.h>

#include "compiler/support/budget.h"
#include "compiler/syntax/limits.h"

namespace beans::syntax {

Grammar::Grammar(const SourceFile& file, Arena& arena, Notations& notations, Diagnostics& diagnostics,
                 uint32_t offset)
    : file_(file),
      arena_(arena),
      notations_(notations),
      diagnostics_(diagnostics),
      lexer_(file, notations, diagnostics) {
  token_ = lexer_.read({.begin = offset}, offset);
}

Grammar::Grammar(const SourceFile& file, Arena& arena, Notations& notations, Diagnostics& diagnostics)
    : Grammar((budget::renew({&file}), file), arena, notations, diagnostics, 0) {}

const Node* Grammar::whole_term() {
  try {
    const Node* result = term();
    if (!at(Type::End)) expected("the end of the term");
    return result;
  } catch (const CompileError& error) {
    diagnostics_.report(error);
    return from(0).node(Kind::Error);
  }
}

bool Grammar::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  advance();
  return true;
}

void Grammar::expect(std::string_view symbol) {
  if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
}

std::string Grammar::name() {
  if (at_antiquotation()) return antiquotation()->text;
  if (!at(Type::Name)) expected("a name");
  return raw_name();
}

std::string Grammar::name_or_hole() { return accept("_") ? "_" : name(); }

// A name where even a keyword is one, as after a dot.
std::string Grammar::raw_name() {
  const std::string_view rest = std::string_view(file_.text()).substr(token_.begin);
  const size_t length = at(Type::Name) ? token_.end - token_.begin : identifier_length(rest);
  if (length == 0) expected("a name");
  seek(token_.begin + length);
  return identifier_text(rest.substr(0, length));
}

// The `h :` of `if h : c`, or "".
std::string Grammar::evidence() {
  if (!at_name_or_hole() || peek().text != ":") return "";
  std::string result = name_or_hole();
  advance();
  return result;
}

const Node* Grammar::identifier() {
  const Builder make(arena_, here());
  return make.ident(name());
}

void Grammar::expected(std::string_view what) const {
  const std::string_view spelling = lexer_.spelling(token_);
  if (at(Type::Unknown)) {
    if (spelling == "\"") throw CompileError(here(), "unterminated string");
    if (spelling == "'") throw CompileError(here(), "a character literal holds exactly one character");
    const uint32_t code = utf8::unchecked::peek_next(spelling.begin());
    const std::string shown = code > ' ' ? fmt::format("'{}' ", spelling) : "";
    throw CompileError(here(),
                       fmt::format("unexpected character {}(U+{:04X}); expected {}", shown, code, what));
  }
  std::string found = fmt::format("'{}'", spelling);
  if (at(Type::End)) found = "end of file";
  if (at(Type::String)) found = "string";
  // What is missing belongs to the end of this command, not to the start of the next.
  const bool command_ended = token_.previous_end > 0 && at_command(0);
  const Span span = command_ended ? Span{&file_, token_.previous_end, token_.previous_end} : here();
  throw CompileError(span, fmt::format("unexpected {}; expected {}", found, what));
}

void Grammar::refuse(std::string_view what) const {
  throw CompileError(here(), fmt::format("{} not supported", what));
}

void Grammar::enter_brackets() {
  context_.column = -1;
  context_.terminator = {};
  context_.in_brackets = true;
}

void Grammar::forbid_actions(const char* place) {
  if (context_.actions == nullptr) return;
  context_.actions = nullptr;
  context_.no_actions = place;
}

void Grammar::deepen() {
  // The outermost term is inside nothing.
  if (context_.nesting++ > limits::nesting) {
    throw CompileError(here(), fmt::format("nested deeper than the limit of {} levels", limits::nesting));
  }
}

void Grammar::lengthen() {
  if (++context_.chain > limits::chain) {
    throw CompileError(here(),
                       fmt::format("longer than the limit of {} links in one term or block", limits::chain));
  }
}

}  // namespace beans::syntax
