// Waiting on the processor, for what is likely to come sooner than a sleep would end.
#pragma once

#include "runtime/base/alarm_clock.h"
#include "runtime/base/sync.h"

namespace beans::detail {

// Says whether `condition` came true within `limit`. A hooked schedule has no use for it, and looks once.
template <class Condition>
bool spin_until(Time limit, Condition condition) {
  constexpr int kLooksBetweenClocks = 16;
  if (condition()) return true;
  if (schedule_is_hooked()) return false;
  for (const Time end = now() + limit; now() < end;) {
    for (int look = 0; look != kLooksBetweenClocks; ++look) {
      relax_processor();
      if (condition()) return true;
    }
  }
  return false;
}

}  // namespace beans::detail
