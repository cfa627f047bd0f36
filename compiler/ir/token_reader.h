// A cursor over the tokens of the IR's text format, with the errors that a parser gives.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include "compiler/ir/tokens.h"
#include "compiler/support/diagnostics.h"

namespace beans::ir {

class TokenReader {
 public:
  explicit TokenReader(const SourceFile& file) : tokens_(tokenize(file)) {}

  const std::vector<Token>& tokens() const { return tokens_; }
  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  const Token& take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }

  // Whether the token is this word or symbol, without quotes.
  bool at(std::string_view text, size_t ahead = 0) const {
    return peek(ahead).kind != TokenKind::Quoted && peek(ahead).text == text;
  }

  bool accept(std::string_view text) {
    if (!at(text)) return false;
    ++next_;
    return true;
  }

  // A word before a colon is the name of a variable that the next instruction binds.
  bool accept_keyword(std::string_view word) { return !at(":", 1) && accept(word); }

  void expect(std::string_view text) {
    if (!accept(text)) expected('`' + std::string(text) + '`');
  }

  const Token& name(const char* of_what) {
    if (peek().kind != TokenKind::Word && peek().kind != TokenKind::Quoted) expected(of_what);
    return take();
  }

  // Unsigned integers may be written in hexadecimal.
  template <class Number>
  Number number() {
    std::string_view text = peek().text;
    const char* end = text.data() + text.size();
    Number value{};
    std::from_chars_result read{};
    if constexpr (std::is_integral_v<Number>) {
      bool hexadecimal = text.starts_with("0x");
      read = std::from_chars(text.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10);
    } else {
      read = std::from_chars(text.data(), end, value);
    }
    if (peek().kind != TokenKind::Number || read.ptr != end || read.ec != std::errc()) {
      expected("a number in the range of its type");
    }
    take();
    return value;
  }

  // Reads `open`, items between commas, and `close`.
  template <class ReadItem>
  void list(std::string_view open, std::string_view close, ReadItem read_item) {
    expect(open);
    if (accept(close)) return;
    do {
      read_item();
    } while (accept(","));
    expect(close);
  }

  [[noreturn]] void expected(const std::string& what) const {
    const Token& found = peek();
    std::string shown = found.kind == TokenKind::Quoted ? quote(found.text) : '`' + found.text + '`';
    throw CompileError(found.span,
                       "expected " + what + ", found " + (found.kind == TokenKind::End ? "the end" : shown));
  }

 private:
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace beans::ir
