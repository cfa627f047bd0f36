// The watch: while anything is queued, it looks at all seats once a tick, on the alarm clock's thread.
// Nothing on the path of a task has to be fair, because the watch makes up for it:
//
//   - A woken strand that its worker has left waiting moves to the shared queue, where all look first.
//   - The first job by rank is admitted if fewer than N tasks before it can run, for Lean would be running
//   it.
//   - For each entry that is due and has waited, a worker is told that its turn is over.
//   - If no worker answers, as in long arithmetic, another thread stands in for a turn.
//   - An offer that has lain unseen beside an idle worker is repeated, by the way that oneTBB promises to
//     serve. It makes no promise for the fast way. This also wakes the workers that outnumber the processors.
#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/base/threads.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/lock_waiters.h"
#include "runtime/scheduler/seat.h"

namespace beans::detail {
namespace {

constexpr std::chrono::milliseconds kTick{5};
// A task that is out of turn may or may not be one of Lean's N. Each holds a job back for this long.
constexpr std::chrono::milliseconds kDoubt{100};
// A single worker is given a second task after this long, or no program could have a watchdog there.
constexpr std::chrono::milliseconds kSecondTask{500};
constexpr unsigned kTicksToStandIn = 2;

// Guards the rest, but for the atomics. It is taken before any queue's lock.
SpinLock watch_lock;
bool is_on_duty = false;
std::vector<Seat*> stand_ins;
Rank held_back;  // the job that has been kept waiting, and since when
Time held_back_since{};

// Relaxed: a queue's lock orders it. The watch clears it and then looks into the queues, and whoever fills
// one does that first and then looks here.
alignas(64) std::atomic<bool> is_ticking = false;
// Hints, so relaxed.
alignas(64) std::atomic<unsigned> next_to_ask = 0;
std::atomic<Time> full_until = Time();

unsigned most_in_turn() { return std::max(worker_count(), 2U); }

// The tasks that are running or due. It stops at most_in_turn that are before the job and in turn.
struct Census {
  Rank job;
  unsigned before = 0;
  unsigned before_in_turn = 0;
  unsigned in_turn = 0;

  void count(Rank rank) {
    before += rank <= job ? 1 : 0;
    before_in_turn += rank <= job && rank.is_in_turn() ? 1 : 0;
    in_turn += rank.is_in_turn() ? 1 : 0;
  }

