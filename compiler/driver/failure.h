// The two ways in which a command fails.
#pragma once

#include <stdexcept>
#include <string>

namespace beans::driver {

// Has no place in the user's source.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// For a command that needs Lean or IR, and was given a C++ file.
inline Failure refusal_of_cpp(const std::string& path) {
  return Failure("'" + path + "' is C++, which can only be built, run and stressed");
}

// Errors in the user's source, rendered with their lines.
struct SourceErrors : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace beans::driver
