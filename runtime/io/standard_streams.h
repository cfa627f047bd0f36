// What a compiled program may do to the process's streams, and a library in someone else's program may not.
#pragma once

namespace beans::detail {

// Makes a write to a closed pipe an error instead of a signal, and lets the streams be opened anew.
void take_over_standard_streams();

}  // namespace beans::detail
