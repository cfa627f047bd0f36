// What the rest of the runtime needs from the allocator.
#pragma once

#include "runtime/heap/thread.h"

namespace beans::detail {

void prepare_free_lists(Thread& thread);

// Leaves the thread's full batches of free cells to the others.
void pass_on_batches(Thread& thread);

// The bytes taken from the system for small cells so far.
size_t small_heap_bytes();

// Ends the program with a message if the machine or the control group cannot give it `bytes` more.
// The kernel would grant them, and kill the program without a word when it used them.
void require_memory(size_t bytes);

}  // namespace beans::detail
