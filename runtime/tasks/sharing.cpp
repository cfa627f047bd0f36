// Answers requests for work.
//
// A thread learns of one from two flags. A poll that finds nothing to give clears only its own, so the next
// spawn answers. Once the scheduler wants no more, both are clear, and spawns and polls cost nothing extra.
#include "runtime/tasks/sharing.h"

#include <bit>

#include "runtime/base/director.h"
#include "runtime/base/perturbation.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/lending.h"
#include "runtime/tasks/task.h"

namespace beans::detail {
namespace {

constexpr size_t kLongList = 64;
constexpr size_t kMaxBatch = 256;

Promotion promotion = Promotion::Lazy;

// Sequentially consistent, like Queue::offer: the thief sets these and then the flags.
std::atomic<RemoteThief*> remote_thief = nullptr;
std::atomic<size_t> remote_demand = 0;

// Sequentially consistent: see Queue::offer.
void set_flag(bool& flag, bool value) {
  if (__atomic_load_n(&flag, __ATOMIC_SEQ_CST) != value) __atomic_store_n(&flag, value, __ATOMIC_SEQ_CST);
}

// The oldest task of a recursion is its largest, so that one is published. A long list comes from a
// loop, whose tasks are alike and are mostly awaited oldest first. So there they are taken from far
// enough along that the owner does not ask for them at once, and in a batch while that pays.
void publish_some(Thread& thread) {
  Link& list = thread.private_tasks;
  const bool in_batch = stealing_pays();
  const size_t most = in_batch ? 2 * kMaxBatch : kLongList;
  size_t length = 0;
  for (Link* link = list.next; link != &list && length != most; link = link->next) ++length;
  // A continuation that is published takes its source along, so such a list goes in order.
  if (length < kLongList || private_task(list.next)->status.step != TaskStep::Spawn)
    return publish(private_task(list.next));
  Link* kept = &list;
  for (size_t i = 0; i != length / 2; ++i) kept = kept->next;
  for (size_t left = in_batch ? length / 2 : 1; left != 0; --left) {
    const uint64_t published = this_strand().published;
    publish(private_task(kept->next));
    if (this_strand().published != published + 1) return;  // it reached others, and maybe `kept`
  }
}

// Since a thief first saw this private task. To read the clock at every spawn would cost too much.
Time age_of(Task* task, Time time) {
  if ((task->status.flags & kSeen) == 0) task->dependents = std::bit_cast<Link*>(time);
  task->status.flags |= kSeen;
  return time - std::bit_cast<Time>(task->dependents);
}

// The oldest that the thief accepts, or of a long list those from the middle on, as in publish_some.
void publish_for_remote_thief(Thread& thread) {
  if (BEANS_LIKELY(remote_demand.load() == 0)) return;
  size_t wanted = remote_demand.exchange(0);
  RemoteThief& thief = *remote_thief.load();
  const Time time = now();
  const auto is_taken = [&](Link* link) {
    if (!thief.accepts(origin_of(link))) return false;
    Task* task = private_task(link);
    return thief.can_carry(task, age_of(task, time));
  };
  Link& list = thread.private_tasks;
  size_t length = 0;
  for (Link* link = list.next; link != &list && length != 4 * kMaxBatch; link = link->next, ++length) {
    if (!is_fork(link)) age_of(task_of(link), time);
  }
  Link* kept = &list;
  if (length >= kLongList) {
    for (size_t i = 0; i != length / 2; ++i) kept = kept->next;
  }
  const uint64_t published_before = this_strand().published;
  for (size_t passed = 0; wanted != 0 && passed != kLongList && kept->next != &list;) {
    if (!is_taken(kept->next)) {
      kept = kept->next;
      ++passed;
      continue;
    }
    const uint64_t published = this_strand().published;
    publish(private_task(kept->next));
    // If it reached others, `kept` may be among them.
    wanted = this_strand().published == published + 1 ? wanted - 1 : 0;
  }
  if (this_strand().published != published_before) thief.notify_of_published();
}

// For a thread that has private tasks.
void offer_work(Thread& thread) {
  // It may come to run one of them inline, unseen, where Lean would block it and start an older one.
  set_rank(this_strand().rank.out_of_turn());
  set_flag(thread.share_at_spawn, false);
  set_flag(thread.share_at_poll, false);
  if constexpr (kObserved) {
    if (observed::is_perturbed()) {
      set_flag(thread.share_at_spawn, true);
      set_flag(thread.share_at_poll, true);
      if (!observed::one_in(4)) return;
      publish(private_task(observed::one_in(2) ? thread.private_tasks.next : thread.private_tasks.previous));
    }
  }
  while (has_private_tasks() && work_is_wanted()) publish_some(thread);
  if (has_private_tasks()) publish_for_remote_thief(thread);
  // A trace must see every spawn.
  if (!has_private_tasks() || is_tracing()) set_flag(thread.share_at_spawn, true);
}

// It clears no flag, so the director sees every spawn and poll.
void publish_if_directed() {
  if (has_private_tasks() && director->publishes()) publish_private_tasks();
}

}  // namespace

void set_promotion(Promotion policy) { promotion = policy; }

void ask_for_private_tasks(RemoteThief& thief, size_t count) {
  remote_thief.store(&thief);
  remote_demand.store(count);
  if (count != 0) alert_all_workers();
}

void share_at_spawn() noexcept {
  Thread& thread = this_thread();
  if (is_tracing()) trace_handover(private_task(thread.private_tasks.previous)->span);
  // A host's thread does not poll, and may block or end without telling.
  if (promotion == Promotion::Spawn || running_strand() == nullptr) return publish_private_tasks();
  if (is_directed()) return publish_if_directed();
  offer_work(thread);
  // That has cleared the flag for a request to give way too, and a spawn is no place for it.
  if (is_asked_to_give_way()) set_flag(thread.share_at_poll, true);
}

void share_at_poll() noexcept {
  Thread& thread = this_thread();
  if (is_directed()) {
    program_step(Step::Poll);
    publish_if_directed();
  } else {
    has_private_tasks() ? offer_work(thread) : set_flag(thread.share_at_poll, false);
  }
  if (is_asked_to_give_way()) give_way_if_still_wanted();
}

void publish(Task* task) {
  const SiteScope scope(task->site);
  const TracedPromotion traced(task->site);
  mark_mt(task);
}

void publish_private_tasks() {
  Thread& thread = this_thread();
  while (has_private_tasks()) publish(private_task(thread.private_tasks.next));
}

void prepare_long_step() {
  if (!has_private_tasks()) return;
  worker_count() > 1 ? publish_private_tasks() : publish_for_remote_thief(this_thread());
}

}  // namespace beans::detail
