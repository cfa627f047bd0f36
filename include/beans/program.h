// The start and the end of a compiled program.
#pragma once

#include <beans/abi/count.h>

namespace beans {

// What an observed build does beyond running the program.
struct Observation {
  bool stats = false;
  bool check_heap = false;
  bool all_atomic = false;
  bool all_shared = false;
};

namespace observed {
// Sets the switches. The checked heap must be chosen before any object exists.
void start(Observation observation);
// The same for a C++ host, which then gets its statistics and its report of leaks when it exits.
void start_for_host(Observation observation);
}  // namespace observed

// The switches that the calling file was compiled with.
static inline Observation compiled_observation() {
  Observation observation;
  observation.all_atomic = kAllAtomic;
  observation.all_shared = kAllShared;
#ifdef BEANS_STATS
  observation.stats = true;
#endif
#ifdef BEANS_CHECK_HEAP
  observation.check_heap = true;
#endif
  return observation;
}

// Runs `entry` as the first task, then waits for the tasks that must still run. Gives the exit status.
int run_program(int argc, char** argv, uint32_t (*entry)(), Observation observation) noexcept;

static inline int run_main(int argc, char** argv, uint32_t (*entry)()) {
  return run_program(argc, argv, entry, compiled_observation());
}

// The command line, with the program's name at index 0.
int argument_count() noexcept;
const char* argument(int index) noexcept;

// Has `call` run when the program ends: at the end of run_program, by an error or by exit_now. The latest
// runs first. It may run in a signal handler while other tasks go on, and must not wait for a fiber.
void call_before_exit(void (*call)()) noexcept;

// Flushes, reports statistics and ends the process without waiting for tasks.
[[noreturn]] void exit_now(int status) noexcept;

}  // namespace beans
