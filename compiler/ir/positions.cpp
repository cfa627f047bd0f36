// Reads positions, and makes the files that they lie in.
#include "compiler/ir/positions.h"

#include <utility>

namespace beans::ir {

Span Positions::read(TokenReader& reader) {
  constexpr uint64_t kMostBytes = 30'000'000;
  if (reader.peek().kind != TokenKind::Quoted) reader.expected("a file's name in quotes");
  const Token& path = reader.take();
  const LineColumn place{reader.number<uint32_t>(), reader.number<uint32_t>()};
  File& file = files_[path.text];
  if (file.blanks != nullptr)
    return {file.blanks, file.blanks->offset_of(place), file.blanks->offset_of(place)};
  if (place.line == 0 || place.column == 0) throw CompileError(path.span, "lines and columns count from 1");
  const uint32_t lines = file.widths.empty() ? 0 : file.widths.rbegin()->first;
  uint32_t& width = file.widths[place.line];
  bytes_ += uint64_t{std::max(place.line, lines) - lines} + (std::max(place.column, width) - width);
  width = std::max(place.column, width);
  if (bytes_ > kMostBytes) throw CompileError(path.span, "these positions imply over 30 MB of source");
  return {};
}

std::vector<std::shared_ptr<const SourceFile>> Positions::make_files() {
  std::vector<std::shared_ptr<const SourceFile>> made;
  for (auto& [path, file] : files_) {
    std::string text;
    uint32_t current = 1;
    for (const auto& [line, width] : file.widths)
      text.append(line - std::exchange(current, line), '\n').append(width, ' ');
    file.blanks = made.emplace_back(std::make_shared<SourceFile>(path, text)).get();
  }
  return made;
}

}  // namespace beans::ir
