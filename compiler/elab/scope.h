// What namespaces, `open` and `variable` make visible at a command.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/syntax.h"

namespace beans::elab {

struct OpenNamespace {
  std::string name;
  std::vector<std::string> hidden;
  bool instances_only = false;  // open scoped
};

// A name that `open A (x)` or `renaming` gives to one constant.
struct Alias {
  std::string name;
  std::string target;
};

enum class Sight : uint8_t { Nothing, Public, Everything };

struct Scope {
  const SourceFile* file = nullptr;
  std::string current_namespace;
  std::vector<OpenNamespace> opens;
  std::vector<Alias> aliases;
  std::vector<const syntax::Node*> variables;
  bool is_private_by_default = false;  // in a `module`, unless something says `public`

  bool in_prelude() const { return file->in_prelude(); }
};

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

inline constexpr std::string_view kRootPrefix = "_root_.";

}  // namespace beans::elab
