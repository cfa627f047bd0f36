// Runs the runtime's own code under one schedule after another, in the manner of Rust's loom.
//
// It stands in for oneTBB and for the clock, with threads of which only one runs at a time. At each of the
// runtime's schedule points it decides which goes on. Time passes only while all wait for it, so the
// runtime's own steps take none. Memory is sequentially consistent here, so it finds wrong protocols, and
// leaves weak memory orders to ThreadSanitizer.
#pragma once

#include <cstdint>
#include <string>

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

// Runs it under every schedule that interrupts a running thread at most `preemptions` times, and gives
// their number.
uint64_t explore(const Protocol& protocol, unsigned preemptions);

// Runs it under one schedule that current_schedule has given.
void replay(const Protocol& protocol, unsigned preemptions, const std::string& schedule);

// The choices made so far in the current run, a digit each.
std::string current_schedule();

// The calling task keeps its worker for a millisecond, and then polls.
void compute_for_a_millisecond();
// Since the start of the run.
uint64_t milliseconds_passed();

}  // namespace beans::stress
