// Starts and stops the runtime, for a program or for a host.
#include "runtime/program/runtime.h"

#include <beans/runtime.h>

#include <cstdio>
#include <new>
#include <stdexcept>

#include "runtime/base/alarm_clock.h"
#include "runtime/base/sync.h"
#include "runtime/fibers/stack_overflow.h"
#include "runtime/heap/hooks.h"
#include "runtime/heap/large_objects.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/trace.h"

namespace beans {
namespace detail {
namespace {

std::atomic<bool> shutting_down = false;  // a cancel flag, which orders nothing: relaxed

int program_argument_count = 0;
char** program_arguments = nullptr;

void wind_down() {
  publish_private_tasks();
  if (!await_quiet()) fatal("deadlock: every task is waiting, and none of them can ever be woken");
  stop_alarm_clock();  // first, since it may still be inside the pool after its last wake
  stop_scheduler();
  stop_trace(true);
}

struct Root {
  void (*body)(void* context);
  void* context;
};

void run_root_job(void* argument) {
  {
    const TracedTask traced(nullptr);
    static_cast<Root*>(argument)->body(static_cast<Root*>(argument)->context);
  }
  publish_private_tasks();
  shutting_down.store(true, std::memory_order_relaxed);
}

}  // namespace

void start_runtime(const Settings& settings) {
  shutting_down.store(false, std::memory_order_relaxed);
  set_promotion(settings.promotion);
  if constexpr (kObserved) observed::perturb_schedule(settings.seed);
  start_trace(environment_variable("BEANS_TRACE"));
  start_scheduler(settings.workers);
}

void stop_runtime() {
  shutting_down.store(true, std::memory_order_relaxed);
  wind_down();
}

void run_root(const Settings& settings, void (*body)(void*), void* context) {
  start_runtime(settings);
  Root root{body, context};
  Ticket* ticket = nullptr;
  submit({run_root_job, &root}, 0, Order::InTurn, ticket);
  wind_down();
}

bool is_shutting_down() { return shutting_down.load(std::memory_order_relaxed); }

}  // namespace detail

Runtime::Runtime(unsigned workers) {
  if (detail::scheduler_is_running()) throw std::logic_error("beans: there is a Runtime already");
  if (workers > detail::kMaxWorkers) throw std::invalid_argument("beans: too many workers");
  detail::Settings settings = detail::settings_from_environment();
  if (workers != 0) settings.workers = workers;
  detail::start_runtime(settings);
}

Runtime::~Runtime() { detail::stop_runtime(); }

int run_program(int argc, char** argv, uint32_t (*entry)(),
                [[maybe_unused]] Observation observation) noexcept {
  detail::program_argument_count = argc;
  detail::program_arguments = argv;
  std::set_new_handler(out_of_memory);
  detail::tune_malloc();
  detail::report_stack_overflows();
  if constexpr (kObserved) observed::start(observation);
  struct Call {
    uint32_t (*entry)();
    uint32_t status;
  } call{entry, 0};
  const auto body = [](void* context) {
    static_cast<Call*>(context)->status = static_cast<Call*>(context)->entry();
  };
  detail::run_root(detail::settings_from_environment(), body, &call);
  std::fflush(nullptr);
  if constexpr (kObserved) observed::finish(true);
  return static_cast<int>(call.status);
}

int argument_count() noexcept { return detail::program_argument_count; }

const char* argument(int index) noexcept { return detail::program_arguments[index]; }

}  // namespace beans

#if BEANS_TSAN
// The workers are asleep at exit, so the second that it would wait for them to race is wasted.
extern "C" [[gnu::weak]] const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }
#endif
