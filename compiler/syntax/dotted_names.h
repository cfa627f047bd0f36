// Joining and splitting names such as "A.B.c".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beans::syntax {

inline std::string qualify(std::string_view prefix, std::string_view name) {
  return prefix.empty() ? std::string(name) : std::string(prefix).append(".").append(name);
}

// "A.B" of "A.B.c", and "" of "c".
inline std::string_view prefix_of(std::string_view name) {
  size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string_view() : name.substr(0, dot);
}

inline std::string_view last_component(std::string_view name) { return name.substr(name.rfind('.') + 1); }

inline std::vector<std::string> components_of(std::string_view name) {
  std::vector<std::string> components;
  for (size_t dot = 0; dot != std::string_view::npos; name.remove_prefix(dot + 1)) {
    dot = name.find('.');
    components.emplace_back(name.substr(0, dot));
  }
  return components;
}

}  // namespace beans::syntax
