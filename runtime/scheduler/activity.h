// Counts what can still make progress: the busy workers, and whatever else may yet queue work.
//
// A worker stays busy until its own queue is empty, and the shared queue counts while it is on offer. Only
// something that is counted can queue work. So zero is final: the program has ended, or is deadlocked.
// A worker that goes from one task to the next writes nothing here.
#pragma once

#include <cstdint>

namespace beans::detail {

enum class Activity : uint64_t {
  Worker = 1,
  Other = uint64_t{1} << 16U,  // a sleep, a blocking call, a thread beside the workers, the shared queue
};

void begin_activity(Activity activity);
void end_activity(Activity activity);

// Hints, which may be out of date.
unsigned busy_workers();
bool only_one_worker_is_active();

void await_no_activity();

}  // namespace beans::detail
