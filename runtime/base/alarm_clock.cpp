// Keeps the alarms in the order of their times, and sleeps until the first.
#include "runtime/base/alarm_clock.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace beans::detail {
namespace {

using Clock = std::chrono::steady_clock;

struct Alarm {
  void (*call)(void* context);
  void* context;
};

class AlarmClock {
 public:
  bool set(Clock::time_point time, Alarm alarm) {
    const std::lock_guard guard(mutex_);
    const auto added = alarms_.emplace(time, alarm);
    if (added == alarms_.begin()) changed_.notify_one();
    has_thread_ = has_thread_ || try_run_on_helper([this] { run(); });
    return has_thread_;
  }

 private:
  [[noreturn]] void run() {
    std::unique_lock guard(mutex_);
    while (true) {
      if (alarms_.empty()) {
        changed_.wait(guard);
      } else if (const Clock::time_point first = alarms_.begin()->first; first > Clock::now()) {
        changed_.wait_until(guard, first);
      } else {
        const Alarm alarm = alarms_.extract(alarms_.begin()).mapped();
        guard.unlock();  // the call may set another
        alarm.call(alarm.context);
        guard.lock();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, Alarm> alarms_;
  bool has_thread_ = false;
};

}  // namespace

Time now() { return Clock::now().time_since_epoch(); }

bool try_set_alarm(std::chrono::milliseconds delay, void (*call)(void*), void* context) {
  static auto* const clock = new AlarmClock;  // its thread outlives statics
  return clock->set(Clock::now() + delay, {call, context});
}

}  // namespace beans::detail
