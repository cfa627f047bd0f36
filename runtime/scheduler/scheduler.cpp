// Runs jobs and woken fibers on oneTBB's threads, and counts what can still make progress.
//
// Tickets. oneTBB cannot take an entry out of its queues, so an entry is a ticket that holds the
// work. A job that is withdrawn leaves its ticket in the queue, empty, and the thread that withdrew
// it puts its next job into that ticket. So the queues do not fill up with stale entries.
//
//   Full  -> Empty   withdraw      Full  -> Taken   a worker, which runs the job
//   Empty -> Full    submit        Empty -> Taken   a worker; submit then queues the ticket anew
//
// Parking. A fiber leaves its stack first; then its worker turns Running into Parked. A waker
// swaps in Notified. Whichever of the two comes second sees the other's mark and resumes the fiber, so
// no wake-up is lost and none finds the fiber still on its stack.
//
// Progress. `activity` counts the jobs and fibers that are queued or running, and whatever waits
// for the outside world. Only something that is counted can wake a fiber, and it counts the fiber
// before it stops counting itself. So zero is final: the program has ended, or is deadlocked.
//
// Time slices. A task that only computes keeps its worker. But if a fiber has been ready for a while
// and none has been resumed meanwhile, the running ones are told to give way at their next poll. So
// `main` gets past its sleep although every worker is in a computation that never ends.
#include "runtime/scheduler/scheduler.h"

#include <deque>
#include <utility>

#include "runtime/base/alarm_clock.h"
#include "runtime/base/start_thread.h"
#include "runtime/base/sync.h"
#include "runtime/scheduler/thread_pool.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"

namespace beans::detail {

struct Ticket {
  enum class State : uint8_t { Full, Empty, Taken };

  std::atomic<State> state = State::Empty;
  uint8_t priority = 0;
  Job job{};
  const Thread* submitter = nullptr;  // if that is a worker
  Ticket* next_spare = nullptr;
};

namespace {

constexpr uint64_t kOneInPool = 1;
constexpr uint64_t kOneOutside = uint64_t{1} << 40U;
// So many times a worker may put work ahead of what waits, before it must queue some behind.
constexpr uint32_t kSubmissionsPerTurn = 64;
constexpr std::chrono::milliseconds kTimeSlice{50};

// Items for oneTBB: a ticket, a fiber with the low bit set, or null to look for urgent tickets.
constexpr uintptr_t kFiberMark = 1;

// Sequentially consistent throughout. A thread clears its request flags and then reads this; one
// that makes room in the pool changes this and then reads the flags. One sees the other's write.
alignas(64) std::atomic<uint64_t> activity = 0;
alignas(64) std::atomic<int64_t> parked_fibers = 0;  // relaxed: read only once `activity` is zero
alignas(64) ThreadPool* pool = nullptr;
uint64_t worker_count = 0;

struct Ending {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_quiet = false;
};
Ending* const ending = new Ending;  // threads may outlive statics

// Tickets with a priority, which every worker looks at first.
class UrgentTickets {
 public:
  void push(Ticket* ticket) {
    const std::lock_guard guard(lock_);
    queues_[ticket->priority].push_back(ticket);
    count_.fetch_add(1, std::memory_order_relaxed);
  }

  Ticket* pop() {
    // Relaxed: each push is followed by an item of its own, whose worker sees the count.
    if (count_.load(std::memory_order_relaxed) == 0) return nullptr;
    const std::lock_guard guard(lock_);
    for (auto queue = queues_.rbegin(); queue != queues_.rend(); ++queue) {
      if (queue->empty()) continue;
      Ticket* ticket = queue->front();
      queue->pop_front();
      count_.fetch_sub(1, std::memory_order_relaxed);
      return ticket;
    }
    return nullptr;
  }

