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
    // The alarm clock forgets its alarms when a Runtime ends, so one that is long overdue is lost.
    constexpr std::chrono::milliseconds kLostAfter{250};
    const Clock::time_point now = Clock::now();
    {
      const std::lock_guard guard(mutex_);
      if (due_ <= now + delay && now - kLostAfter < due_) return;
      due_ = now + delay;
    }
    set_alarm(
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
