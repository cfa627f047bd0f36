// The compiler's stages, from a source file to text.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/links.h"

namespace beans::driver {

enum class Output : uint8_t { Nothing, Lowered, Pure, Rc, Low, Cpp, Parts, Bytecode, Explanation };

struct Compiled {
  std::string text;
  codegen::Sources sources;               // for Output::Parts, in place of the text
  std::vector<std::string> exports;       // of a library, whose text is its header
  std::vector<Source> imports;            // the other files that were read
  std::vector<std::string> absent_paths;  // where an import was looked for first
};

// Throws SourceErrors, or ends the process with an error if it needs too much memory.
// With Output::Nothing a file needs no `main`.
Compiled compile(const Source& source, const BuildOptions& options, Output output);
// The same, for a caller that has the links ready. `meanwhile` is called now and then.
Compiled compile(const Source& source, const BuildOptions& options, Output output, Links& links,
                 const std::function<void()>& meanwhile);

}  // namespace beans::driver
