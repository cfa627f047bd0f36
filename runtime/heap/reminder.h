// An alarm that many threads may ask for, and that is set once.
#pragma once

#include <chrono>
#include <mutex>

#include "runtime/base/alarm_clock.h"

namespace beans::detail {

// It must outlive its alarms, so it is static.
class Reminder {
 public:
  explicit constexpr Reminder(void (*call)()) : call_(call) {}

  // Has the call made after `delay`, unless it is due before that already.
  void request(std::chrono::milliseconds delay) {
    const Clock::time_point now = Clock::now();
    {
      const std::lock_guard guard(mutex_);
      if (due_ <= now + delay) return;
      due_ = now + delay;
    }
    // Without a thread for it the call comes late or never, which only costs memory.
    (void)try_set_alarm(
        delay, [](void* self) { static_cast<Reminder*>(self)->ring(); }, this);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void ring() {
    {
      const std::lock_guard guard(mutex_);
      if (Clock::now() < due_) return;  // an earlier alarm has taken this one's place
      due_ = Clock::time_point::max();
    }
    call_();
  }

  void (*call_)();
  std::mutex mutex_;
  Clock::time_point due_ = Clock::time_point::max();
};

}  // namespace beans::detail
