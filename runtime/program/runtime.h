// Starting and stopping the runtime as a whole.
#pragma once

#include <beans/program.h>

#include <optional>
#include <string_view>

#include "runtime/tasks/sharing.h"

namespace beans::detail {

inline constexpr uint64_t kMaxWorkers = 255;  // oneTBB starts no more on a small machine

struct Settings {
  unsigned workers = 1;
  Promotion promotion = Promotion::Lazy;
  std::optional<uint64_t> seed;  // perturbs the schedule of an observed build
};

// From BEANS_WORKERS, BEANS_PROMOTION and BEANS_SCHEDULE_SEED. A bad value ends the program.
Settings settings_from_environment();
// Empty if it is not set.
std::string_view environment_variable(const char* name);

// The calling thread may use tasks from here until stop_runtime.
void start_runtime(const Settings& settings);
// Raises every task's cancel flag, waits for those that still have to run, and stops the workers.
void stop_runtime();

// Starts the runtime, runs `body` on a fiber of the pool, and stops the runtime once `body` has
// returned and nothing else runs. A deadlock ends the program.
void run_root(const Settings& settings, void (*body)(void* context), void* context);

bool is_shutting_down();

// Writes to standard error without allocating, so it works in a signal handler and without memory.
void write_error(std::initializer_list<std::string_view> parts);

// Runs what call_before_exit was given, and flushes the C library's streams.
void flush_everything();

}  // namespace beans::detail
