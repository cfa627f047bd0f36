// Starts and stops the runtime, for a program or for a host.
#include "runtime/program/runtime.h"

#include <beans/runtime.h>
#include <gmp.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

#include "runtime/base/director.h"
#include "runtime/base/exit.h"
#include "runtime/base/perturbation.h"
#include "runtime/base/sync.h"
#include "runtime/base/threads.h"
#include "runtime/fibers/stack_overflow.h"
#include "runtime/heap/large_objects.h"
#include "runtime/heap/observed.h"
#include "runtime/io/standard_streams.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/thread_pool.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/deadlock.h"
#include "runtime/tasks/task.h"

namespace beans {
namespace detail {
namespace {

int program_argument_count = 0;
char** program_arguments = nullptr;

void wind_down(void (*when_quiet)() = nullptr) {
  publish_private_tasks();
  if (!await_quiet())
    fatal(
        ("deadlock: every task is waiting, and none of them can ever be woken" + describe_waiters()).c_str());
  if (when_quiet != nullptr) when_quiet();
  stop_scheduler();
  stop_trace();
}

struct Root {
  void (*body)(void* context);
  void* context;
};

void run_root_job(void* argument) {
  program_step(Step::Enter);
  {
    const TracedTask traced(TraceKind::Main, nullptr, 0);
    static_cast<Root*>(argument)->body(static_cast<Root*>(argument)->context);
  }
  publish_private_tasks();
  program_step(Step::Exit);
  set_shutting_down(true);
}

// Compiled programs throw nothing. oneTBB does, on a thread of its own, when it cannot start another.
[[noreturn]] void report_exception() {
  try {
    if (const std::exception_ptr exception = std::current_exception()) std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    out_of_memory();
  } catch (const std::exception& error) {
    fatal(std::strstr(error.what(), "pthread") != nullptr ? kNoThreadMessage : error.what());
  }
  std::abort();
}

void* checked(void* block) {
  if (block == nullptr) out_of_memory();
  return block;
}

// GMP would abort. The setting is the whole process's, so a library leaves it to its host.
void report_exhaustion_in_gmp() {
  mp_set_memory_functions(
      [](size_t bytes) { return checked(std::malloc(bytes)); },
      [](void* block, size_t, size_t bytes) { return checked(std::realloc(block, bytes)); }, nullptr);
}

}  // namespace

void start_runtime(const Settings& wanted) {
  // Under a director tasks have threads of their own, and one worker takes those that are too many.
  const Settings settings = is_directed() ? Settings() : wanted;
  set_shutting_down(false);
  set_promotion(settings.promotion);
  if constexpr (kObserved) observed::perturb_schedule(settings.seed);
  if (settings.may_trace) start_trace(environment_variable("BEANS_TRACE"));
  // A perturbed schedule is to have as many threads in one another's way as it can.
  const unsigned processors =
      settings.seed ? settings.workers : std::max(ThreadPool::available_processors(), 2U);
  start_scheduler({settings.workers, std::min(settings.workers, processors), settings.allows_stand_ins});
}

void stop_runtime() {
  set_shutting_down(true);
  wind_down();
}

void run_root(const Settings& settings, void (*body)(void*), void* context) {
  start_runtime(settings);
  Root root{body, context};
  const Call call{run_root_job, &root};
  is_directed() && director->grants_thread() ? start_dedicated(call) : submit_main(call);
  wind_down(settings.when_quiet);
}

void prepare_process(int argc, char** argv, [[maybe_unused]] Observation observation) {
  program_argument_count = argc;
  program_arguments = argv;
  std::set_new_handler(out_of_memory);
  report_exhaustion_in_gmp();
  tune_malloc();
  std::set_terminate(report_exception);
  handle_stack_faults();
  take_over_standard_streams();
  if constexpr (kObserved) observed::start(observation);
}

int run_entry(Settings settings, uint32_t (*entry)()) {
  struct Main {
    uint32_t (*entry)();
    uint32_t status;
  } main{entry, 0};
  const auto body = [](void* context) {
    static_cast<Main*>(context)->status = static_cast<Main*>(context)->entry();
  };
  settings.allows_stand_ins = true;
  run_root(settings, body, &main);
  flush_everything();
  if constexpr (kObserved) observed::finish(true);
  return static_cast<int>(main.status);
}

}  // namespace detail

Runtime::Runtime(unsigned workers) {
  if (detail::scheduler_is_running()) throw std::logic_error("beans: there is a Runtime already");
  if (workers > detail::kMaxWorkers) throw std::invalid_argument("beans: too many workers");
  detail::Settings settings = detail::settings_from_environment();
  if (workers != 0) settings.workers = workers;
  detail::start_runtime(settings);
}

Runtime::~Runtime() { detail::stop_runtime(); }

int run_program(int argc, char** argv, uint32_t (*entry)(), Observation observation) noexcept {
  detail::prepare_process(argc, argv, observation);
  return detail::run_entry(detail::settings_from_environment(), entry);
}

void exit_now(int status) noexcept {
  detail::program_step(detail::Step::Exit);
  detail::claim_exit();
  detail::flush_everything();
  if constexpr (kObserved) observed::finish(false);
  _exit(status);
}

int argument_count() noexcept { return detail::program_argument_count; }

const char* argument(int index) noexcept { return detail::program_arguments[index]; }

}  // namespace beans

#if BEANS_TSAN
// The workers are asleep at exit, so the second that it would wait for them to race is wasted.
extern "C" [[gnu::weak]] const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }
#endif
