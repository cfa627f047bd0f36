// A job that has started, and how it waits.
//
// Parking. A strand leaves its stack first; then its worker turns Running into Parked. A waker swaps in
// Notified. Whichever of the two comes second sees the other's mark and resumes the strand, so no wake-up is
// lost and none finds the strand still on its stack.
#pragma once

#include "runtime/scheduler/queue.h"
#include "runtime/scheduler/trace.h"

namespace beans::detail {

struct Fiber;
struct Job;
struct Seat;
class Sleeper;

// A task on a strand's stack, unless the inline `get` has made it a mere call.
struct RunningTask {
  Object* task;
  const RunningTask* outer;
};

struct Strand : Entry {
  enum class Home : uint8_t {
    Pool,       // runs on whichever worker resumes it
    Dedicated,  // has a thread to itself, which sleeps while the strand is parked
    Caller,     // the same, on a thread of the host. Nothing waits for its end
    Host,       // stands for a thread that the runtime did not start, and runs no task
  };
  enum class Exit : uint8_t { Ended, Parked, GaveWay };
  enum class Wake : uint8_t { Running, Parked, Notified };

  Home home = Home::Pool;
  Exit exit = Exit::Ended;  // why it last left its stack
  std::atomic<Wake> wake = Wake::Running;
  Strand* next_woken = nullptr;

  Job* job = nullptr;
  Fiber* fiber = nullptr;
  Seat* seat = nullptr;        // while it runs; a host has none
  Sleeper* sleeper = nullptr;  // if it is bound to its thread
  uint64_t number = 0;         // it owns ST objects under this
  StrandTrace trace;

  // For the tasks that run on it.
  const RunningTask* running = nullptr;  // the innermost
  uint64_t task_number = 0;
  const void* constant = nullptr;  // the innermost that it is computing
  Object* raised_error = nullptr;  // on its way to or from C
  bool is_continuing = false;      // what it publishes now is to run next
  uint64_t published = 0;
  uint8_t looks = 0;
  Time next_pause{};  // however often it looks, it keeps its turn until then
  Time pause_gap{};
};

// The running strand, or the one that stands for the calling thread.
Strand& this_strand();
// Null on a host's thread.
Strand* running_strand();

// From now on no strand has room for the inline `get`, which leaves every task to the slow one.
void turn_off_inline_get();
// Whether a task run on the running strand's stack would still have most of it.
bool stack_has_room_for_task();

// What Lean's pool does while a task waits.
enum class Wait : uint8_t {
  ForTask,  // it starts another; beans does the same for a sleep or a read
  ForLock,  // it does not
};

// Suspends the running strand until it is notified. It may return early, so call it in a loop.
// The strand's private tasks must have been published.
void park(Wait wait);
// Ends the strand's current or next park. If this says yes, the caller must also call resume.
[[nodiscard]] bool notify(Strand& strand);
void resume(Strand& strand);

}  // namespace beans::detail
