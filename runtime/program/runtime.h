// Starting and stopping the runtime as a whole.
#pragma once

#include <beans/program.h>

#include <optional>
#include <string>
#include <string_view>

#include "runtime/tasks/sharing.h"

namespace beans::detail {

inline constexpr uint64_t kMaxWorkers = 255;  // oneTBB starts no more on a small machine

struct Settings {
  unsigned workers = 1;
  Promotion promotion = Promotion::Lazy;
  std::optional<uint64_t> seed;  // perturbs the schedule of an observed build
  bool allows_stand_ins = false;
  bool may_trace = true;
  void (*when_quiet)() = nullptr;  // called once nothing runs any more, before the workers stop
};

// From BEANS_WORKERS, BEANS_PROMOTION and BEANS_SCHEDULE_SEED. A bad value ends the program.
Settings settings_from_environment();
// Empty if it is not set.
std::string_view environment_variable(const char* name);
// Nothing if it is not set.
std::optional<uint64_t> number_variable(const char* name, uint64_t least, uint64_t most);
[[noreturn]] void refuse_variable(const char* name, const std::string& expected);

// The calling thread may use tasks from here until stop_runtime.
void start_runtime(const Settings& settings);
// Raises every task's cancel flag, waits for those that still have to run, and stops the workers.
void stop_runtime();

// Starts the runtime, runs `body` on a fiber of the pool, and stops the runtime once `body` has
// returned and nothing else runs. A deadlock ends the program.
void run_root(const Settings& settings, void (*body)(void* context), void* context);

// The two halves of run_program. The first takes over signals, streams and malloc.
void prepare_process(int argc, char** argv, Observation observation);
int run_entry(Settings settings, uint32_t (*entry)());

}  // namespace beans::detail
