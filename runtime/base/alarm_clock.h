// Time, and one thread that makes calls at given times. The schedule explorer has its own of both.
#pragma once

#include <chrono>

namespace beans::detail {

// Since some moment before the program's start.
using Time = std::chrono::nanoseconds;
Time now();

// The thread starts with the first alarm. A call holds up those after it, so it must be short.
void set_alarm(std::chrono::milliseconds delay, void (*call)(void* context), void* context);

}  // namespace beans::detail
