// Decides what runs where. It knows jobs, and nothing of what a task is.
//
// A *job* is a call that waits to start. Once it has, it is a *strand*, on a fiber of its own. A worker is a
// thread of oneTBB's that has taken one of the N *seats*. docs/tasks.md states what the scheduler guarantees.
//
//   queue.h      where work waits               dispatch.cpp   what a worker takes next
//   strand.h     parking and waking             stealing.cpp   offers, and requests for private work
//   activity.h   the end, and deadlocks         watch.cpp      the watch, which sees that all get a turn
#pragma once

#include "runtime/scheduler/strand.h"

namespace beans::detail {

struct SchedulerSettings {
  unsigned workers = 1;
  unsigned prompt_workers = 1;  // the others start only for work that has waited a tick
  // Whether another thread may stand in for workers that are long without a poll. A host's tasks may rely
  // on there being no more threads than it has asked for.
  bool allows_stand_ins = false;
};

// Starts the workers. Until await_quiet, the caller counts as something that may make progress.
void start_scheduler(SchedulerSettings settings);
// Waits until nothing runs, is queued, or waits for the outside world. Says whether every strand has
// ended. If one has not, nothing can wake it any more.
[[nodiscard]] bool await_quiet();
void stop_scheduler();
bool scheduler_is_running();
unsigned worker_count();

struct Call {
  void (*body)(void* argument);
  void* argument;
};

// Whether another process may run a job: see lending.h.
enum class Mobility : uint8_t { Fixed, HasEffects, Free };

struct Urgency {
  uint8_t priority = 0;
  bool is_watched = false;      // a program can tell whether it has run, so it must get its turn
  bool is_next = false;         // it goes on from what has just run here, so this worker takes it first
  bool is_out_of_turn = false;  // older tasks are still private
  Mobility mobility = Mobility::Fixed;
};

// Queues a call. The job is stored before it can start, and is valid until it returns or is withdrawn.
void submit(Call call, Urgency urgency, Job*& job);
void submit_main(Call call);
// Runs a call on a thread of its own.
void start_dedicated(Call call);
// Takes a job back if no worker has taken it yet.
bool withdraw(Job* job);
// From now on the job is watched.
void watch(Job* job);

// Whether the running strand may start a job itself without upsetting an order that a program can rely on.
bool is_turn_of(Job* job);
Rank rank_of(const Job* job);
// Whether the running strand may go on to new work: nothing waits here that comes before it.
bool may_go_on(bool is_watched);
// The running strand goes on with work of this rank.
void set_rank(Rank rank);

// While set, the running strand does not count as a task under way, so that others may start beside it.
void set_outside(bool is_outside);

// Whether to publish another private task. Once this has said no, the worker's share_at_spawn and
// share_at_poll are set when it may say yes again. Clear them first.
bool work_is_wanted();
// Whether thieves have of late found the running strand's tasks worth their trip.
bool stealing_pays();
// Whether the running strand's worker would find something else to do at once.
bool work_is_waiting();
// Whether the caller is on a worker, and nothing else runs or waits to.
bool is_alone();

// Whether the running strand's turn is over. When that becomes true, the worker's share_at_poll is set.
bool is_asked_to_give_way();
// It then rests until its next turn. Its private tasks stay with it.
void give_way_if_still_wanted();
// For a strand that seems to spin. It gives way if anything is due to run, and says whether it did.
bool give_way_to_due_work();
// For the same: makes a task due that Lean would be running, with no wait for the watch.
void admit_waiting_job();

}  // namespace beans::detail
