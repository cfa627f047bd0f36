// Waiting for the world outside the program: the clock and blocking calls.
#pragma once

namespace beans::detail {

// Ends the thread that wakes sleepers. Call it when none is left.
void stop_alarm_clock();

}  // namespace beans::detail
