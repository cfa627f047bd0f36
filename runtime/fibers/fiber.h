// Fibers: stacks that a computation can leave and come back to, on any thread.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "runtime/fibers/stack.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/trace.h"

namespace beans::detail {

struct Fiber {
  enum class Home : uint8_t {
    Pool,       // runs on whichever worker resumes it
    Dedicated,  // has a thread to itself, which sleeps while the fiber is parked
    Host,       // stands for a thread that the runtime did not start, and runs no task
  };
  enum class Exit : uint8_t { Ended, Parked, Yielded, GaveWay };
  enum class Wake : uint8_t { Running, Parked, Notified };

  // __cxa_eh_globals of the Itanium C++ ABI.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  Home home = Home::Pool;
  Exit exit = Exit::Ended;  // why it last left its stack
  std::atomic<Wake> wake = Wake::Running;
  Fiber* next_woken = nullptr;

  void (*body)(void* argument) = nullptr;
  void* argument = nullptr;
  uint64_t id = 0;
  Task* task = nullptr;  // the innermost published task on this stack
  uint32_t looks_left = 0;
  uint32_t yields = 0;
  uintptr_t inline_limit = UINTPTR_MAX;
  FiberTrace trace;

  // For a fiber that is bound to its thread.
  std::mutex mutex;
  std::condition_variable released;
  bool is_released = false;

  std::optional<Stack> stack;
  Exceptions exceptions;
  void* context = nullptr;  // its own while it is away, its resumer's while it runs
  void* sanitizer_state = nullptr;
  void* resumer_sanitizer_state = nullptr;
  const void* resumer_bottom = nullptr;
  size_t resumer_bytes = 0;
};

// A fiber that will run `body(argument)`, from a pool if there is one.
Fiber* make_fiber(Fiber::Home home, void (*body)(void*), void* argument);
// Takes back a fiber whose body has ended.
void recycle_fiber(Fiber* fiber);

// Runs a fiber on the calling thread until it ends or leaves.
Fiber::Exit enter_fiber(Fiber& fiber);
// Goes back to the caller of enter_fiber. Returns when the fiber is entered again, maybe elsewhere.
void leave_fiber(Fiber& fiber, Fiber::Exit reason);

// The running fiber, or the one that stands for the calling thread.
Fiber& this_fiber();

}  // namespace beans::detail
