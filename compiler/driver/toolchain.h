// The system's C++ compiler, set up for one variant of the runtime.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/options.h"

namespace beans::driver {

// Throws Failure if the user has named one that is not there.
bool has_cpp_compiler();

class Toolchain {
 public:
  // Throws Failure, saying what to install, if there is no compiler.
  explicit Toolchain(const BuildOptions& options);

  // Changes with anything but the source that decides what `build` makes.
  std::string identity() const;
  // Compiles and links `source`, using `scratch` for temporary files.
  void build(const std::string& source, const std::string& executable, const std::string& scratch) const;

 private:
  std::vector<std::string> command_;  // up to the source file
  std::string archive_;
};

}  // namespace beans::driver
