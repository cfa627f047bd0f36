// What a debugger is to know of a part, but its C++ does not say: Lean's names, which C++ cannot spell, and
// the lines, which would have the part compiled again whenever they move. Both are put into the assembly.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/source.h"

namespace beans::codegen {

class DebugInfo {
 public:
  // The number that stands for this line in the C++.
  uint32_t placeholder_for(const SourceFile* file, uint32_t line);
  // Has the debugger show `name` for an identifier or symbol of at least four bytes.
  void call(std::string_view identifier, std::string_view name);

  // Takes what the C++ compiler has made of the part.
  std::string put_into(std::string_view assembly) const;
  // Changes whenever the result of put_into may.
  std::string identity() const;

 private:
  void append_with_lines(std::string_view line, std::string& text) const;

  std::vector<uint32_t> lines_;
  std::map<std::pair<const SourceFile*, uint32_t>, uint32_t> placeholders_;
  std::map<std::string, std::string, std::less<>> names_;  // both as string literals
};

}  // namespace beans::codegen
