// The steps of a user's program: at which of them another thread may run, and what they order.
#pragma once

#include "explorer/controller.h"

namespace beans::explorer {

// From now on the runtime tells the explorer of the program's steps, and gives each task a thread.
void direct_program();

// Does nothing outside a user's program. `caller` stands for the place in C++.
void take_step(Actor& self, Step step, const void* subject, const void* caller = nullptr);
void narrate_culprit(Actor& self, Step step, const void* subject);

// Whether the next thread to start is the runtime's own. `pthread_create` reads it and resets it.
inline bool next_thread_is_runtimes = false;

}  // namespace beans::explorer
