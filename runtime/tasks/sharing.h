// Lazy promotion: when the tasks on a fiber's private list are published.
#pragma once

#include <beans/abi/task.h>

#include <chrono>

namespace beans::detail {

enum class Promotion : uint8_t {
  Lazy,   // when a worker wants work, or the fiber is about to wait
  Spawn,  // at once, as in "Counting Immutable Beans"
};

// Call it while the runtime is not running.
void set_promotion(Promotion policy);

inline Task* task_of(Link* link) { return reinterpret_cast<Task*>(reinterpret_cast<char*>(link) - 16); }

// The task at this place in the running fiber's list. A fork there is replaced by one.
Task* private_task(Link* link);

// Marks a task MT, and with it what it holds. If it is private and has not started, it is queued.
void publish(Task* task);
void publish_private_tasks();

// How publishing has turned out of late. It is done less often while it does not pay.
void note_taken_back();
// The caller is a worker that has just finished a task that was published on request.
void note_ran_on_worker(std::chrono::steady_clock::time_point start, bool may_rest);

}  // namespace beans::detail
