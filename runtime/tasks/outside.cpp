// Sleeps and blocking calls. A fiber of the pool parks and leaves the waiting to another thread,
// unless nothing else could use its worker.
#include "runtime/tasks/outside.h"

#include <chrono>
#include <map>
#include <system_error>
#include <thread>

#include "runtime/tasks/scheduler.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/waiting.h"

namespace beans {
namespace detail {
namespace {

using Clock = std::chrono::steady_clock;

// Something that another thread will say has happened.
class Signal {
 public:
  // The waiter may destroy the signal as soon as it is set.
  void raise() {
    is_raised_.store(true, std::memory_order_release);  // pairs with the acquire in wait
    wake(this);
  }

  void wait() {
    wait_until(this, [&] { return is_raised_.load(std::memory_order_acquire); });
  }

 private:
  std::atomic<bool> is_raised_ = false;
};

template <class Body>
std::thread start_thread(Body body) {
  try {
    return std::thread(body);
  } catch (const std::system_error&) {
    fatal("cannot start a thread to wait for the clock or for input and output");
  }
}

class AlarmClock {
 public:
  void set(Clock::time_point time, Signal& signal) {
    const std::lock_guard guard(mutex_);
    if (!thread_.joinable()) thread_ = start_thread([this] { run(); });
    const auto alarm = alarms_.emplace(time, &signal);
    if (alarm == alarms_.begin()) changed_.notify_one();
  }

  void stop() {
    if (!thread_.joinable()) return;
    {
      const std::lock_guard guard(mutex_);
      is_stopping_ = true;
      changed_.notify_one();
    }
    thread_.join();
    is_stopping_ = false;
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
        alarms_.extract(alarms_.begin()).mapped()->raise();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, Signal*> alarms_;
  bool is_stopping_ = false;
  std::thread thread_;
};

AlarmClock* const alarm_clock = new AlarmClock;  // its thread may outlive statics

bool may_block_thread() {
  publish_private_tasks();
  return this_fiber().home != Fiber::Home::Pool || is_alone();
}

}  // namespace

void stop_alarm_clock() { alarm_clock->stop(); }

}  // namespace detail

void io_sleep(uint32_t milliseconds) noexcept {
  const std::chrono::milliseconds duration(milliseconds);
  if (detail::may_block_thread()) {
    const detail::TracedPause traced(detail::TraceKind::Block);
    return std::this_thread::sleep_for(duration);
  }
  const detail::OutsideWait outside;
  detail::Signal signal;
  detail::alarm_clock->set(detail::Clock::now() + duration, signal);
  signal.wait();
}

void run_blocking(void (*call)(void*), void* context) noexcept {
  if (detail::may_block_thread()) {
    const detail::TracedPause traced(detail::TraceKind::Block);
    return call(context);
  }
  const detail::OutsideWait outside;
  detail::Signal signal;
  std::thread helper = detail::start_thread([&] {
    call(context);
    signal.raise();
  });
  signal.wait();
  helper.join();
}

}  // namespace beans
