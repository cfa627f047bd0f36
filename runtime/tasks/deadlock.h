// The report of a deadlock.
#pragma once

#include <string>

namespace beans::detail {

// A line for each strand that waits, and one for a cycle among them. Each starts with a newline.
// Nothing else may be running.
std::string describe_waiters();

}  // namespace beans::detail
