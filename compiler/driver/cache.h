// Executables, built on demand and kept by content.
#pragma once

#include <string>

#include "compiler/driver/options.h"

namespace beans::driver {

// The path of the program's executable in the cache, built now unless it is there.
std::string cached_executable(const Source& source, const BuildOptions& options);
// The same of its image for the interpreter.
std::string cached_bytecode(const Source& source, const BuildOptions& options);

}  // namespace beans::driver
