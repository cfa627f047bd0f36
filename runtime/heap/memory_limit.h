// Notices that memory is running out before the kernel kills the program for it.
#pragma once

#include <cstddef>

namespace beans::detail {

// The calling thread is about to take `bytes` from the system. Now and then, and for every large
// amount, this ends the program with a message if the machine or the control group has no room.
// The kernel would grant the memory, and kill the program without a word when it was used.
void note_growth(size_t bytes);

}  // namespace beans::detail
