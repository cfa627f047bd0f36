// One word for all activity, and the wait for it to reach zero.
#include "runtime/scheduler/activity.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace beans::detail {
namespace {

constexpr uint64_t units(Activity activity) { return static_cast<uint64_t>(activity); }

alignas(64) std::atomic<uint64_t> active = 0;

struct Ending {
  std::mutex mutex;
  std::condition_variable changed;
};

Ending& ending() {
  static auto* const instance = new Ending;  // threads may outlive statics
  return *instance;
}

}  // namespace

// Relaxed: whatever led to it is still counted.
void begin_activity(Activity activity) { active.fetch_add(units(activity), std::memory_order_relaxed); }

void end_activity(Activity activity) {
  // Release: pairs with the acquire in await_no_activity.
  if (active.fetch_sub(units(activity), std::memory_order_release) != units(activity)) return;
  const std::lock_guard guard(ending().mutex);
  ending().changed.notify_all();
}

// Both are hints, so relaxed.
unsigned busy_workers() { return active.load(std::memory_order_relaxed) % units(Activity::Other); }

bool only_one_worker_is_active() { return active.load(std::memory_order_relaxed) == units(Activity::Worker); }

void await_no_activity() {
  std::unique_lock guard(ending().mutex);
  // Acquire: pairs with the release in end_activity.
  ending().changed.wait(guard, [] { return active.load(std::memory_order_acquire) == 0; });
}

}  // namespace beans::detail