  void count(Queue& queue) {
    for_each_lane(queue.occupied() & kDueLanes, [&](Lane lane) {
      for (Entry* entry = queue.first(lane); entry != nullptr && before_in_turn < most_in_turn();
           entry = queue.after(*entry))
        count(entry->rank);
    });
  }
};

// The shared queue is locked, so no strand can move from a seat or queue that is yet to be counted to one
// that has been, but by a theft.
Census take_census(Rank job) {
  Census census{job};
  census.count(pool->shared);
  for (Seat& seat : pool->seats) {
    const std::lock_guard guard(seat.queue);
    census.count(seat.queue);
    census.count(seat.rank.load(std::memory_order_relaxed));
  }
  for (const Seat* seat : stand_ins) census.count(seat->rank.load(std::memory_order_relaxed));
  return census;
}

// Who wants a job admitted.
enum class Occasion : uint8_t {
  Tick,
  Spin,      // a strand that seems to wait for one
  Priority,  // a spawn that is about to overtake the jobs for which Lean has a free thread now
};

struct Candidate {
  Queue* queue = nullptr;
  Lane lane = kUnstarted;
  Rank rank;
};

Candidate find_candidate(Occasion occasion, Time time) {
  Candidate best;
  const auto consider = [&](Queue& queue) {
    for_each_lane(queue.occupied() & kUnstartedLanes, [&](Lane lane) {
      const Entry& job = *queue.first(lane);
      if (occasion != Occasion::Spin && !queue.has_watched(lane)) return;
      if (occasion == Occasion::Tick && time - job.queued_at < kTick / 2) return;
      if (job.rank < best.rank) best = {&queue, lane, job.rank};
    });
  };
  consider(pool->shared);
  for (Seat& seat : pool->seats) {
    const std::lock_guard guard(seat.queue);
    consider(seat.queue);
  }
  return best;
}

bool deserves_turn(const Census& census, Occasion occasion, Time time) {
  const unsigned workers = worker_count();
  if (occasion == Occasion::Priority) {
    if (census.in_turn >= workers) full_until.store(time + kTick, std::memory_order_relaxed);
    return census.in_turn < workers;
  }
  if (census.before < workers) return true;
  if (census.before_in_turn >= most_in_turn()) return false;
  if (std::exchange(held_back, census.job) != census.job) held_back_since = time;
  if (census.before_in_turn >= workers && time - held_back_since < kSecondTask) return false;
  return time - held_back_since >= kDoubt * (census.before - workers + 1);
}

// The shared queue is locked. Says whether there may be another to admit.
bool admit_one(Occasion occasion, Time time) {
  const Candidate candidate = find_candidate(occasion, time);
  if (candidate.queue == nullptr || locks_hold_jobs_back()) return false;
  const Census census = take_census(candidate.rank);
  if (!deserves_turn(census, occasion, time)) return false;
  std::unique_lock guard(*candidate.queue, std::defer_lock);
  if (candidate.queue != &pool->shared) guard.lock();
  auto* job = static_cast<Job*>(candidate.queue->first(candidate.lane));
  if (job == nullptr || job->rank != candidate.rank) return false;  // a worker is on its way through them
  const bool is_second_task = census.before_in_turn >= worker_count();
  job->passes_on = census.in_turn < (is_second_task ? most_in_turn() : worker_count());
  candidate.queue->move(*job, pool->shared, kAdmitted);
  job->queued_at = time;
  return true;
}

// Makes `change` to the shared queue under its lock, and sees to its offer.
template <class Change>
void change_shared_queue(Change change) {
  std::unique_lock guard(pool->shared);
  change();
  const bool must_send = pool->shared.occupied() != 0 && pool->shared.make_offer();
  guard.unlock();
  if (must_send) send_offer(nullptr, nullptr);
}

void admit_jobs(Occasion occasion, Time time) {
  for (unsigned left = worker_count(); left != 0 && admit_one(occasion, time);) --left;
}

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

void stand_in() {
  Seat& seat = take_guest_seat();
  {
    const std::lock_guard guard(watch_lock);
    seat.rank.store(Rank(), std::memory_order_relaxed);
    seat.worker.store(&this_thread(), std::memory_order_release);  // pairs with raise_flag
    stand_ins.push_back(&seat);
  }
  // Relaxed: the next tick asks again.
  while (seat.request.load(std::memory_order_relaxed) == Request::None) {
    Entry* entry = take_due(seat);
    if (entry == nullptr) break;
    run(*entry, seat);
  }
  {
    const std::lock_guard guard(watch_lock);
    std::erase(stand_ins, &seat);
  }
  free_guest_seat(seat);
  end_activity(Activity::Other);
}

void start_stand_in() {
  begin_activity(Activity::Other);
  if (!try_run_on_helper(stand_in)) end_activity(Activity::Other);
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
  unsigned waiting = 0;
  bool goes_on = !stand_ins.empty();
  bool is_neglected = false;
  change_shared_queue([&] {
    for (Seat& seat : pool->seats) share_woken(seat, overdue);
    admit_jobs(Occasion::Tick, time);
    waiting = count_overdue(overdue);
    const Entry* oldest = pool->shared.least(kDueLanes | kUnstartedLanes, &Entry::queued_at);
    goes_on = goes_on || oldest != nullptr;
    is_neglected = waiting != 0 || (oldest != nullptr && oldest->queued_at <= overdue);
  });
  // The shared queue's offer is never lost, but it may lie with the prompt workers while the reserve is idle.
  if (is_neglected && pool->idle_workers() != 0 && pool->settings.prompt_workers != worker_count())
    repeat_offer(nullptr);
  for (Seat* seat : stand_ins) ask(*seat, Request::TurnIsOver);
  if (!end_turns(waiting) && waiting != 0 && pool->settings.allows_stand_ins) start_stand_in();
  for (Seat& seat : pool->seats) goes_on = repeat_lost_offer(seat, overdue) || goes_on;
  if (goes_on) keep_watch();
  end_activity(Activity::Other);
}

void admit_now(Occasion occasion) {
  const std::lock_guard guard(watch_lock);
  change_shared_queue([&] { admit_jobs(occasion, now()); });
}

}  // namespace

void start_watch() {
  const std::lock_guard guard(watch_lock);
  is_on_duty = true;
  next_to_ask.store(0, std::memory_order_relaxed);
  full_until.store(Time(), std::memory_order_relaxed);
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
  if (seat.request.load(std::memory_order_relaxed) == Request::None) ask(seat, Request::ForWoken);
}

void admit_before_priority(Seat* seat, uint8_t priority) {
  const Lanes waiting = pool->shared.occupied() | (seat != nullptr ? seat->queue.occupied() : 0);
  const Lanes lower = only(kUnstarted + priority) - only(kUnstarted);
  if ((waiting & lower) != 0 && now() >= full_until.load(std::memory_order_relaxed))
    admit_now(Occasion::Priority);
}

void admit_waiting_job() {
  if (work_is_waiting()) admit_now(Occasion::Spin);
}

}  // namespace beans::detail
