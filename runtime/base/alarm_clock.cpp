// Keeps the alarms in the order of their times, and sleeps until the first.
#include "runtime/base/alarm_clock.h"

#include "runtime/base/start_thread.h"

#include <beans/abi/object.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>

namespace beans::detail {
namespace {

using Clock = std::chrono::steady_clock;

struct Alarm {
  void (*call)(void* context);
  void* context;
};

class AlarmClock {
 public:
  void set(Clock::time_point time, Alarm alarm) {
    const std::lock_guard guard(mutex_);
    if (!thread_.joinable()) thread_ = start_thread([this] { run(); });
    const auto added = alarms_.emplace(time, alarm);
    if (added == alarms_.begin()) changed_.notify_one();
  }

  void stop() {
    std::unique_lock guard(mutex_);
    if (!thread_.joinable()) return;
    is_stopping_ = true;
    changed_.notify_one();
    changed_.wait(guard, [&] { return !is_stopping_; });
    thread_.join();
    alarms_.clear();
  }

 private:
  void run() {
    std::unique_lock guard(mutex_);
    while (!is_stopping_) {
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
    is_stopping_ = false;
    changed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, Alarm> alarms_;
  bool is_stopping_ = false;
  std::thread thread_;
};

AlarmClock& alarm_clock() {
  static auto* const clock = new AlarmClock;  // its thread may outlive statics
  return *clock;
}

}  // namespace

void set_alarm(std::chrono::milliseconds delay, void (*call)(void*), void* context) {
  alarm_clock().set(Clock::now() + delay, {call, context});
}

void stop_alarm_clock() { alarm_clock().stop(); }

}  // namespace beans::detail
