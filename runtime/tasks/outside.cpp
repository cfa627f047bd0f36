// Sleeps and blocking calls. A fiber of the pool parks and leaves the waiting to another thread,
// unless nothing else could use its worker.
#include "runtime/base/alarm_clock.h"
#include "runtime/base/start_thread.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/waiting.h"

namespace beans {
namespace detail {
namespace {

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

bool may_block_thread() {
  publish_private_tasks();
  return this_fiber().home != Fiber::Home::Pool || is_alone();
}

}  // namespace

}  // namespace detail

void io_sleep(uint32_t milliseconds) noexcept {
  const std::chrono::milliseconds duration(milliseconds);
  if (detail::may_block_thread()) {
    const detail::TracedPause traced(detail::TraceKind::Block);
    return std::this_thread::sleep_for(duration);
  }
  const detail::OutsideWait outside;
  detail::Signal signal;
  detail::set_alarm(
      duration, [](void* raised) { static_cast<detail::Signal*>(raised)->raise(); }, &signal);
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
