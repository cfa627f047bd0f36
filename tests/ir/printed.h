// Looking at printed IR, for the tests of passes.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace beans::ir {

// With single spaces between its words.
inline std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
             text.end());
  return text;
}

inline size_t count_occurrences(std::string_view text, std::string_view part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

}  // namespace beans::ir
