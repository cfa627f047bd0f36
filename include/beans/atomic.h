// The atomic type for a user's own counts and flags.
#pragma once

#include <atomic>

namespace beans {

// It is `std::atomic` in every build. Under `beans stress` the compiler hands each of its operations to the
// explorer, with its memory order, so code that names `std::atomic` itself is tested as well.
template <class T>
using Atomic = std::atomic<T>;

}  // namespace beans
