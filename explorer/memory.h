// The memory of a C++ program under control: frees, uses after them, and leaks.
#pragma once

namespace beans::explorer {

// For when `main` has returned and the globals are gone. Ends the program if a block from `new` that it has
// used can no longer be reached.
void report_lost_blocks();

}  // namespace beans::explorer
