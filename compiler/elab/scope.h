// What namespaces, `open` and `variable` make visible at a command.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/dotted_names.h"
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

// How much of another file a file can name: nothing, its public names, or its private ones too.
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

using syntax::components_of;
using syntax::last_component;
using syntax::prefix_of;
using syntax::qualify;

inline constexpr std::string_view kRootPrefix = "_root_.";

}  // namespace beans::elab
