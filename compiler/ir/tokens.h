// The words of the IR's text format: how they are read, and how names are written.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/source.h"

namespace beans::ir {

enum class TokenKind : uint8_t { Word, Quoted, Number, Symbol, End };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string text;  // Quoted: without quotes and escapes
  Span span;
};

// Ends with one End token. Throws CompileError at a character that starts no token.
std::vector<Token> tokenize(const SourceFile& file);

bool is_word(std::string_view text);
// Whether a name must be quoted although it is a word: "def", "nat" and the like.
bool is_reserved(std::string_view word);
const std::set<std::string_view>& reserved_words();
std::string quote(std::string_view text);
std::string quote_if_needed(std::string_view name);

}  // namespace beans::ir
