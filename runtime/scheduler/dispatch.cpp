// What a worker runs next. In this order:
//
//   1. If its turn is over: whatever is due and has waited longest.
//   2. Woken strands.
//   3. Unless it may start a job: whatever else is due. So a job starts only in the place of one that has
//      ended or waits, or when the worker has nothing else, or when the watch has admitted it.
//   4. Jobs, by rank, unless too many tasks wait for locks. Its victim's come last.
//   5. Whatever is still due.
#include <mutex>

#include "runtime/scheduler/lock_waiters.h"
#include "runtime/scheduler/seat.h"

namespace beans::detail {
namespace {

// The seat shows the new rank before the lock is free, so that the watch never misses the entry.
// That lock orders the store, so it is relaxed.
template <class Choose>
Entry* take_from(Queue& queue, Lanes lanes, Seat& seat, Choose choose) {
  if ((queue.occupied() & lanes) == 0) return nullptr;
  const std::lock_guard guard(queue);
  Entry* entry = choose();
  if (entry == nullptr) return nullptr;
  queue.remove(*entry);
  seat.rank.store(entry->rank, std::memory_order_relaxed);
  return entry;
}

Entry* take_longest_waiting(Queue& queue, Lanes lanes, Seat& seat) {
  return take_from(queue, lanes, seat, [&] { return queue.least(lanes, &Entry::queued_at); });
}

// One that ranks before all of the seat's own.
Entry* take_shared_job(Seat& seat) {
  constexpr Lanes kJobs = only(kAdmitted) | kUnstartedLanes;
  return take_from(pool->shared, kJobs, seat, [&]() -> Entry* {
    Entry* best = pool->shared.least(kJobs, &Entry::rank);
    const std::lock_guard guard(seat.queue);
    const Entry* own = seat.queue.first(kUnstarted);
    return best != nullptr && own != nullptr && own->rank < best->rank ? nullptr : best;
  });
}

Entry* take_own_job(Seat& seat) {
  return take_from(seat.queue, only(kUnstarted), seat, [&] {
    auto* latest = static_cast<Job*>(seat.queue.last(kUnstarted));
    return latest != nullptr && latest->is_next ? latest : seat.queue.first(kUnstarted);
  });
}

Entry* steal(Seat& seat, Lane lane) {
  return seat.victim != nullptr ? take_longest_waiting(seat.victim->queue, only(lane), seat) : nullptr;
}

bool sees_jobs(const Seat& seat) {
  const Lanes of_victim = seat.victim != nullptr ? seat.victim->queue.occupied() : 0;
  return ((seat.queue.occupied() | pool->shared.occupied() | of_victim) & kUnstartedLanes) != 0;
}

// Relaxed: a request that is lost is made again at the next tick.
Request take_request(Seat& seat) {
  const Request request = seat.request.load(std::memory_order_relaxed);
  if (request != Request::None) seat.request.store(Request::None, std::memory_order_relaxed);
  return request;
}

Strand& begin(Entry& entry, Seat& seat) {
  if (entry.lane == kResting) seat.may_start = false;
  if (entry.lane < kAdmitted) return static_cast<Strand&>(entry);
  auto& job = static_cast<Job&>(entry);
  seat.may_start = job.passes_on;
  const bool is_from_other_worker = job.origin != nullptr && job.origin != &seat && !job.origin->is_guest;
  if (is_from_other_worker) trace_steal();
  // The jobs behind an admitted one follow it, although no offer has led here.
  if (is_from_other_worker && entry.lane == kAdmitted) seat.victim = job.origin;
  return start_strand(job, seat);
}

}  // namespace

Entry* take_due(Seat& seat) { return take_longest_waiting(pool->shared, kDueLanes, seat); }

Choice take_next(Seat& seat) {
  if (take_request(seat) == Request::TurnIsOver) {
    if (Entry* entry = take_due(seat)) {
      seat.may_start = false;
      return {entry};
    }
  }
  const bool serves_guest = seat.victim != nullptr && seat.victim->is_guest;
  if (Entry* entry = take_longest_waiting(pool->shared, only(kWoken), seat)) return {entry};
  if (Entry* entry = take_longest_waiting(seat.queue, only(kWoken), seat)) return {entry};
  if (Entry* entry = steal(seat, kWoken)) return {entry, true};
  if (Entry* entry = seat.may_start ? nullptr : take_due(seat)) return {entry};
  if (sees_jobs(seat) && locks_hold_jobs_back()) return {.entry = take_due(seat), .is_held_back = true};
  if (Entry* entry = take_shared_job(seat)) return {entry, serves_guest};
  if (Entry* entry = take_own_job(seat)) return {entry};
  if (Entry* entry = steal(seat, kUnstarted)) return {entry, true};
  return {take_due(seat)};
}

void run(Entry& entry, Seat& seat) {
  Strand& strand = begin(entry, seat);
  Strand::Exit exit = run_strand(strand, seat);
  while (exit == Strand::Exit::Parked && !settle_parked(strand)) exit = run_strand(strand, seat);
  if (exit != Strand::Exit::GaveWay) return;
  seat.may_start = false;
  strand.queued_at = now();
  push(nullptr, strand, kResting);
}

bool is_asked_to_give_way() {
  const Strand* strand = running_strand();
  // Sequentially consistent: the caller has just cleared the flag that `ask` sets after this.
  return strand != nullptr && strand->seat->request.load() != Request::None;
}

void give_way_if_still_wanted() {
  Strand& strand = this_strand();
  Seat& seat = *strand.seat;
  // Relaxed: is_asked_to_give_way has just seen the request.
  const Lanes cause =
      seat.request.load(std::memory_order_relaxed) == Request::ForWoken ? only(kWoken) : kDueLanes;
  if (seat.is_guest || (pool->shared.occupied() & cause) != 0) return give_way(strand);
  take_request(seat);
}

bool give_way_to_due_work() {
  Strand* strand = running_strand();
  if (strand == nullptr || strand->home != Strand::Home::Pool) return false;
  if (((pool->shared.occupied() | strand->seat->queue.occupied()) & kDueLanes) == 0) return false;
  give_way(*strand);
  return true;
}

}  // namespace beans::detail
