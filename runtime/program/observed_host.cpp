// The end of an observed program that has a `main` of its own.
#include <cstdlib>
#include <utility>

#include "runtime/heap/observed.h"
#include "runtime/scheduler/scheduler.h"

namespace beans::observed {

void start_for_host(Observation observation) {
  static bool has_started = false;  // each file that includes the API asks, before there are threads
  if (std::exchange(has_started, true)) return;
  start(observation);
  // While a Runtime lives, as after a call of `exit`, what its tasks hold has not leaked.
  std::atexit([] { finish(!detail::scheduler_is_running()); });
}

}  // namespace beans::observed
