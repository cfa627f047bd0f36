// Sleeps and blocking calls. A strand of the pool parks and leaves the waiting to another thread,
// unless nothing else could use its worker.
#include <thread>

#include "runtime/base/director.h"
#include "runtime/base/threads.h"
#include "runtime/scheduler/activity.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/tasks/sharing.h"
#include "runtime/tasks/spinning.h"
#include "runtime/tasks/waiting.h"

namespace beans {
namespace detail {
namespace {

// Something that another thread will say has happened. Until then the program is not deadlocked.
class Signal {
 public:
  Signal() { begin_activity(Activity::Other); }

  // The waiter may destroy the signal as soon as it is set.
  void raise() {
    is_raised_.store(true, std::memory_order_release);  // pairs with the acquire in wait
    wake(this);
    end_activity(Activity::Other);
  }

  void wait() {
    wait_until(this, Awaited::Signal, [&] { return is_raised_.load(std::memory_order_acquire); });
  }

 private:
  std::atomic<bool> is_raised_ = false;
};

bool may_block_thread() {
  publish_private_tasks();
  return this_strand().home != Strand::Home::Pool || (is_alone() && !(kObserved && schedule_is_dictated));
}

}  // namespace

}  // namespace detail

void io_sleep(uint32_t milliseconds) noexcept {
  if (milliseconds == 0) {  // it may be how a loop waits
    detail::program_step(detail::Step::ReadClock);
    return detail::note_look();
  }
  const std::chrono::milliseconds duration(milliseconds);
  if (detail::may_block_thread()) {
    const detail::TracedPause traced(detail::TraceKind::Block);
    return std::this_thread::sleep_for(duration);
  }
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
  detail::Signal signal;
  detail::run_on_helper([call, context, &signal] {
    call(context);
    signal.raise();
  });
  signal.wait();
}

}  // namespace beans
