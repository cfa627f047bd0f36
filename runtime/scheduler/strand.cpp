// Enters and leaves strands, and parks and wakes them as strand.h describes.
#include "runtime/scheduler/strand.h"

#include <utility>

#include "runtime/base/spin_wait.h"
#include "runtime/fibers/fiber.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/seat.h"
#include "runtime/scheduler/sleeper.h"

namespace beans::detail {
namespace {

thread_local Strand* current = nullptr;
bool inline_get_is_off = false;  // set before any worker starts

struct HostStrand : Strand {
  HostStrand() {
    home = Home::Host;
    sleeper = &own_sleeper;
    number = this_thread().owner;
  }

  Sleeper own_sleeper;
};

[[gnu::noinline]] Strand& host_strand() {
  thread_local HostStrand strand;
  return strand;
}

// Moves all links of the circular list at `from` to the empty one at `to`.
void move_list(Link& from, Link& to) {
  if (from.next == &from) return;
  link_before(from, to);
  unlink(from);
  from = {&from, &from};
}

// Returns when the strand is entered again, maybe on another thread.
void leave(Strand& strand, Strand::Exit reason) {
  const SiteScope keep_site(nullptr);
  strand.exit = reason;
  leave_fiber(*strand.fiber);
}

// Relaxed: the exchange at the end of park follows.
bool is_notified(const Strand& strand) {
  return strand.wake.load(std::memory_order_relaxed) == Strand::Wake::Notified;
}

// A thread waits on its processor for about what it would cost to wake it. But if the notifier needs that
// same processor, every such wait is in vain, so after many in a row it tries only now and then.
bool is_notified_soon(const Strand& strand) {
  constexpr std::chrono::microseconds kSpin{30};
  constexpr unsigned kManyFailures = 16;
  constexpr unsigned kBetweenTries = 64;
  static thread_local unsigned failures = 0;
  const bool tries = failures < kManyFailures || failures % kBetweenTries == 0;
  const bool is_soon = tries && spin_until(kSpin, [&] { return is_notified(strand); });
  failures = is_soon ? 0 : failures + 1;
  return is_soon;
}

}  // namespace

// Out of line and opaque, because compilers keep a thread-local's address while a fiber moves.
[[gnu::noinline]] Strand* running_strand() {
  asm volatile("" ::: "memory");
  return current;
}

Strand& this_strand() {
  Strand* strand = running_strand();
  return strand != nullptr ? *strand : host_strand();
}

void turn_off_inline_get() { inline_get_is_off = true; }

bool stack_has_room_for_task() {
  const Strand* strand = running_strand();
  return strand != nullptr &&
         reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > strand->fiber->stack.inline_limit();
}

Strand& start_strand(Job& job, Seat& seat) {
  Strand& strand = *new_cell<Strand>();
  strand.rank = job.rank;
  strand.job = &job;
  strand.fiber = make_fiber(job.call.body, job.call.argument);
  strand.number = this_thread().new_number();
  ++seat.strands;
  return strand;
}

// The caller is not on a fiber, so it comes back to the same thread.
[[gnu::noinline]] Strand::Exit run_strand(Strand& strand, Seat& seat) {
  Thread& thread = this_thread();
  strand.seat = &seat;
  current = &strand;
  const uint64_t outer_owner = std::exchange(thread.owner, strand.number);
  const Site* outer_site = std::exchange(thread.site, nullptr);
  thread.inline_limit = inline_get_is_off || is_tracing() ? UINTPTR_MAX : strand.fiber->stack.inline_limit();
  thread.shallow_limit = strand.fiber->stack.shallow_limit();
  const bool has_ended = enter_fiber(*strand.fiber);
  current = nullptr;
  thread.owner = outer_owner;
  thread.site = outer_site;
  thread.inline_limit = UINTPTR_MAX;
  // The first spawn of whatever runs here next must find out who wants work. Its own flag, so relaxed.
  __atomic_store_n(&thread.share_at_spawn, true, __ATOMIC_RELAXED);
  if (!has_ended) return strand.exit;
  recycle_fiber(strand.fiber);
  delete_cell(strand.job);
  delete_cell(&strand);
  --seat.strands;
  return Strand::Exit::Ended;
}

void run_on_this_thread(Job& job, Seat& seat) {
  Sleeper sleeper;
  Strand& strand = start_strand(job, seat);
  strand.home = Strand::Home::Dedicated;
  strand.sleeper = &sleeper;
  seat.worker.store(&this_thread(), std::memory_order_release);  // pairs with raise_flag
  run_strand(strand, seat);
}

void give_way(Strand& strand) {
  const TracedPause traced(TraceKind::Yield);
  Link kept{&kept, &kept};
  move_list(this_thread().private_tasks, kept);
  leave(strand, Strand::Exit::GaveWay);
  if (kept.next == &kept) return;
  move_list(kept, this_thread().private_tasks);
  // This worker has not offered them yet. Its own flag, so relaxed.
  __atomic_store_n(&this_thread().share_at_poll, true, __ATOMIC_RELAXED);
}

bool settle_parked(Strand& strand) {
  schedule_point();
  auto expected = Strand::Wake::Running;
  // Release: the strand's state, for whoever resumes it. Acquire: pairs with the release in notify.
  return strand.wake.compare_exchange_strong(expected, Strand::Wake::Parked, std::memory_order_acq_rel);
}

void park(Wait wait) {
  Strand& strand = this_strand();
  if (strand.home == Strand::Home::Pool) {
    if (!is_notified(strand)) {
      if (wait == Wait::ForLock) strand.seat->may_start = false;
      leave(strand, Strand::Exit::Parked);
    }
  } else if (!is_notified_soon(strand) && settle_parked(strand)) {
    if (strand.home == Strand::Home::Dedicated) end_activity(Activity::Other);
    strand.sleeper->sleep();
  }
  schedule_point();
  // Acquire: a notification that this wipes out came after its cause, which the caller now sees.
  strand.wake.exchange(Strand::Wake::Running, std::memory_order_acquire);
}

bool notify(Strand& strand) {
  schedule_point();
  // Release: the cause, for the strand. Acquire: pairs with the release in settle_parked.
  return strand.wake.exchange(Strand::Wake::Notified, std::memory_order_acq_rel) == Strand::Wake::Parked;
}

void resume(Strand& strand) {
  if (strand.home == Strand::Home::Dedicated) begin_activity(Activity::Other);
  if (strand.home != Strand::Home::Pool) return strand.sleeper->release();
  Seat* seat = running_strand() != nullptr ? running_strand()->seat : nullptr;
  strand.queued_at = now();
  push(seat, strand, kWoken);
  if (seat == nullptr || seat->is_guest) make_room_for_woken();
}

}  // namespace beans::detail
