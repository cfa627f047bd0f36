// From a program's parts to its executable.
#pragma once

#include <string>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/toolchain.h"

namespace beans::driver {

// Changes whenever the sources do.
std::string digest_of(const codegen::Sources& sources);

// Compiles, on all cores, the parts that `cache` lacks, and links `executable`. `scratch` is in the cache.
void build_executable(const codegen::Sources& sources, const std::vector<std::string>& links,
                      const Toolchain& toolchain, const std::string& cache, const std::string& scratch,
                      const std::string& executable, Progress& progress);

}  // namespace beans::driver
