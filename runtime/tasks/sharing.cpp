// Answers requests for work.
//
// A thread learns that work is wanted from two flags. While any worker is idle, share_at_spawn stays
// set, and share_at_poll is set too unless the private list is empty. So a fiber that has nothing to
// give pays nothing at its polls, and with all workers busy it pays nothing at its spawns either.
#include "runtime/tasks/sharing.h"

#include <algorithm>

#include "runtime/base/sync.h"
#include "runtime/heap/hooks.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/trace.h"

namespace beans::detail {
namespace {

// Handing a task over costs about this much, so one that is shorter was not worth it.
constexpr std::chrono::nanoseconds kWorthwhile{1000};
constexpr std::chrono::microseconds kRest{20};
constexpr uint32_t kMaxBackoff = 1023;
constexpr uint32_t kStreakForBatches = 8;
constexpr size_t kLongList = 64;
constexpr size_t kMaxBatch = 256;

Promotion promotion = Promotion::Lazy;

// How many spawns and polls a thread lets pass after it has published. A hint, so relaxed.
alignas(64) std::atomic<uint32_t> backoff = 0;

// How many tasks in a row have been worth their trip, up to kStreakForBatches. Likewise a hint.
std::atomic<uint32_t> streak = 0;

void set_hint(std::atomic<uint32_t>& hint, uint32_t value) {
  if (hint.load(std::memory_order_relaxed) != value) hint.store(value, std::memory_order_relaxed);
}

bool has_private_tasks(const Thread& thread) { return thread.private_tasks.next != &thread.private_tasks; }

// Sequentially consistent: see `activity` in scheduler.cpp.
void set_flag(bool& flag, bool value) {
  if (__atomic_load_n(&flag, __ATOMIC_SEQ_CST) != value) __atomic_store_n(&flag, value, __ATOMIC_SEQ_CST);
}

// The oldest task of a recursion is its largest, so that one is published. A long list comes from a
// loop, whose tasks are alike and are mostly awaited oldest first. So there they are taken from far
// enough along that the owner does not ask for them at once, and in a batch while that pays.
void publish_some(Thread& thread) {
  Link& list = thread.private_tasks;
  const bool in_batch = streak.load(std::memory_order_relaxed) == kStreakForBatches;
  const size_t most = in_batch ? 2 * kMaxBatch : kLongList;
  size_t length = 0;
  for (Link* link = list.next; link != &list && length != most; link = link->next) ++length;
  // A continuation that is published takes its source along, so such a list goes in order.
  if (length < kLongList || private_task(list.next)->status.step != TaskStep::Spawn)
    return publish(private_task(list.next));
  Link* kept = &list;
  for (size_t i = 0; i != length / 2; ++i) kept = kept->next;
  for (size_t left = in_batch ? length / 2 : 1; left != 0; --left) {
    const uint64_t published = thread.published_tasks;
    publish(private_task(kept->next));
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
      publish(private_task(observed::one_in(2) ? thread.private_tasks.next : thread.private_tasks.previous));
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
  set_hint(backoff, 0);
}

void share_at_spawn() noexcept {
  Thread& thread = this_thread();
  if (is_tracing()) trace_handover(private_task(thread.private_tasks.previous));
  // A host's thread does not poll, and may block or end without telling.
  if (promotion == Promotion::Spawn || this_fiber().home == Fiber::Home::Host) return publish_private_tasks();
  answer_request(thread);
}

void share_at_poll() noexcept {
  Thread& thread = this_thread();
  // Relaxed: a request that is lost is made again.
  if (thread.must_give_way.load(std::memory_order_relaxed)) {
    thread.must_give_way.store(false, std::memory_order_relaxed);
    if (this_fiber().home == Fiber::Home::Pool && work_is_waiting()) {
      publish_private_tasks();
      return yield(Fiber::Exit::GaveWay);
    }
  }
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
  while (has_private_tasks(thread)) publish(private_task(thread.private_tasks.next));
}

void note_taken_back() {
  set_hint(backoff, std::min(backoff.load(std::memory_order_relaxed) * 2 + 1, kMaxBackoff));
  set_hint(streak, 0);
}

// After a task that was not worth its trip, the worker holds back its next request. That costs the
// busy threads nothing, where a request that they decline sends each spawn and poll the slow way.
void note_ran_on_worker(std::chrono::steady_clock::time_point start, bool may_rest) {
  const auto end = std::chrono::steady_clock::now();
  const bool was_worthwhile = end - start >= kWorthwhile;
  set_hint(backoff, 0);
  set_hint(streak,
           was_worthwhile ? std::min(streak.load(std::memory_order_relaxed) + 1, kStreakForBatches) : 0);
  if (was_worthwhile || !may_rest || promotion == Promotion::Spawn || schedule_is_hooked()) return;
  while (others_run_and_nothing_waits() && std::chrono::steady_clock::now() - end < kRest) {
    for (int turn = 0; turn != 16; ++turn) relax_processor();
  }
}

}  // namespace beans::detail
