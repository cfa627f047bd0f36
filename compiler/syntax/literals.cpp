// The values of numbers, characters and strings, and interpolation.
#include <gmpxx.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

std::string without_separators(std::string_view spelling) {
  std::string digits(spelling);
  std::erase(digits, '_');
  return digits;
}

std::string to_decimal(const std::string& digits, int base) {
  if (base == 10) return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return mpz_class(digits, base).get_str();
}

void read_natural(Node& node, std::string_view spelling) {
  const int base = literal_base(spelling);
  const std::string digits = without_separators(spelling.substr(base == 10 ? 0 : 2));
  if (digits.empty()) throw CompileError(node.span, "a number needs digits after its prefix");
  node.kind = Kind::NatLit;
  node.text = to_decimal(digits, base);
}

void read_scientific(Node& node, std::string_view spelling) {
  std::string digits = without_separators(spelling);
  int32_t exponent = 0;
  if (const size_t mark = digits.find_first_of("eE"); mark != std::string::npos) {
    const char* first = digits.data() + mark + (digits[mark + 1] == '+' ? 2 : 1);
    if (std::from_chars(first, digits.data() + digits.size(), exponent).ec != std::errc()) {
      throw CompileError(node.span, "the exponent is too large");
    }
    digits.resize(mark);
  }
  node.number = exponent;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    node.number -= static_cast<int64_t>(digits.size() - point);
  }
  node.kind = Kind::ScientificLit;
  node.text = to_decimal(digits, 10);
}

}  // namespace

const Node* Grammar::literal() {
  Node* node = arena_.make(Kind::StringLit, here());
  const std::string_view spelling = lexer_.spelling(token_);
  uint32_t offset = token_.begin + 1;
  if (at(Type::Natural)) {
    read_natural(*node, spelling);
  } else if (at(Type::Scientific)) {
    read_scientific(*node, spelling);
  } else if (at(Type::Character)) {
    node->kind = Kind::CharLit;
    node->number = spelling[1] == '\\' ? escape(offset) : utf8::unchecked::peek_next(spelling.begin() + 1);
  } else if (spelling.front() == 'r') {
    const size_t quote = spelling.find('"');
    node->text = spelling.substr(quote + 1, spelling.size() - 2 * quote - 1);
  } else {
    node->text = string_part(offset, false);
  }
  advance();
  return node;
}

// A precedence or priority: numbers and the names of `levels`, added and subtracted.
int Grammar::level_sum(std::span<const std::pair<std::string_view, int>> levels, std::string_view what) {
  constexpr size_t most_digits = 7;
  constexpr int highest = 100'000'000;
  const bool parenthesized = accept("(");
  int total = 0;
  for (int sign = 1; sign != 0; sign = accept("+") ? 1 : accept("-") ? -1 : 0) {
    const auto level =
        std::find_if(levels.begin(), levels.end(), [&](const auto& entry) { return at_word(entry.first); });
    if (level != levels.end()) {
      advance();
    } else if (!at(Type::Natural) || token_.end - token_.begin > most_digits) {
      expected(what);
    }
    total = std::clamp(total + sign * (level != levels.end() ? level->second : std::stoi(literal()->text)), 0,
                       highest);
  }
  if (parenthesized) expect(")");
  return total;
}

// Reads the escape whose backslash is at `offset`.
char32_t Grammar::escape(uint32_t& offset) const {
  const std::string& text = file_.text();
  const Span span{&file_, offset, offset + 1};
  const char letter = text[offset + 1];
  offset += 2;
  switch (letter) {
    case 'n': return '\n';
    case 't': return '\t';
    case 'r': return '\r';
    case '\\':
    case '"':
    case '\'':
    case '{': return letter;
    case 'x':
    case 'u': break;
    default: throw CompileError(span, "invalid escape sequence");
  }
  const uint32_t end = offset + (letter == 'x' ? 2 : 4);
  uint32_t code = 0;
  if (end > text.size() || std::from_chars(&text[offset], &text[end], code, 16).ptr != &text[end]) {
    throw CompileError(
        span, letter == 'x' ? "\\x takes two hexadecimal digits" : "\\u takes four hexadecimal digits");
  }
  offset = end;
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return is_surrogate ? 0 : code;
}

// The characters from `offset` to the closing quote or to an interpolation, where it leaves `offset`.
std::string Grammar::string_part(uint32_t& offset, bool interpolated) const {
  const std::string& text = file_.text();
  const Span opening{&file_, offset - 1, offset};
  std::string value;
  while (offset < text.size()) {
    const char c = text[offset];
    if (c == '"' || (c == '{' && interpolated)) return value;
    if (c != '\\') {
      value += text[offset++];
    } else if (text[offset + 1] == '\n') {
      offset = std::min(text.find_first_not_of(" \t", offset + 2), text.size());
    } else {
      utf8::append(escape(offset), value);
    }
  }
  throw CompileError(opening, "unterminated string");
}

// Joins by `append` the terms, each given to `convert`, and the text, given to `wrap` if there is one.
const Node* Grammar::interpolation(const char* append, const char* convert, const char* wrap) {
  const uint32_t begin = token_.begin;
  if (file_.text()[begin] != '"') expected("a string");
  const Nested nested(*this);
  enter_brackets();
  const Node* result = nullptr;
  uint32_t offset = begin + 1;
  const auto add = [&](const Node* part) {
    lengthen();
    result = result == nullptr ? part : Builder(arena_, {&file_, begin, offset}).call(append, {result, part});
  };
  while (true) {
    std::string text = string_part(offset, true);
    const bool last = file_.text()[offset++] == '"';
    if (!text.empty() || (last && result == nullptr)) {
      const Builder make(arena_, {&file_, begin, offset});
      const Node* part = make.string(std::move(text));
      add(wrap == nullptr ? part : make.call(wrap, {part}));
    }
    seek(offset);
    if (last) break;
    const Node* value = term();
    if (!at("}")) expected("'}'");
    offset = token_.end;
    add(Builder(arena_, value->span).call(convert, {value}));
  }
  return from(begin).node(Kind::Paren, {result});
}

const Node* Grammar::interpolated_string() {
  if (accept("f!")) return interpolation("Std.Format.append", "Std.ToFormat.format", "Std.Format.text");
  expect("s!");
  return message();
}

// An interpolated string, or any term as a string.
const Node* Grammar::message() {
  if (file_.text()[token_.begin] == '"') return interpolation("String.append", "ToString.toString", nullptr);
  const Node* value = term();
  return Builder(arena_, value->span).call("ToString.toString", {value});
}

}  // namespace beans::syntax
