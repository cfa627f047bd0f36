// Time, and one thread that makes calls at given times. The schedule explorer has its own of both.
#pragma once

#include <beans/abi/object.h>

#include <chrono>

#include "runtime/base/threads.h"

namespace beans::detail {

// Since some moment before the program's start.
using Time = std::chrono::nanoseconds;
Time now();

// The thread starts with the first alarm. A call holds up those after it, so it must be short.
// Says whether the thread runs. If not, the alarm waits until a later one gets it started.
[[nodiscard]] bool try_set_alarm(std::chrono::milliseconds delay, void (*call)(void* context), void* context);

inline void set_alarm(std::chrono::milliseconds delay, void (*call)(void* context), void* context) {
  if (!try_set_alarm(delay, call, context)) fatal(kNoThreadMessage);
}

}  // namespace beans::detail
