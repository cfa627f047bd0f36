// What the schedule explorer sees of a user's program: the steps by which its tasks can affect one another.
// Only an observed build that is linked with the explorer has a director.
#pragma once

#include <beans/abi/observe.h>

namespace beans::detail {

// explorer/steps.cpp says of each whether another task may run first, and what it orders.
enum class Step : uint8_t {
  // Of a task.
  Spawn,
  Start,
  End,
  Get,
  Look,
  Cancel,
  CheckCancel,
  Resolve,
  Enter,  // `main`
  Exit,
  // Of a reference or a lock.
  Read,
  Write,
  Take,
  Taken,
  Put,
  Unlock,
  Force,  // a thunk or a constant
  Print,
  Wait,
  Poll,
  // The explorer finds these by itself.
  Sleep,
  Wake,
  ReadClock,
  Load,
  Store,
  Update,
  Notify,
  Join,
  PlainRead,
  PlainWrite,
  Allocate,
  Free,
};

class Director {
 public:
  virtual ~Director() = default;

  // The calling thread is about to take this step. Other threads may run before this returns.
  virtual void step(Step step, const void* subject) = 0;
  // Whether the running strand is to publish its private tasks now.
  virtual bool publishes() = 0;
  // Whether the task that is about to be queued gets a thread of its own, so that it can run at any step.
  virtual bool grants_thread() = 0;
};

// Set before there are threads.
inline Director* director = nullptr;

BEANS_INLINE bool is_directed() { return kObserved && director != nullptr; }

BEANS_INLINE void program_step(Step step, const void* subject = nullptr) {
  if (is_directed()) director->step(step, subject);
}

}  // namespace beans::detail
