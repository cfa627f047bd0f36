// The two ways in which a command fails.
#pragma once

#include <stdexcept>

namespace beans::driver {

// Has no place in the user's source.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Errors in the user's source, rendered with their lines.
struct SourceErrors : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace beans::driver