 private:
  SpinLock lock_;
  std::atomic<size_t> count_ = 0;
  std::array<std::deque<Ticket*>, kMaxPriority + 1> queues_;
};
UrgentTickets* const urgent = new UrgentTickets;

uint64_t pool_load(uint64_t counts) { return counts % kOneOutside; }

void ask_for_work() {
  for (Thread* thread = all_threads(); thread != nullptr; thread = thread->next) {
    // Unless a trace keeps it set, share_at_spawn means that the thread knows. See `activity` for the order.
    if (__atomic_load_n(&thread->share_at_spawn, __ATOMIC_SEQ_CST) && !is_tracing()) continue;
    __atomic_store_n(&thread->share_at_spawn, true, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->share_at_poll, true, __ATOMIC_SEQ_CST);
  }
}

void end_activity(uint64_t unit) {
  const uint64_t left = activity.fetch_sub(unit) - unit;
  if (left == 0) {
    const std::lock_guard guard(ending->mutex);
    ending->is_quiet = true;
    ending->changed.notify_all();
  } else if (unit == kOneInPool && pool_load(left) + 1 == worker_count) {
    ask_for_work();
  }
}

void push(void* item, Order order) {
  Thread& thread = this_thread();
  if (order == Order::Soon && thread.in_pool && !thread.is_blocking &&
      ++thread.submissions % kSubmissionsPerTurn != 0) {
    pool->push_own(item);
  } else {
    pool->push_shared(item);
  }
}

// A fiber is counted before the watch is looked at, and the watch ends before it looks at the count.
// Those are sequentially consistent, so that one sees the other. The rest are hints, and relaxed.
alignas(64) std::atomic<int64_t> ready_fibers = 0;
std::atomic<bool> has_resumed_fiber = false;
std::atomic<bool> is_watching = false;

void watch_ready_fibers();

void check_ready_fibers(void* /*context*/) {
  is_watching.store(false);
  if (ready_fibers.load() == 0) return;
  if (!has_resumed_fiber.load(std::memory_order_relaxed)) {
    for (Thread* thread = all_threads(); thread != nullptr; thread = thread->next) {
      thread->must_give_way.store(true, std::memory_order_relaxed);
      __atomic_store_n(&thread->share_at_poll, true, __ATOMIC_RELAXED);
    }
  }
  watch_ready_fibers();
}

void watch_ready_fibers() {
  if (is_watching.load() || is_watching.exchange(true)) return;
  has_resumed_fiber.store(false, std::memory_order_relaxed);
  set_alarm(kTimeSlice, check_ready_fibers, nullptr);
}

void push_fiber(Fiber& fiber, Order order) {
  // One that had to give way does not claim a turn, or long tasks would all be under way at once.
  if (fiber.exit != Fiber::Exit::GaveWay) {
    ready_fibers.fetch_add(1);
    if (work_is_waiting() && !(kObserved && schedule_is_dictated)) watch_ready_fibers();
  }
  note_sent(&fiber);
  push(reinterpret_cast<char*>(&fiber) + kFiberMark, order);
}

// Says whether the fiber is parked now. If not, it was notified meanwhile and goes on.
bool settle_parked(Fiber& fiber) {
  // Read first: once the fiber is parked, another thread may run it to its end.
  const bool is_counted = fiber.home != Fiber::Home::Host;
  schedule_point();
  auto expected = Fiber::Wake::Running;
  // Release: the fiber's state, for whoever resumes it. Acquire: pairs with the release in notify.
  if (!fiber.wake.compare_exchange_strong(expected, Fiber::Wake::Parked, std::memory_order_acq_rel))
    return false;
  if (is_counted) parked_fibers.fetch_add(1, std::memory_order_relaxed);
  return true;
}

void run_fiber(Fiber& fiber) {
  while (true) {
    const Fiber::Exit reason = enter_fiber(fiber);
    if (reason == Fiber::Exit::Yielded || reason == Fiber::Exit::GaveWay)
      return push_fiber(fiber, Order::InTurn);
    if (reason == Fiber::Exit::Ended) {
      recycle_fiber(&fiber);
      break;
    }
    if (settle_parked(fiber)) break;
  }
  end_activity(kOneInPool);
}

void run_job(void* argument) {
  auto* ticket = static_cast<Ticket*>(argument);
  ticket->job.body(ticket->job.argument);
  delete ticket;
}

void run_ticket(Ticket& ticket) {
  // The first access to what came through oneTBB. Acquire: pairs with the release in submit.
  ticket.state.load(std::memory_order_acquire);
  schedule_point();
  // Release: an empty ticket goes back to the thread that holds it. Acquire: as above.
  if (ticket.state.exchange(Ticket::State::Taken, std::memory_order_acq_rel) != Ticket::State::Full) return;
  if (ticket.submitter != nullptr && ticket.submitter != &this_thread()) trace_steal();
  run_fiber(*make_fiber(Fiber::Home::Pool, run_job, &ticket));
}

void run_item(void* item) {
  note_received(&worker_count);  // the settings, from start_scheduler
  Thread& thread = this_thread();
  // A task that waits in a oneTBB algorithm gets here with private tasks, which the next fiber must not see.
  if (thread.fiber != nullptr) publish_private_tasks();
  const bool was_in_pool = std::exchange(thread.in_pool, true);
  while (Ticket* ticket = urgent->pop()) run_ticket(*ticket);
  if ((reinterpret_cast<uintptr_t>(item) & kFiberMark) != 0) {
    void* fiber = static_cast<char*>(item) - kFiberMark;
    note_received(fiber);
    if (static_cast<Fiber*>(fiber)->exit != Fiber::Exit::GaveWay) {
      ready_fibers.fetch_sub(1, std::memory_order_relaxed);
      has_resumed_fiber.store(true, std::memory_order_relaxed);
    }
    run_fiber(*static_cast<Fiber*>(fiber));
  } else if (item != nullptr) {
    run_ticket(*static_cast<Ticket*>(item));
  }
  thread.in_pool = was_in_pool;
  // The thread may go on to a host's own work, whose spawns must not stay private. Its own flag, so relaxed.
  __atomic_store_n(&thread.share_at_spawn, true, __ATOMIC_RELAXED);
  note_sent(&pool);
}

void sleep_until_released(Fiber& fiber) {
  std::unique_lock guard(fiber.mutex);
  fiber.released.wait(guard, [&] { return std::exchange(fiber.is_released, false); });
}

}  // namespace

void start_scheduler(unsigned workers) {
  worker_count = workers;
  is_watching.store(false);
  ending->is_quiet = false;
  pool = new ThreadPool(workers, run_item);
  note_sent(&worker_count);
  activity.store(kOneOutside);
  ask_for_work();
}

bool await_quiet() {
  end_activity(kOneOutside);
  std::unique_lock guard(ending->mutex);
  ending->changed.wait(guard, [] { return ending->is_quiet; });
  return parked_fibers.load(std::memory_order_relaxed) == 0;
}

void stop_scheduler() {
  pool->drain();
  note_received(&pool);  // the workers have left run_item, where they allocate what the pool frees
  delete std::exchange(pool, nullptr);
}

bool scheduler_is_running() { return pool != nullptr; }

bool work_is_wanted() { return pool_load(activity.load()) < worker_count; }

bool work_is_waiting() { return pool_load(activity.load()) > worker_count; }

bool others_run_and_nothing_waits() {
  const uint64_t load = pool_load(activity.load());
  return load > 1 && load <= worker_count;
}

bool is_alone() { return activity.load() == kOneInPool && this_fiber().home == Fiber::Home::Pool; }

void submit(Job job, uint8_t priority, Order order, Ticket*& ticket) {
  if (pool == nullptr) fatal("a task was started while the runtime is not running");
  activity.fetch_add(kOneInPool);
  Thread& thread = this_thread();
  Ticket* spare = thread.spare_tickets[priority];
  Ticket* chosen = spare != nullptr ? spare : new Ticket{.priority = priority};
  thread.spare_tickets[priority] = std::exchange(chosen->next_spare, nullptr);
  chosen->job = job;
  chosen->submitter = thread.in_pool ? &thread : nullptr;
  ticket = chosen;
  schedule_point();
  // Release: the job, for run_ticket. Acquire: a worker that found the ticket empty is done with it.
  const Ticket::State earlier = chosen->state.exchange(Ticket::State::Full, std::memory_order_acq_rel);
  if (spare != nullptr && earlier == Ticket::State::Empty) return;
  if (priority == 0) return push(chosen, order);
  urgent->push(chosen);
  push(nullptr, Order::InTurn);
}

bool withdraw(Ticket* ticket) {
  auto expected = Ticket::State::Full;
  schedule_point();
  // Acquire: pairs with the release in submit, whose thread wrote the ticket last.
  if (!ticket->state.compare_exchange_strong(expected, Ticket::State::Empty, std::memory_order_acq_rel)) {
    return false;
  }
  ticket->next_spare = std::exchange(this_thread().spare_tickets[ticket->priority], ticket);
  end_activity(kOneInPool);
  return true;
}

void start_dedicated(Job job) {
  activity.fetch_add(kOneOutside);
  start_thread([job] {
    Fiber* fiber = make_fiber(Fiber::Home::Dedicated, job.body, job.argument);
    enter_fiber(*fiber);
    recycle_fiber(fiber);
    end_activity(kOneOutside);
  }).detach();
}

void park() {
  Fiber& fiber = this_fiber();
  if (fiber.home == Fiber::Home::Pool) {
    leave_fiber(fiber, Fiber::Exit::Parked);
  } else if (settle_parked(fiber)) {
    if (fiber.home == Fiber::Home::Dedicated) end_activity(kOneOutside);
    sleep_until_released(fiber);
  }
  schedule_point();
  // Acquire: a notification that this wipes out came after its cause, which the caller now sees.
  fiber.wake.exchange(Fiber::Wake::Running, std::memory_order_acquire);
}

bool notify(Fiber& fiber) {
  schedule_point();
  // Release: the cause, for the fiber. Acquire: pairs with the release in settle_parked.
  return fiber.wake.exchange(Fiber::Wake::Notified, std::memory_order_acq_rel) == Fiber::Wake::Parked;
}

void resume(Fiber& fiber) {
  if (fiber.home != Fiber::Home::Host) {
    parked_fibers.fetch_sub(1, std::memory_order_relaxed);
    activity.fetch_add(fiber.home == Fiber::Home::Pool ? kOneInPool : kOneOutside);
  }
  if (fiber.home == Fiber::Home::Pool) return push_fiber(fiber, Order::Soon);
  const std::lock_guard guard(fiber.mutex);
  fiber.is_released = true;
  fiber.released.notify_one();
}

void yield(Fiber::Exit reason) {
  const TracedPause traced(TraceKind::Yield);
  leave_fiber(this_fiber(), reason);
}

OutsideWait::OutsideWait() { activity.fetch_add(kOneOutside); }
OutsideWait::~OutsideWait() { end_activity(kOneOutside); }

}  // namespace beans::detail
