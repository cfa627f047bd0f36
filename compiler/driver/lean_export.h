// A program as Lean has elaborated it.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/lean_toolchain.h"
#include "compiler/driver/options.h"

namespace beans::driver {

struct Exported {
  std::string json;
  size_t module_count = 0;
  std::vector<Source> inputs;  // the modules that it lists, in that order, and then all else that was read
  std::vector<std::string> absent_paths;  // where a new file would change it
};

// From the cache, unless an input has changed. Throws SourceErrors with what Lean or Lake has printed.
Exported export_with_lean(const Source& source);

// The files that a module names with `include_str`.
std::vector<std::string> included_files(const Source& module);

// The two ways to get there. Their `inputs` hold only the paths of what the export does not list.
Exported export_file(const Source& source, const LeanToolchain& lean, const std::string& scratch);
Exported export_project(const Source& source, const LeanToolchain& lean, const std::string& scratch);

}  // namespace beans::driver
