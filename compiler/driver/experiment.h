// What `stress` and `bench` share: building several variants, and running each many times.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/options.h"
#include "compiler/driver/process.h"
#include "compiler/driver/progress.h"

namespace beans::driver {

// The executable of each variant, built side by side.
std::vector<std::string> build_variants(const Source& source, const std::vector<BuildOptions>& variants);

// The options as the command line spells them.
std::vector<std::string> spell_options(const BuildOptions& options);

// What was piped or redirected into this process, so that every run can be given the same.
std::string redirected_input();

// "1 run", "2 runs".
std::string counted(uint64_t number, const std::string& noun);

}  // namespace beans::driver
