// Starts and stops the pool, and puts jobs into its queues and takes them back.
#include "runtime/scheduler/scheduler.h"

#include <mutex>
#include <utility>

#include "runtime/base/threads.h"
#include "runtime/scheduler/seat.h"

namespace beans::detail {
namespace {

// With one worker, a `get` waits for older jobs to start first, on a fiber each. In a recursion that would
// take a fiber for every call, so beyond this many the order is given up until they have ended.
constexpr int64_t kMaxStrandsForOrder = 256;

Seat* this_seat() {
  const Strand* strand = running_strand();
  return strand != nullptr ? strand->seat : nullptr;
}

Job& new_job(Call call) {
  if (pool == nullptr) fatal("a task was started while the runtime is not running");
  Job& job = *new_cell<Job>();
  job.call = call;
  return job;
}

}  // namespace

Pool::Pool(SchedulerSettings chosen)
    : settings(chosen), seats(chosen.workers), threads(chosen.workers, chosen.prompt_workers, accept_offer) {
  for (unsigned index = 0; index != chosen.workers; ++index) seats[index].index = index;
}

void start_scheduler(SchedulerSettings settings) {
  pool = new Pool(settings);
  start_watch();
  begin_activity(Activity::Other);
  note_sent(&pool);
}

bool await_quiet() {
  end_activity(Activity::Other);
  await_no_activity();
  int64_t strands = 0;
  for (const Seat& seat : pool->seats) strands += seat.strands;
  for (const Seat& seat : pool->guests) strands += seat.strands;
  return strands == 0;
}

void stop_scheduler() {
  pool->threads.drain();
  stop_watch();
  pool->threads.drain();  // its last tick may have repeated an offer
  note_received(&pool);   // the workers have left accept_offer
  delete std::exchange(pool, nullptr);
}

bool scheduler_is_running() { return pool != nullptr; }

unsigned worker_count() { return pool->settings.workers; }

Seat& take_guest_seat() {
  const std::lock_guard guard(pool->guests_lock);
  if (pool->free_guests.empty()) {
    Seat& seat = pool->guests.emplace_back();
    seat.is_guest = true;
    return seat;
  }
  Seat& seat = *pool->free_guests.back();
  pool->free_guests.pop_back();
  // The lock orders it.
  seat.request.store(Request::None, std::memory_order_relaxed);
  return seat;
}

void free_guest_seat(Seat& seat) {
  const std::lock_guard guard(pool->guests_lock);
  pool->free_guests.push_back(&seat);
}

void offer_if_needed(std::unique_lock<Queue> guard, Seat* of, Seat* sender) {
  Queue& queue = *guard.mutex();
  // The offer of an empty seat asks its owner for private tasks. The shared queue has no owner.
  const bool must_send = (of != nullptr || queue.occupied() != 0) && queue.make_offer();
  guard.unlock();
  if (must_send) send_offer(of, sender);
}

void push(Seat* seat, Entry& entry, Lane lane) {
  Seat* owner = seat != nullptr && !seat->is_guest ? seat : nullptr;
  std::unique_lock guard(owner != nullptr ? owner->queue : pool->shared);
  guard.mutex()->append(entry, lane);
  if (owner != nullptr && worker_count() == 1) {
    guard.unlock();
  } else {
    offer_if_needed(std::move(guard), owner, owner);
  }
  keep_watch();
}

void submit(Call call, Urgency urgency, Job*& stored) {
  Job& job = new_job(call);
  Seat* seat = this_seat();
  if (urgency.priority != 0) admit_before_priority(seat, urgency.priority);
  job.queued_at = now();
  job.rank = Rank(urgency.priority, job.queued_at);
  if (urgency.is_out_of_turn) job.rank = job.rank.out_of_turn();
  job.is_watched = urgency.is_watched;
  job.is_next = urgency.is_next;
  job.mobility = urgency.mobility;
  job.origin = seat;
  stored = &job;
  push(urgency.priority == 0 ? seat : nullptr, job, static_cast<Lane>(kUnstarted + urgency.priority));
  if (seat == nullptr || seat->credit == 0) return;
  --seat->credit;
  if (seat->is_guest) offer_if_needed(std::unique_lock(seat->queue), seat, seat);
}

// The watch is not started, so that a program without tasks has no thread for it.
void submit_main(Call call) {
  std::unique_lock guard(pool->shared);
  pool->shared.append(new_job(call), kUnstarted);
  offer_if_needed(std::move(guard), nullptr, nullptr);
}

void start_dedicated(Call call) {
  Job& job = new_job(call);
  begin_activity(Activity::Other);
  const auto run_alone = [&job] {
    Seat& seat = take_guest_seat();
    run_on_this_thread(job, seat);
    free_guest_seat(seat);
    end_activity(Activity::Other);
  };
  if (try_run_on_helper(run_alone)) return;
  // With no thread to be had, it shares the workers as `main` does.
  job.queued_at = now();
  job.passes_on = false;
  push(nullptr, job, kAdmitted);
  end_activity(Activity::Other);
}

bool withdraw(Job* job) {
  Queue* queue = lock_queue_of(*job);
  if (queue == nullptr) return false;
  queue->remove(*job);
  queue->unlock();
  delete_cell(job);
  if (Seat* seat = this_seat()) seat->credit = 0;
  return true;
}

void watch(Job* job) {
  Queue* queue = lock_queue_of(*job);
  if (queue == nullptr) return;
  queue->watch(*job);
  queue->unlock();
}

// With more workers the order of starts is a race, in Lean too.
bool is_turn_of(Job* job) {
  if (worker_count() != 1) return true;
  Seat& seat = *this_strand().seat;
  if (seat.is_guest) return false;
  seat.is_in_recursion = seat.strands > (seat.is_in_recursion ? 1 : kMaxStrandsForOrder);
  if (seat.is_in_recursion) return true;
  const std::lock_guard guard(seat.queue);
  return pool->shared.occupied() == 0 && seat.queue.first(kWoken) == nullptr &&
         seat.queue.first(kUnstarted) == job;
}

Rank rank_of(const Job* job) { return job->rank; }

bool may_go_on(bool is_watched) {
  const Seat& seat = *this_strand().seat;
  const Lanes before = is_watched ? kUnstartedLanes | only(kWoken) : only(kWoken);
  return pool->shared.occupied() == 0 && (seat.queue.occupied() & before) == 0;
}

void set_rank(Rank rank) {
  Strand& strand = this_strand();
  strand.rank = rank;
  strand.seat->rank.store(rank, std::memory_order_relaxed);  // the next tick sees it, if this one does not
}

void set_outside(bool is_outside) {
  const Strand* strand = running_strand();
  // Relaxed: the next tick sees it, if this one does not.
  if (strand != nullptr)
    strand->seat->rank.store(is_outside ? Rank() : strand->rank, std::memory_order_relaxed);
}

bool work_is_waiting() {
  const Seat* seat = this_seat();
  return seat != nullptr && !seat->is_guest && pool->has_work_for(*seat);
}

bool is_alone() {
  const Seat* seat = this_seat();
  return seat != nullptr && only_one_worker_is_active() && seat->queue.occupied() == 0;
}

}  // namespace beans::detail
