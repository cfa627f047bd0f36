// What the explorer runs of the runtime's own code. It pauses at the runtime's schedule points, and the
// runtime's steps take no time. A run fails on a wrong value, a data race, a trap of the checked heap, a
// leak, a deadlock, a livelock, or a turn that comes late.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stress/support.h"

namespace beans::stress {

struct Protocol {
  std::string name;
  void (*main)();
  unsigned workers;
  // Each millisecond has its choices, so a protocol that takes time allows this many preemptions fewer.
  unsigned fewer_preemptions = 0;
  support::Promotion promotion = support::Promotion::Spawn;
  // Whether idle workers miss all that oneTBB does not promise to deliver.
  bool loses_wake_ups = false;
};

std::vector<Protocol> race_protocols();
// Their tasks share plain data, so races are not looked for.
std::vector<Protocol> fairness_protocols();

// The calling task keeps its worker for a millisecond, and then polls.
void compute_for_a_millisecond();
// Since the start of the run.
uint64_t milliseconds_passed();

}  // namespace beans::stress
