// Reads one token at a time, because a notation adds tokens in the middle of a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/support/diagnostics.h"
#include "compiler/support/source.h"

namespace beans::syntax {

class Notations;
struct Symbol;

struct Token {
  enum class Type : uint8_t {
    End,
    Symbol,
    Name,
    Natural,
    Scientific,
    String,
    Character,
    HashCommand,
    Unknown
  };

  Type type = Type::End;
  bool after_space = true;
  bool starts_line = true;
  int column = 0;  // in characters, from 0
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t previous_end = 0;
  const Symbol* symbol = nullptr;
  std::string_view text;  // of a symbol only, so that comparing it is a whole test
};

// The bytes of the dotted identifier at the start of `text`; 0 if there is none.
size_t identifier_length(std::string_view text);
// An identifier as the tree holds it.
std::string identifier_text(std::string_view spelling);

// The base that the prefix of a number gives.
int literal_base(std::string_view spelling);

// The file must be valid UTF-8.
class Lexer {
 public:
  Lexer(const SourceFile& file, const Notations& notations, Diagnostics& diagnostics)
      : file_(file), text_(file.text()), notations_(notations), diagnostics_(diagnostics) {}

  // The first token at or after `offset`, which is not before the start of `current`.
  Token read(const Token& current, uint32_t offset);
  Token next(const Token& current) { return read(current, current.end); }
  std::string_view spelling(const Token& token) const {
    return text_.substr(token.begin, token.end - token.begin);
  }

 private:
  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  uint32_t skip_space(uint32_t offset);
  uint32_t skip_block_comment(uint32_t start);
  uint32_t skip_digits(uint32_t offset, int base) const;
  void classify(Token& token) const;
  void read_number(Token& token) const;
  bool read_string(Token& token) const;
  bool read_character(Token& token) const;

  const SourceFile& file_;
  std::string_view text_;
  const Notations& notations_;
  Diagnostics& diagnostics_;
  bool reported_space_ = false;
};

}  // namespace beans::syntax
