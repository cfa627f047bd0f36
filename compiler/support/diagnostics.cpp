// Collects errors and prints each with its source line.
#include "compiler/support/diagnostics.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <map>

namespace beans {
namespace {

constexpr size_t kMaxErrors = 100;
constexpr size_t kExcerptWidth = 160;

// The line, cut to a window around `column` and made safe for a terminal, and a caret under it.
std::string excerpt(std::string_view line, uint32_t column) {
  std::u32string characters = utf8::utf8to32(utf8::replace_invalid(line));
  size_t caret = std::min<size_t>(column - 1, characters.size());
  if (caret >= kExcerptWidth) {
    const size_t cut = caret - kExcerptWidth / 2;
    characters.replace(0, cut + 1, U"…");
    caret -= cut;
  }
  if (characters.size() > kExcerptWidth) characters.replace(kExcerptWidth, std::u32string::npos, U"…");
  std::replace_if(
      characters.begin(), characters.end(), [](char32_t c) { return c < U' ' || c == 0x7F; }, U' ');
  return fmt::format("{}\n{}^\n", utf8::utf32to8(characters), std::string(caret, ' '));
}

}  // namespace

void Diagnostics::report(const CompileError& error) {
  if (error.message.empty() || errors_.size() > kMaxErrors) return;
  const bool repeated = std::any_of(errors_.begin(), errors_.end(), [&](const CompileError& earlier) {
    return earlier.span.file == error.span.file && earlier.span.begin == error.span.begin &&
           earlier.message == error.message;
  });
  if (!repeated) errors_.push_back(error);
}

bool Diagnostics::withdraw_from(size_t count) {
  if (errors_.size() <= count) return false;
  errors_.erase(errors_.begin() + static_cast<ptrdiff_t>(count), errors_.end());
  return true;
}

std::string Diagnostics::render() const {
  std::map<const SourceFile*, size_t> file_order;
  for (const CompileError& error : errors_) file_order.emplace(error.span.file, file_order.size());
  std::vector<CompileError> sorted = errors_;
  std::stable_sort(sorted.begin(), sorted.end(), [&](const CompileError& a, const CompileError& b) {
    return std::pair(file_order[a.span.file], a.span.begin) <
           std::pair(file_order[b.span.file], b.span.begin);
  });

  std::string text;
  for (size_t index = 0; index < std::min(sorted.size(), kMaxErrors); ++index) {
    const CompileError& error = sorted[index];
    const SourceFile* file = error.span.file;
    if (file == nullptr) {
      text += fmt::format("error: {}\n", error.message);
      continue;
    }
    const auto [line, column] = file->locate(error.span.begin);
    text += fmt::format("{}: error: {}\n", error.span.location(), error.message);
    text += excerpt(file->line_text(line), column);
  }
  if (sorted.size() > kMaxErrors) text += fmt::format("error: stopped after {} errors\n", kMaxErrors);
  return text;
}

}  // namespace beans
