// What the explorer runs. A run fails on a wrong value, a trap of the checked heap, a leak, a deadlock, a
// livelock, or a turn that comes late.
#pragma once

#include <vector>

#include "stress/schedules/explorer.h"

namespace beans::stress {

std::vector<Protocol> race_protocols();
std::vector<Protocol> fairness_protocols();

}  // namespace beans::stress
