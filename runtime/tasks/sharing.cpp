// Answers requests for work.
//
// A thread learns that work is wanted from two flags. While any worker is idle, share_at_spawn stays
// set, and share_at_poll is set too unless the private list is empty. So a fiber that has nothing to
// give pays nothing at its polls, and with all workers busy it pays nothing at its spawns either.
#include "runtime/tasks/sharing.h"

#include <algorithm>

#include "runtime/heap/sync.h"
#include "runtime/observe/hooks.h"
#include "runtime/observe/trace.h"
#include "runtime/tasks/scheduler.h"

namespace beans::detail {
namespace {

// Handing a task over costs about this much, so one that is shorter was not worth it.
constexpr std::chrono::nanoseconds kWorthwhile{1000};
constexpr uint32_t kMaxBackoff = 1023;
constexpr size_t kLongList = 64;
constexpr size_t kMaxBatch = 256;

Promotion promotion = Promotion::Lazy;

// How many spawns and polls a thread lets pass after it has published. A hint, so relaxed.
alignas(64) std::atomic<uint32_t> backoff = 0;

void set_backoff(uint32_t turns) {
  if (backoff.load(std::memory_order_relaxed) != turns) backoff.store(turns, std::memory_order_relaxed);
}

void back_off() { set_backoff(std::min(backoff.load(std::memory_order_relaxed) * 2 + 1, kMaxBackoff)); }

bool has_private_tasks(const Thread& thread) { return thread.private_tasks.next != &thread.private_tasks; }

// Sequentially consistent: see `activity` in scheduler.cpp.
void set_flag(bool& flag, bool value) {
  if (__atomic_load_n(&flag, __ATOMIC_SEQ_CST) != value) __atomic_store_n(&flag, value, __ATOMIC_SEQ_CST);
}

// The oldest task of a recursion is its largest, so one is enough. A long list comes from a loop,
// whose tasks are alike and are mostly awaited oldest first. There a run of them is published, from
// far enough along that the owner does not ask for them at once.
void publish_some(Thread& thread) {
  Link& list = thread.private_tasks;
  size_t length = 0;
  if (backoff.load(std::memory_order_relaxed) == 0) {
    for (Link* link = list.next; link != &list && length != 2 * kMaxBatch; link = link->next) ++length;
  }
  // A continuation that is published takes its source along, so such a list goes in order.
  if (length < kLongList || task_of(list.next)->status.step != TaskStep::Spawn)
    return publish(task_of(list.next));
  Link* kept = &list;
  for (size_t i = 0; i != length / 2; ++i) kept = kept->next;
  for (size_t i = 0; i != length / 2 && kept->next != &list; ++i) {
    const uint64_t published = thread.published_tasks;
    publish(task_of(kept->next));
    if (thread.published_tasks != published + 1) return;  // it reached others, and maybe `kept`
  }
}

void offer_work(Thread& thread) {
  while (work_is_wanted() && has_private_tasks(thread)) publish_some(thread);
  thread.patience = backoff.load(std::memory_order_relaxed);
  set_flag(thread.share_at_poll, false);
  if (work_is_wanted() && !has_private_tasks(thread)) return set_flag(thread.share_at_spawn, true);
  set_flag(thread.share_at_spawn, false);
  if (!work_is_wanted()) return;
  // A worker has become idle since the loop, and may have found the flags still set.
  set_flag(thread.share_at_spawn, true);
  set_flag(thread.share_at_poll, true);
}

void answer_request(Thread& thread) {
  if constexpr (kObserved) {
    if (observed::is_perturbed()) {
      // The flags stay set, and publication is forced at random.
      set_flag(thread.share_at_poll, true);
      if (!observed::one_in(4)) return;
      publish(task_of(observed::one_in(2) ? thread.private_tasks.next : thread.private_tasks.previous));
      while (work_is_wanted() && has_private_tasks(thread)) publish_some(thread);
      return;
    }
  }
  if (thread.patience != 0) {
    --thread.patience;
    return __atomic_store_n(&thread.share_at_poll, true, __ATOMIC_RELAXED);  // for this thread only
  }
  offer_work(thread);
  if (is_tracing()) set_flag(thread.share_at_spawn, true);  // a trace must see every spawn
}

}  // namespace

void set_promotion(Promotion policy) {
  promotion = policy;
  set_backoff(0);
}

void share_at_spawn() noexcept {
  Thread& thread = this_thread();
  trace_handover(task_of(thread.private_tasks.previous));
  // A host's thread does not poll, and may block or end without telling.
  if (promotion == Promotion::Spawn || this_fiber().home == Fiber::Home::Host) return publish_private_tasks();
  answer_request(thread);
}

void share_at_poll() noexcept {
  Thread& thread = this_thread();
  if (has_private_tasks(thread)) return answer_request(thread);
  __atomic_store_n(&thread.share_at_poll, false, __ATOMIC_RELAXED);  // share_at_spawn keeps the request
}

void publish(Task* task) {
  const SiteScope scope(task->site);
  const TracedPromotion traced(task->site);
  mark_mt(task);
}

void publish_private_tasks() {
  Thread& thread = this_thread();
  while (has_private_tasks(thread)) publish(task_of(thread.private_tasks.next));
}

void note_taken_back() { back_off(); }

void note_ran_on_worker(std::chrono::nanoseconds duration) {
  if (duration < kWorthwhile) return back_off();
  set_backoff(0);
}

}  // namespace beans::detail
