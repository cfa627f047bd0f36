// What the scheduler offers to the thread that exchanges work with other processes. That thread must count as
// an activity while it holds a job or submits one.
#pragma once

#include <functional>

#include "runtime/scheduler/scheduler.h"

namespace beans::detail {

// Hints. Workers that outnumber the processors do not count.
unsigned prompt_workers();
unsigned idle_prompt_workers();
bool has_queued_work();

// Takes the oldest jobs that `accepts` agrees to: up to `most`, and half of those in a queue. `accepts` gets
// each job's argument under a queue's lock. `take` gets it afterwards with its time in the queue, and is then
// the job's worker.
void take_jobs(size_t most, const std::function<bool(void* argument, Mobility mobility)>& accepts,
               const std::function<void(void* argument, Time age)>& take);

// Sends every worker the slow way at its next spawn or poll.
void alert_all_workers();

// Has a worker make the call soon.
void submit_errand(Call call);

}  // namespace beans::detail
