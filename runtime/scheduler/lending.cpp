// See lending.h.
#include "runtime/scheduler/lending.h"

#include <algorithm>

#include "runtime/scheduler/seat.h"

namespace beans::detail {
namespace {

// The queue's owner may be waiting for its lock.
constexpr size_t kMostJobsSeen = 1024;

template <class Accepts>
void take_from(Queue& queue, size_t most, Accepts accepts, std::vector<Job*>& taken) {
  if (taken.size() == most || (queue.occupied() & kUnstartedLanes) == 0) return;
  std::vector<Job*> accepted;
  accepted.reserve(kMostJobsSeen);
  const std::lock_guard guard(queue);
  size_t seen = 0;
  for_each_lane(queue.occupied() & kUnstartedLanes, [&](Lane lane) {
    for (Entry* entry = queue.first(lane);
         entry != nullptr && seen != kMostJobsSeen && accepted.size() / 2 < most;
         entry = queue.after(*entry), ++seen) {
      auto* job = static_cast<Job*>(entry);
      if (job->mobility != Mobility::Fixed && accepts(job->call.argument, job->mobility))
        accepted.push_back(job);
    }
  });
  accepted.resize(std::min(most - taken.size(), (accepted.size() + 1) / 2));
  for (Job* job : accepted) queue.remove(*job);
  taken.insert(taken.end(), accepted.begin(), accepted.end());
}

void alert(Seat& seat) {
  raise_flag(seat, &Worker::share_at_spawn);
  raise_flag(seat, &Worker::share_at_poll);
}

}  // namespace

unsigned prompt_workers() { return pool->settings.prompt_workers; }

unsigned idle_prompt_workers() { return prompt_workers() - std::min(busy_workers(), prompt_workers()); }

bool has_queued_work() {
  return std::ranges::any_of(pool->seats, [](const Seat& seat) { return pool->has_work_for(seat); });
}

void take_jobs(size_t most, const std::function<bool(void*, Mobility)>& accepts,
               const std::function<void(void*, Time)>& take) {
  std::vector<Job*> taken;
  take_from(pool->shared, most, accepts, taken);
  for (Seat& seat : pool->seats) take_from(seat.queue, most, accepts, taken);
  for (Job* job : taken) {
    take(job->call.argument, now() - job->queued_at);
    delete_cell(job);
  }
}

void alert_all_workers() {
  for (Seat& seat : pool->seats) alert(seat);
  const std::lock_guard guard(pool->guests_lock);
  for (Seat& seat : pool->guests) alert(seat);
}

void submit_errand(Call call) {
  Job& job = *new_cell<Job>();
  job.call = call;
  job.queued_at = now();
  job.passes_on = false;
  push(nullptr, job, kAdmitted);
}

}  // namespace beans::detail
