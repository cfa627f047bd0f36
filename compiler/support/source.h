// Source files and places in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace beans {

struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;  // in characters, from 1
};

// False for the later bytes of a character in UTF-8.
inline bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

// A file's text without its byte-order mark, and with CRLF read as LF.
class SourceFile {
 public:
  SourceFile(std::string path, std::string_view bytes, bool in_prelude = false);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  bool in_prelude() const { return in_prelude_; }
  LineColumn locate(uint32_t offset) const;
  // The inverse. A place beyond its line, or beyond the text, is at the end of that.
  uint32_t offset_of(LineColumn place) const;
  std::string_view line_text(uint32_t line) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
  bool in_prelude_;
};

// A range of bytes. Files outlive every span into them.
struct Span {
  const SourceFile* file = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  // Whether it lies in a file, and that is not one of the prelude.
  bool is_users() const { return file != nullptr && !file->in_prelude(); }
  // FILE:LINE:COL of its start. It must have a file.
  std::string location() const;
};

}  // namespace beans
