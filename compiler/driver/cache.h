// Executables, built on demand and kept by content.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/driver/options.h"

namespace beans::driver {

// The path of the program's executable in the cache, built now unless it is there.
std::string cached_executable(const Source& source, const BuildOptions& options);
// Writes a shared library and its header. Only its parts are cached.
void build_library(const Source& source, const BuildOptions& options, const std::filesystem::path& output);
// The path of its image for the interpreter.
std::string cached_bytecode(const Source& source, const BuildOptions& options);

}  // namespace beans::driver
