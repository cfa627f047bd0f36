// Runs the runtime's own code under one schedule after another, in the manner of Rust's loom.
//
// It stands in for oneTBB with worker threads of which only one runs at a time. At each of the
// runtime's schedule points it decides which goes on. Memory is sequentially consistent here, so it
// finds wrong protocols, and leaves weak memory orders to ThreadSanitizer.
#pragma once

#include <cstdint>
#include <string>

namespace beans::stress {

// Runs `main` with `workers` threads under every schedule that interrupts a running thread at most
// `preemptions` times, and gives their number.
uint64_t explore(void (*main)(), unsigned workers, unsigned preemptions);

// Runs it under one schedule that current_schedule has given.
void replay(void (*main)(), unsigned workers, unsigned preemptions, const std::string& schedule);

// The choices made so far in the current run, a digit each.
std::string current_schedule();

}  // namespace beans::stress
