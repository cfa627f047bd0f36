// A failure of the command that has no place in the user's source.
#pragma once

#include <stdexcept>

namespace beans::driver {

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace beans::driver
