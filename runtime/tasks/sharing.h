// Lazy promotion: when the tasks on a strand's private list are published.
#pragma once

#include <beans/abi/task.h>

#include "runtime/base/alarm_clock.h"

namespace beans::detail {

enum class Promotion : uint8_t {
  Lazy,   // when a worker wants work, or the strand is about to wait
  Spawn,  // at once, as in "Counting Immutable Beans"
};

// Call it while the runtime is not running.
void set_promotion(Promotion policy);

// offsetof is exact for these types, although the standard leaves it open for a class with a base.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
inline constexpr size_t kStatusOffset = offsetof(Task, status);
inline constexpr size_t kLinkOffset = offsetof(Task, link);
#pragma GCC diagnostic pop

inline Task* task_of(Link* link) {
  return reinterpret_cast<Task*>(reinterpret_cast<char*>(link) - kLinkOffset);
}

bool is_fork(Link* link);
// The task at this place in the running strand's list. A fork there is replaced by one.
Task* private_task(Link* link);

// Which tasks are alike: those that one place makes, to run the same code.
struct Origin {
  const void* code;
  const Site* site;
  auto operator<=>(const Origin&) const = default;  // NOLINT(modernize-use-nullptr): misfires
};

inline Origin origin_of(const Task* task) {
  return {reinterpret_cast<const void*>(task->action), task->site};
}
// Of the task or fork at this place in the running strand's list.
Origin origin_of(Link* link);

// Stands for other ranks that want work. Workers call it.
class RemoteThief {
 public:
  virtual bool accepts(Origin origin) = 0;
  // For a private task of such an origin, on its own strand. It has been there for at least `age`.
  virtual bool can_carry(Task* task, Time age) = 0;
  virtual void notify_of_published() = 0;

 protected:
  ~RemoteThief() = default;
};

// The next strand that has private tasks at a spawn or a poll publishes up to `count` that the thief accepts.
// It replaces an earlier request, and a count of zero only does that.
void ask_for_private_tasks(RemoteThief& thief, size_t count);

// Marks a task MT, and with it what it holds. If it is private and has not started, it is queued.
void publish(Task* task);
// Oldest first.
void publish_private_tasks();

// For a primitive that is about to take long without a poll: a worker that falls idle meanwhile could not
// ask for work. As at a poll, all counts must be right, and what the caller holds may become MT.
void prepare_long_step();

// The same, if a step that touches this many bytes is long: some 50 microseconds.
BEANS_INLINE void prepare_step_over(size_t bytes) {
  constexpr size_t kLongBytes = size_t{1} << 20U;
  if (BEANS_UNLIKELY(bytes >= kLongBytes)) prepare_long_step();
}

}  // namespace beans::detail
