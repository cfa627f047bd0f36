// Which jobs are due. The first job by rank is admitted if fewer than N tasks before it can run, for Lean
// would be running it. An admitted job moves to the shared queue, where it waits like a strand.
#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/scheduler/lock_waiters.h"
#include "runtime/scheduler/watch.h"

namespace beans::detail {
namespace {

// A task that is out of turn may or may not be one of Lean's N. Each holds a job back for this long.
constexpr std::chrono::milliseconds kDoubt{100};
// A single worker is given a second task after this long, or no program could have a watchdog there.
constexpr std::chrono::milliseconds kSecondTask{500};

Rank held_back;  // the job that has been kept waiting, and since when
Time held_back_since{};
// Until then a spawn with a priority takes all of Lean's threads to be in use. A hint, so relaxed.
alignas(64) std::atomic<Time> full_until = Time();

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
// that has been, but by a theft. The ranks are relaxed: a queue's lock orders the changes that must be seen.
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

void admit_jobs(Occasion occasion, Time time) {
  for (unsigned left = worker_count(); left != 0 && admit_one(occasion, time);) --left;
}

void admit_now(Occasion occasion) {
  const std::lock_guard guard(watch_lock);
  std::unique_lock shared(pool->shared);
  admit_jobs(occasion, now());
  offer_if_needed(std::move(shared), nullptr, nullptr);
}

}  // namespace

void admit_due_jobs(Time time) { admit_jobs(Occasion::Tick, time); }

void reset_admission() { full_until.store(Time(), std::memory_order_relaxed); }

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
