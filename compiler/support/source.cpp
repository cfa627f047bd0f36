// Source files and places in them.
#include "compiler/support/source.h"

#include <fmt/format.h>

#include <algorithm>

namespace beans {

SourceFile::SourceFile(std::string path, std::string_view bytes, bool in_prelude)
    : path_(std::move(path)), line_starts_{0}, in_prelude_(in_prelude) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  text_.reserve(bytes.size());
  for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    std::string_view line = bytes.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    text_.append(line).push_back('\n');
    line_starts_.push_back(static_cast<uint32_t>(text_.size()));
    bytes.remove_prefix(end + 1);
  }
  text_.append(bytes);
}

LineColumn SourceFile::locate(uint32_t offset) const {
  offset = std::min(offset, static_cast<uint32_t>(text_.size()));
  const auto next_line = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  const auto characters =
      std::count_if(text_.begin() + next_line[-1], text_.begin() + offset, starts_character);
  return {static_cast<uint32_t>(next_line - line_starts_.begin()), static_cast<uint32_t>(characters) + 1};
}

uint32_t SourceFile::offset_of(LineColumn place) const {
  uint32_t offset = line_starts_[std::clamp<size_t>(place.line, 1, line_starts_.size()) - 1];
  for (uint32_t column = 1; column < place.column && offset < text_.size() && text_[offset] != '\n';)
    column += starts_character(text_[++offset]) ? 1 : 0;
  return offset;
}

std::string_view SourceFile::line_text(uint32_t line) const {
  const std::string_view rest = std::string_view(text_).substr(line_starts_[line - 1]);
  return rest.substr(0, rest.find('\n'));
}

std::string Span::location() const {
  const auto [line, column] = file->locate(begin);
  return fmt::format("{}:{}:{}", file->path(), line, column);
}

}  // namespace beans
