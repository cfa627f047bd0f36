// Threads beside the workers: for alarms, blocking calls and dedicated tasks.
#pragma once

#include <pthread.h>

#include <functional>

namespace beans::detail {

inline constexpr const char* kNoThreadMessage =
    "cannot start another thread: the limit on threads or on memory is reached (see ulimit -u and -v)";

// Runs `call` at once on a thread that does nothing else meanwhile. A thread that has finished one call
// waits a moment for the next. Says whether the system had a thread to give.
[[nodiscard]] bool try_run_on_helper(std::function<void()> call);

// The same, but the program ends with a message if it had none.
void run_on_helper(std::function<void()> call);

// A thread that has stored a value under this key calls `at_end` with it when it ends.
pthread_key_t create_thread_key(void (*at_end)(void* value));

// Whether `ulimit -v` or `ulimit -d` makes memory count that is only reserved.
bool address_space_is_limited();

}  // namespace beans::detail
