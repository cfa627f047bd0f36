// Writing C++ text. Whatever comes from the user's program passes through `quote` or `identifier`.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "compiler/repr/layout.h"
#include "compiler/support/source.h"

namespace beans::codegen {

class DebugInfo;

using Expressions = std::vector<std::string>;

// The same in every build of beans.
uint64_t stable_hash(std::string_view bytes);
// A string literal of exactly these bytes, in printable ASCII.
std::string quote(std::string_view bytes);
// Letters, digits and single underscores that recall `name`. The caller makes it unique.
std::string identifier(std::string_view name);
std::string join(const std::vector<std::string>& parts);
std::string_view cpp_type(repr::Slot slot);

// Indented lines of C++, each of which may be attributed to a line of the source.
class Code {
 public:
  // With `debug_info`, lines appear as its placeholders.
  explicit Code(DebugInfo* debug_info = nullptr) : debug_info_(debug_info) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::format(format, std::forward<Args>(args)...));
  }
  // Writes `head {`.
  void open(std::string_view head);
  void close();
  // The following lines belong to `span`, if it has a file, so that debuggers and sanitizers show Lean's
  // lines.
  void attribute_to(Span span);

  const std::string& text() const { return text_; }

 private:
  void write(std::string_view line);

  DebugInfo* debug_info_;
  std::string text_;
  int depth_ = 0;
  const SourceFile* file_ = nullptr;
  const SourceFile* announced_file_ = nullptr;
  uint32_t line_ = 0;
};

}  // namespace beans::codegen
