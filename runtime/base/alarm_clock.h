// One thread that makes calls at given times, started when it is first needed.
#pragma once

#include <chrono>

namespace beans::detail {

void set_alarm(std::chrono::milliseconds delay, void (*call)(void* context), void* context);

// Ends the thread, and forgets the alarms that are left.
void stop_alarm_clock();

}  // namespace beans::detail
