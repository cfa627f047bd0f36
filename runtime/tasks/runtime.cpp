// The runtime's settings, start and stop, and the ways out of a program.
#include "runtime/tasks/runtime.h"

#include <beans/runtime.h>
#include <malloc.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/heap/sync.h"
#include "runtime/observe/hooks.h"
#include "runtime/observe/trace.h"
#include "runtime/tasks/alarm_clock.h"
#include "runtime/tasks/scheduler.h"
#include "runtime/tasks/thread_pool.h"

namespace beans {
namespace detail {
namespace {

std::atomic<bool> shutting_down = false;  // a cancel flag, which orders nothing: relaxed

int program_argument_count = 0;
char** program_arguments = nullptr;
std::atomic<void (*)()> flush_output = nullptr;  // relaxed: it points to code

std::string_view variable(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

[[noreturn]] void refuse(const char* name, const std::string& expected) {
  fatal((std::string(name) + " must be " + expected + ", not '" + std::string(variable(name)) + "'").c_str());
}

std::optional<uint64_t> number_variable(const char* name, uint64_t least, uint64_t most) {
  const std::string_view text = variable(name);
  if (text.empty()) return std::nullopt;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    refuse(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return number;
}

void flush_everything() {
  if (const auto flush = flush_output.load(std::memory_order_relaxed)) flush();
  std::fflush(nullptr);
}

// Of several threads that end the program at once, one does, and the others wait for that.
void claim_exit() {
  static std::atomic<pid_t> claimant = 0;
  pid_t earlier = 0;
  if (claimant.compare_exchange_strong(earlier, gettid()) || earlier == gettid()) return;
  while (true) pause();
}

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

// Large arrays come and go quickly, and each trip to the kernel means fresh page faults.
void tune_malloc() {
  constexpr int kMebibyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMebibyte);
  mallopt(M_TOP_PAD, kMebibyte);
}

}  // namespace

Settings settings_from_environment() {
  Settings settings;
  const uint64_t processors = std::min<uint64_t>(ThreadPool::available_processors(), kMaxWorkers);
  settings.workers = number_variable("BEANS_WORKERS", 1, kMaxWorkers).value_or(processors);
  settings.seed = number_variable("BEANS_SCHEDULE_SEED", 0, UINT64_MAX);
  const std::string_view promotion = variable("BEANS_PROMOTION");
  if (promotion == "spawn") {
    settings.promotion = Promotion::Spawn;
  } else if (promotion != "lazy" && !promotion.empty()) {
    refuse("BEANS_PROMOTION", "'lazy' or 'spawn'");
  }
  return settings;
}

void start_runtime(const Settings& settings) {
  shutting_down.store(false, std::memory_order_relaxed);
  set_promotion(settings.promotion);
  if constexpr (kObserved) observed::perturb_schedule(settings.seed);
  start_trace(variable("BEANS_TRACE"));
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

void write_error(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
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
  detail::flush_everything();
  if constexpr (kObserved) observed::finish(true);
  return static_cast<int>(call.status);
}

int argument_count() noexcept { return detail::program_argument_count; }

const char* argument(int index) noexcept { return detail::program_arguments[index]; }

void flush_at_exit(void (*flush)()) noexcept { detail::flush_output.store(flush, std::memory_order_relaxed); }

void exit_now(int status) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::stop_trace(false);
  if constexpr (kObserved) observed::finish(false);
  _exit(status);
}

void fatal(const char* message) noexcept {
  detail::claim_exit();
  detail::flush_everything();
  detail::write_error({"beans: ", message, "\n"});
  _exit(1);
}

void out_of_memory() noexcept { fatal("out of memory"); }

}  // namespace beans

#if BEANS_TSAN
// The workers are asleep at exit, so the second that it would wait for them to race is wasted.
extern "C" [[gnu::weak]] const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }
#endif
