// Ends the program with a message when the machine or its control group runs out of memory. The
// kernel would grant the memory, and kill the program without a word when it was used.
#pragma once

#include <cstddef>

namespace beans::detail {

// The calling thread is about to take `bytes` and write to all of them. If they do not fit, the
// program ends here.
void note_growth(size_t bytes);

// The calling thread is about to take `bytes` that it may never touch, such as an array's capacity.
// If they do not fit, the program is watched from now on, and ends when it has touched too many.
void note_reservation(size_t bytes);

// Where /proc and /sys are. A test may point it at a tree of its own, before there are threads.
inline const char* system_root = "";

}  // namespace beans::detail
