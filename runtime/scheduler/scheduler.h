// Decides what runs where. It knows fibers and tickets for work, and nothing of what a task is.
#pragma once

#include "runtime/fibers/fiber.h"

namespace beans::detail {

// Starts the workers. Until await_quiet, the caller counts as something that may make progress.
void start_scheduler(unsigned workers);
// Waits until nothing runs, is queued, or waits for the outside world. Says whether every fiber has
// ended. If one has not, nothing can wake it any more.
[[nodiscard]] bool await_quiet();
void stop_scheduler();
bool scheduler_is_running();

// Whether a worker has nothing to do, or soon will have. When that becomes true, every thread's
// share_at_spawn and share_at_poll are set.
bool work_is_wanted();
// For a fiber of the pool: whether another is running too, and nothing is queued for want of a worker.
bool others_run_and_nothing_waits();
// Whether the caller is a fiber of the pool, and the only thing that runs or waits to.
bool is_alone();

// Work for a new fiber.
struct Job {
  void (*body)(void* argument);
  void* argument;
};

enum class Order : uint8_t {
  Soon,    // this worker's next, unless it is stolen
  InTurn,  // behind what is waiting already
};

// Queues a call of `body(argument)` on a fiber of its own. The ticket is stored before the job can
// start, and is valid until the job returns or is withdrawn.
void submit(Job job, uint8_t priority, Order order, Ticket*& ticket);
// Takes a job back if no worker has taken it yet.
bool withdraw(Ticket* ticket);

// Runs a job on a fiber with a thread of its own.
void start_dedicated(Job job);

// Suspends the running fiber until it is notified. It may return early, so call it in a loop.
// The fiber's private tasks must have been published.
void park();
// Ends the fiber's current or next park. If this says yes, the caller must also call resume.
[[nodiscard]] bool notify(Fiber& fiber);
void resume(Fiber& fiber);

// Whether something is queued that no worker is free for.
bool work_is_waiting();
// A fiber of the pool goes to the back of the queue. Its private tasks must have been published.
void yield(Fiber::Exit reason);

// While one exists, a fiber is waiting for the outside world, so the program is not deadlocked.
class OutsideWait {
 public:
  OutsideWait();
  OutsideWait(const OutsideWait&) = delete;
  OutsideWait& operator=(const OutsideWait&) = delete;
  ~OutsideWait();
};

}  // namespace beans::detail
