// The watch: while anything is queued, it looks at all seats once a tick, on the alarm clock's thread.
// Nothing on the path of a task has to be fair, because the watch makes up for it:
//
//   - A woken strand that its worker has left waiting moves to the shared queue, where all look first.
//   - Jobs that Lean would be running are admitted.
//   - For each entry that is due and has waited, a worker is told that its turn is over.
//   - If no worker answers, as in long arithmetic, another thread stands in for a turn.
//   - An offer that has lain unseen beside an idle worker is repeated, by the way that oneTBB promises to
//     serve. It makes no promise for the fast way. This also wakes the workers that outnumber the processors.
#include "runtime/scheduler/watch.h"

#include <mutex>
#include <utility>

namespace beans::detail {
namespace {

constexpr unsigned kTicksToStandIn = 2;

bool is_on_duty = false;

// Relaxed: a queue's lock orders it. The watch clears it and then looks into the queues, and whoever fills
// one does that first and then looks here.
alignas(64) std::atomic<bool> is_ticking = false;
// A hint, so relaxed.
alignas(64) std::atomic<unsigned> next_to_ask = 0;

void share_woken(Seat& seat, Time overdue) {
  const std::lock_guard guard(seat.queue);
  for (Entry* entry = nullptr; (entry = seat.queue.first(kWoken)) != nullptr && entry->queued_at <= overdue;)
    seat.queue.move(*entry, pool->shared, kWoken);
}

// Up to N. Those that this tick has admitted have waited too.
unsigned count_overdue(Time overdue) {
  unsigned count = 0;
  for_each_lane(kDueLanes, [&](Lane lane) {
    for (Entry* entry = pool->shared.first(lane);
         entry != nullptr && count < worker_count() && (lane == kAdmitted || entry->queued_at <= overdue);
         entry = pool->shared.after(*entry))
      ++count;
  });
  return count;
}

void ask(Seat& seat, Request request) {
  seat.request.store(request);  // sequentially consistent: pairs with is_asked_to_give_way
  raise_flag(seat, &Worker::share_at_poll);
}

// Ends the turns of `count` workers, in a round. Says whether any is idle or has answered of late.
// Its loads are relaxed: the next tick makes up for a stale one.
bool end_turns(unsigned count) {
  const unsigned first = next_to_ask.load(std::memory_order_relaxed);
  bool any_answers = false;
  for (unsigned step = 0; step != worker_count(); ++step) {
    Seat& seat = pool->seats[(first + step) % worker_count()];
    const bool is_busy = seat.is_taken.load(std::memory_order_relaxed);
    const bool is_asked = is_busy && seat.request.load(std::memory_order_relaxed) != Request::None;
    seat.unanswered_ticks = is_asked ? seat.unanswered_ticks + 1 : 0;
    any_answers = any_answers || seat.unanswered_ticks < kTicksToStandIn;
    if (!is_busy || count == 0) continue;
    ask(seat, Request::TurnIsOver);
    if (is_asked) continue;
    --count;
    next_to_ask.store(first + step + 1, std::memory_order_relaxed);
  }
  return any_answers;
}

// Says whether the seat needs another tick.
bool repeat_lost_offer(Seat& seat, Time overdue) {
  std::unique_lock guard(seat.queue);
  const Entry* oldest = seat.queue.least(only(kWoken) | only(kUnstarted), &Entry::queued_at);
  const bool is_offered = seat.queue.offer() != Offer::None;
  const bool is_neglected = oldest != nullptr ? oldest->queued_at <= overdue : is_offered;
  guard.unlock();
  // Relaxed: at worst, the offer is repeated a tick later, or once too often.
  if (!seat.is_visited.exchange(false, std::memory_order_relaxed) && is_neglected && is_offered &&
      pool->idle_workers() != 0 && !seat.has_reminder.exchange(true, std::memory_order_relaxed))
    repeat_offer(&seat);
  return oldest != nullptr || is_offered;
}

void tick(void* /*context*/) {
  const std::lock_guard guard(watch_lock);
  is_ticking.store(false, std::memory_order_relaxed);
  if (!is_on_duty) return;
  begin_activity(Activity::Other);  // an entry that is moved here is in no counted queue for a moment
  const Time time = now();
  const Time overdue = time - Time(kTick) / 2;
  std::unique_lock shared(pool->shared);
  for (Seat& seat : pool->seats) share_woken(seat, overdue);
  admit_due_jobs(time);
  const unsigned waiting = count_overdue(overdue);
  const Entry* oldest = pool->shared.least(kDueLanes | kUnstartedLanes, &Entry::queued_at);
  bool goes_on = !stand_ins.empty() || oldest != nullptr;
  const bool is_neglected = waiting != 0 || (oldest != nullptr && oldest->queued_at <= overdue);
  offer_if_needed(std::move(shared), nullptr, nullptr);
  // The shared queue's offer is never lost, but it may lie with the prompt workers while the reserve is idle.
  if (is_neglected && pool->idle_workers() != 0 && pool->settings.prompt_workers != worker_count())
    repeat_offer(nullptr);
  for (Seat* seat : stand_ins) ask(*seat, Request::TurnIsOver);
  if (!end_turns(waiting) && waiting != 0 && pool->settings.allows_stand_ins) start_stand_in();
  for (Seat& seat : pool->seats) goes_on = repeat_lost_offer(seat, overdue) || goes_on;
  if (goes_on) keep_watch();
  end_activity(Activity::Other);
}

}  // namespace

void start_watch() {
  const std::lock_guard guard(watch_lock);
  is_on_duty = true;
  next_to_ask.store(0, std::memory_order_relaxed);
  reset_admission();
}

void stop_watch() {
  const std::lock_guard guard(watch_lock);
  is_on_duty = false;
}

void keep_watch() {
  if (is_ticking.load(std::memory_order_relaxed) || is_ticking.exchange(true, std::memory_order_relaxed))
    return;
  set_alarm(kTick, tick, nullptr);
}

// What wakes from a sleep or a read runs at once in Lean, and a loop of short sleeps should not pay a tick
// each.
void make_room_for_woken() {
  const unsigned prompt = pool->settings.prompt_workers;
  if (busy_workers() < prompt) return;
  Seat& seat = pool->seats[next_to_ask.fetch_add(1, std::memory_order_relaxed) % prompt];
  // Relaxed: after a stale answer, the strand waits for the next tick.
  if (seat.request.load(std::memory_order_relaxed) == Request::None) ask(seat, Request::ForWoken);
}

}  // namespace beans::detail
