// Fibers: stacks that a computation can leave and come back to, on any thread.
#pragma once

#include "runtime/fibers/stack.h"

namespace beans::detail {

struct Fiber {
  // __cxa_eh_globals of the Itanium C++ ABI.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  Stack stack;
  void (*body)(void* argument) = nullptr;  // null once it has returned
  void* argument = nullptr;

  Exceptions exceptions;
  void* context = nullptr;  // its own while it is away, its resumer's while it runs

  // What ThreadSanitizer or AddressSanitizer must be told at a switch.
  void* sanitizer_state = nullptr;
  void* resumer_sanitizer_state = nullptr;
  const void* resumer_bottom = nullptr;
  size_t resumer_bytes = 0;
};

// A fiber that will run `body(argument)`, from a pool if there is one.
Fiber* make_fiber(void (*body)(void*), void* argument);
// Takes back a fiber whose body has returned.
void recycle_fiber(Fiber* fiber);

// Runs a fiber on the calling thread until it leaves. Says whether its body has returned.
bool enter_fiber(Fiber& fiber);
// Goes back to the caller of enter_fiber. Returns when the fiber is entered again, maybe elsewhere.
void leave_fiber(Fiber& fiber);

}  // namespace beans::detail
