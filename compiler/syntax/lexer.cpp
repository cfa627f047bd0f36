// Finds where tokens end. Their values are read in literals.cpp.
#include "compiler/syntax/lexer.h"

#include <utf8.h>

#include <utility>

#include "compiler/support/budget.h"
#include "compiler/syntax/notations.h"

namespace beans::syntax {
namespace {

constexpr std::string_view kOpenQuote = "«";
constexpr std::string_view kCloseQuote = "»";

bool within(char32_t c, char32_t first, char32_t last) { return first <= c && c <= last; }

bool is_digit(char c, int base = 10) {
  if (base == 16 && (within(c, 'a', 'f') || within(c, 'A', 'F'))) return true;
  return c >= '0' && c <= '9' && c - '0' < base;
}

bool is_letter(char32_t c) {
  if (c < 0x80) return within(c, 'a', 'z') || within(c, 'A', 'Z') || c == '_';
  if (c == U'λ' || c == U'Π' || c == U'Σ' || c == U'×' || c == U'÷') return false;
  return within(c, 0xC0, 0x17F)                                                           // accented Latin
         || within(c, U'Α', U'Ω') || within(c, U'α', 0x3FB) || within(c, 0x1F00, 0x1FFE)  // Greek and Coptic
         || within(c, 0x2100, 0x214F)     // letter-like symbols
         || within(c, 0x1D49C, 0x1D59F);  // script, Fraktur and double-struck
}

bool continues_word(char32_t c) {
  return is_letter(c) || within(c, '0', '9') || c == '\'' || c == '!' || c == '?' || within(c, U'₀', U'₉') ||
         within(c, U'ₐ', U'ₜ') || within(c, U'ᵢ', U'ᵪ') || c == U'ⱼ';
}

size_t component_length(std::string_view text) {
  if (text.starts_with(kOpenQuote)) {
    const size_t close = text.substr(0, text.find('\n')).find(kCloseQuote);
    return close == std::string_view::npos ? 0 : close + kCloseQuote.size();
  }
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const char* position = begin;
  while (position != end) {
    const char* after = position;
    const char32_t c = utf8::unchecked::next(after);
    if (!(position == begin ? is_letter(c) : continues_word(c))) break;
    position = after;
  }
  return position - begin;
}

}  // namespace

size_t identifier_length(std::string_view text) {
  size_t length = component_length(text);
  while (length > 0 && length < text.size() && text[length] == '.') {
    const size_t more = component_length(text.substr(length + 1));
    if (more == 0) break;
    length += 1 + more;
  }
  return length;
}

std::string identifier_text(std::string_view spelling) {
  std::string text;
  for (size_t open = spelling.find(kOpenQuote); open != std::string_view::npos;
       open = spelling.find(kOpenQuote)) {
    const size_t close = spelling.find(kCloseQuote);
    text += spelling.substr(0, open);
    for (size_t index = open + kOpenQuote.size(); index < close; ++index) {
      text += spelling[index] == '.' ? "\u2024" : spelling.substr(index, 1);
    }
    spelling.remove_prefix(close + kCloseQuote.size());
  }
  return text += spelling;
}

Token Lexer::read(const Token& current, uint32_t offset) {
  budget::spend(budget::kMaking);
  Token token;
  token.previous_end = offset;
  token.begin = token.end = skip_space(offset);
  token.after_space = token.begin > offset;
  token.starts_line = offset == 0;
  token.column = current.column;
  const char* const bytes = text_.data();
  for (uint32_t index = current.begin; index < token.begin; ++index) {
    if (bytes[index] == '\n') {
      token.column = 0;
      token.starts_line = index >= offset;
    } else if (starts_character(bytes[index])) {
      ++token.column;
    }
  }
  if (token.begin < text_.size()) classify(token);
  return token;
}

uint32_t Lexer::skip_space(uint32_t offset) {
  while (true) {
    const char c = at(offset);
    if (c == ' ' || c == '\n') {
      ++offset;
    } else if (c == '-' && at(offset + 1) == '-') {
      offset = std::min(text_.find('\n', offset), text_.size());
    } else if (c == '/' && at(offset + 1) == '-') {
      offset = skip_block_comment(offset);
    } else if (c == '\t' || c == '\r') {
      if (!std::exchange(reported_space_, true)) {
        diagnostics_.report({{&file_, offset, offset + 1},
                             c == '\t' ? "tabs are not allowed; indent with spaces"
                                       : "a carriage return must be followed by a line feed"});
      }
      ++offset;
    } else {
      return offset;
    }
  }
}

uint32_t Lexer::skip_block_comment(uint32_t start) {
  int depth = 1;
  for (uint32_t offset = start + 2; offset < text_.size(); ++offset) {
    if (at(offset) == '/' && at(offset + 1) == '-') {
      ++depth;
      ++offset;
    } else if (at(offset) == '-' && at(offset + 1) == '/') {
      if (--depth == 0) return offset + 2;
      ++offset;
    }
  }
  diagnostics_.report({{&file_, start, start + 2}, "unterminated comment"});
  return text_.size();
}

void Lexer::classify(Token& token) const {
  const std::string_view rest = text_.substr(token.begin);
  if (is_digit(rest.front())) return read_number(token);
  if (read_string(token) || read_character(token)) return;

  const size_t word = identifier_length(rest);
  const Symbol* symbol = notations_.punctuation(rest);
  if (word > 0 && (symbol == nullptr || symbol->spelling.size() < word)) {
    symbol = notations_.keyword(rest.substr(0, word));
  }
  const size_t hash_word = symbol != nullptr && symbol->text == "#" ? component_length(rest.substr(1)) : 0;
  if (hash_word > 0 && (token.after_space || token.starts_line)) {
    token.type = Token::Type::HashCommand;
    token.end += 1 + hash_word;
  } else if (symbol != nullptr) {
    token.type = Token::Type::Symbol;
    token.symbol = symbol;
    token.text = symbol->text;
    token.end += symbol->spelling.size();
  } else if (word > 0) {
    token.type = Token::Type::Name;
    token.end += word;
  } else {
    token.type = Token::Type::Unknown;
    do ++token.end;
    while (!starts_character(at(token.end)));
  }
}

uint32_t Lexer::skip_digits(uint32_t offset, int base) const {
  for (uint32_t ahead = offset; at(ahead) == '_' || is_digit(at(ahead), base); ++ahead) {
    if (at(ahead) != '_') offset = ahead + 1;
  }
  return offset;
}

void Lexer::read_number(Token& token) const {
  token.type = Token::Type::Natural;
  if (const int base = literal_base(text_.substr(token.begin)); base != 10) {
    token.end = skip_digits(token.begin + 2, base);
    return;
  }
  const auto skip_exponent = [&](uint32_t offset) {
    if (at(offset) != 'e' && at(offset) != 'E') return offset;
    const uint32_t digits = offset + (at(offset + 1) == '-' || at(offset + 1) == '+' ? 2 : 1);
    return is_digit(at(digits)) ? skip_digits(digits, 10) : offset;
  };
  const uint32_t whole = skip_digits(token.begin, 10);
  token.end = whole;
  if (at(whole) == '.' && at(whole + 1) != '.') {
    const bool field_follows =
        identifier_length(text_.substr(whole + 1)) > 0 && skip_exponent(whole + 1) == whole + 1;
    if (!field_follows) token.end = is_digit(at(whole + 1)) ? skip_digits(whole + 1, 10) : whole + 1;
  }
  token.end = skip_exponent(token.end);
  if (token.end != whole) token.type = Token::Type::Scientific;
}

// An unterminated string is the Unknown token of its opening quote.
bool Lexer::read_string(Token& token) const {
  size_t end = token.begin;
  if (at(end) == 'r') {
    do ++end;
    while (at(end) == '#');
    if (at(end) != '"') return false;
    const std::string closing = '"' + std::string(end - token.begin - 1, '#');
    end = text_.find(closing, end + 1);
    if (end == std::string_view::npos) return false;
    end += closing.size();
  } else {
    if (at(end++) != '"') return false;
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    if (end++ >= text_.size()) return false;
  }
  token.type = Token::Type::String;
  token.end = end;
  return true;
}

bool Lexer::read_character(Token& token) const {
  uint32_t end = token.begin;
  if (at(end++) != '\'' || at(end) == '\'') return false;
  if (at(end) == '\\') {
    const char escape = at(end + 1);
    end = escape == 'x' || escape == 'u' ? skip_digits(end + 2, 16) : end + 2;
  } else {
    do ++end;
    while (!starts_character(at(end)));
  }
  if (at(end) != '\'') return false;
  token.type = Token::Type::Character;
  token.end = end + 1;
  return true;
}

int literal_base(std::string_view spelling) {
  if (spelling.size() < 2 || spelling[0] != '0') return 10;
  switch (spelling[1]) {
    case 'x':
    case 'X': return 16;
    case 'o':
    case 'O': return 8;
    case 'b':
    case 'B': return 2;
    default: return 10;
  }
}

}  // namespace beans::syntax
