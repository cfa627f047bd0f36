// Time as the C library gives it to a program under control.
#pragma once

#include <ctime>

#include "explorer/controller.h"

namespace beans::explorer {

// A moment on any of the program's clocks, as one on the explorer's.
Time deadline_at(const timespec& moment);

}  // namespace beans::explorer
