// The lexer of the IR's text format.
#include "compiler/ir/tokens.h"

#include <fmt/core.h>

#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "compiler/ir/types.h"
#include "compiler/support/diagnostics.h"

namespace beans::ir {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_word(char c) {
  return starts_word(c) || is_digit(c) || std::string_view(".'!?#").find(c) != std::string_view::npos;
}

class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(file), text_(file.text()) {}

  std::vector<Token> run() {
    if (const auto* bad = utf8::find_invalid(text_.begin(), text_.end()); bad != text_.end()) {
      fail(bad - text_.begin(), "invalid UTF-8");
    }
    std::vector<Token> tokens;
    do {
      skip_blanks();
      uint32_t begin = position_;
      tokens.push_back(next());
      tokens.back().span = {&file_, begin, position_};
    } while (tokens.back().kind != TokenKind::End);
    return tokens;
  }

 private:
  [[noreturn]] void fail(uint32_t at, std::string message) const {
    throw CompileError({&file_, at, at}, std::move(message));
  }

  std::string_view rest() const { return text_.substr(position_); }
  char peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : 0;
  }

  Token take(TokenKind kind, size_t length) {
    Token token{kind, std::string(rest().substr(0, length))};
    position_ += length;
    return token;
  }

  void skip_blanks() {
    while (true) {
      if (rest().starts_with("--")) {
        position_ += std::min(rest().find('\n'), rest().size());
      } else if (peek() == ' ' || peek() == '\n' || peek() == '\t') {
        ++position_;
      } else {
        return;
      }
    }
  }

  Token next() {
    if (rest().empty()) return {};
    if (peek() == '"') return quoted();
    size_t length = 1;
    if (starts_word(peek())) {
      while (continues_word(peek(length))) ++length;
      return take(TokenKind::Word, length);
    }
    if (is_digit(peek()) || (peek() == '-' && is_digit(peek(1)))) {
      auto is_exponent_sign = [&] {
        return peek(length - 1) == 'e' && (peek(length) == '-' || peek(length) == '+');
      };
      while (continues_word(peek(length)) || is_exponent_sign()) ++length;
      return take(TokenKind::Number, length);
    }
    if (rest().starts_with("->")) return take(TokenKind::Symbol, 2);
    if (std::string_view("(){}[]<>,:=&|@").find(peek()) == std::string_view::npos) {
      fail(position_, fmt::format("unexpected character, which starts with the byte 0x{:02X}",
                                  static_cast<unsigned char>(peek())));
    }
    return take(TokenKind::Symbol, 1);
  }

  Token quoted() {
    uint32_t opening = position_++;
    Token token{TokenKind::Quoted};
    while (peek() != '"') {
      if (rest().empty() || peek() == '\n') fail(opening, "this string does not end on its line");
      token.text += peek() == '\\' ? escape() : text_[position_++];
    }
    ++position_;
    return token;
  }

  char escape() {
    char letter = peek(1);
    if (letter == 'n' || letter == '"' || letter == '\\') {
      position_ += 2;
      return letter == 'n' ? '\n' : letter;
    }
    if (letter == 'x' && rest().size() >= 4) {
      uint8_t code = 0;
      const char* end = rest().data() + 4;
      if (std::from_chars(rest().data() + 2, end, code, 16).ptr == end && code < 0x80) {
        position_ += 4;
        return static_cast<char>(code);
      }
    }
    fail(position_, R"(unknown escape; the escapes are \n, \", \\ and \x00 to \x7f)");
  }

  const SourceFile& file_;
  std::string_view text_;
  uint32_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const SourceFile& file) { return Lexer(file).run(); }

bool is_word(std::string_view text) {
  return !text.empty() && starts_word(text.front()) && std::all_of(text.begin(), text.end(), continues_word);
}

const std::set<std::string_view>& reserved_words() {
  static const auto words = [] {
    std::set<std::string_view> all = {"data", "def", "fn", "_"};
    for (int kind = 0; kind <= static_cast<int>(TypeKind::Context); ++kind)
      all.insert(builtin_name(static_cast<TypeKind>(kind)));
    all.erase("");
    return all;
  }();
  return words;
}

bool is_reserved(std::string_view word) { return reserved_words().contains(word); }

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (char c : text) {
    auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      quoted += {'\\', c};
    } else if (c == '\n') {
      quoted += "\\n";
    } else if (code < 0x20 || code == 0x7f) {
      quoted += fmt::format("\\x{:02x}", code);
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::string quote_if_needed(std::string_view name) {
  return is_word(name) && !is_reserved(name) ? std::string(name) : quote(name);
}

}  // namespace beans::ir
