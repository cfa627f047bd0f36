// The life of a task. task.cpp makes the transitions; task_api.cpp is what programs call.
//
//   Private   ST, on its strand's list, not started. Only that strand can see it.
//   Waiting   MT, among the dependents of its unfinished source (or about to be launched).
//   Queued    MT, with a job in the scheduler.
//   Running   its closure and source have been moved out. An unresolved promise is Running too.
//   Finished  `value` is the result.
//   Dropped   a pure task that lost its last handle before it started. It never runs.
//
//   Private -> Running    `get` on its own strand
//   Private -> Waiting    mark_mt, which then launches it: this is publication
//   Waiting -> Queued     launch, or the finisher of its source
//   Waiting -> Running    the same, for a task that is synchronous, dedicated or next on this strand
//   Queued  -> Running    a worker, or `get`, which takes the job back
//   Running -> Waiting    a bind whose inner task has not finished
//   Running -> Finished   its runner, which marks the result first if the task is MT by then, unless
//                         the one handle left is that of a dependent which it runs next
//   Waiting or Queued -> Dropped   the death of its last handle
//   Queued  -> Running    it is lent to another rank, and keeps its closure and source meanwhile
//   Running -> Queued     no result will come from there; Dropped instead if it has lost its last handle
//
// Every transition of an MT task is made under its lock. Finished is also stored with release, so
// that readers need no lock. Whoever needs two locks holds one and only tries the other.
//
// The count in the header counts handles, which own the closure, the source and the result. The
// scheduler's references are pins, which keep only the cell: one each for a list of dependents, a
// job and a runner without a handle, and one for all handles together. One pin follows a task on its way:
//
//   waiting for its source       ready                     running
//   the source's dependents ───▶ a job in a worker's queue ───▶ the runner
//
// So a task can be dropped while queued, and its result can be moved out while a
// worker still knows of it.
#pragma once

#include <beans/abi/task.h>

#include "runtime/heap/opaque.h"
#include "runtime/scheduler/queue.h"

namespace beans::detail {

inline constexpr uint8_t kDedicatedPriority = kMaxPriority + 1;

// Task::Status::flags.
inline constexpr uint8_t kHasEffects = 1U << 0U;  // runs even if it is dropped
inline constexpr uint8_t kSync = 1U << 1U;        // runs inside the finish of its source
inline constexpr uint8_t kAttached = 1U << 2U;    // has been put among its source's dependents
inline constexpr uint8_t kAwaited = 1U << 3U;     // a strand may be parked on it, or looks at it
inline constexpr uint8_t kAbandoned = 1U << 4U;   // no handle is left to take its result
inline constexpr uint8_t kResolved = 1U << 5U;    // a promise whose one resolver has been chosen
inline constexpr uint8_t kOutOfTurn = 1U << 6U;   // it was published before an older private task
inline constexpr uint8_t kStaysHome = 1U << 7U;   // it has been lent in vain
inline constexpr uint8_t kSeen = kResolved;  // no promise: while it is private, `dependents` holds a time

inline Task* alloc_task(Task::Status status, Word value, const Site* site) {
  auto* task = static_cast<Task*>(alloc_cell<kTaskWords>(kTaskTag, 0));
  if (all_is_shared()) task->count = 1;  // marking is what publishes it
  task->kind = &kTaskKind;
  task->status = status;
  task->value = value;
  task->source = hole();
  task->site = site;
  task->span = 0;
  return task;
}

inline TaskState state_of(Task* task) {
  TaskState state{};
  __atomic_load(&task->status.state, &state, __ATOMIC_ACQUIRE);  // pairs with the release in set_state
  return state;
}

inline bool is_finished(Task* task) { return state_of(task) == TaskState::Finished; }

// Says whether an MT task has finished. If not, its finisher will wake those enrolled for it.
bool finished_or_awaited(Task* task);

// Once `main` has ended, every task counts as cancelled.
void set_shutting_down(bool is_so);

// Gives the caller the right to resolve a promise's task, unless another has had it.
bool claim_promise(Task* task);
// Finishes it with `result`, and runs its synchronous dependents.
void finish_promise(Task* task, Word result);

// For the thread that lends tasks to other ranks, and runs none of the program's code.
// It has taken the task's job. Says whether the task was still Queued; one of the next two must then follow.
bool begin_loan(Task* task);
void finish_loan(Task* task, Word result);
void cancel_loan(Task* task);
bool is_abandoned(Task* task);

}  // namespace beans::detail
