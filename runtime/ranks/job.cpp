// The life of a process in a job of several ranks. Its first thread is the courier. On rank 0 a second one
// starts and ends the program.
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "runtime/base/exit.h"
#include "runtime/heap/observed.h"
#include "runtime/program/runtime.h"
#include "runtime/ranks/courier.h"
#include "runtime/ranks/launcher.h"

namespace beans {
namespace detail {
namespace {

using namespace std::chrono_literals;

// A thread that fails may hold a lock that the courier needs. The launcher then ends the other ranks.
constexpr Time kLongestAbruptEnd = 10s;

struct Process {
  Process(const Catalogue& catalogue, Travel travel, uint32_t (*entry)())
      : courier(*transport, catalogue, travel), entry(entry) {}

  std::unique_ptr<Transport> transport = join_ranks();
  Courier courier;
  uint32_t (*entry)();
  const pid_t courier_thread = gettid();
  Bell started;
  Bell parted;
};

Process* process = nullptr;         // set before the runtime starts, and never freed
std::atomic<bool> has_met = false;  // it hands nothing over, so relaxed

uint64_t digest_of_executable() {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  std::ostringstream bytes;
  if (!(bytes << file.rdbuf()))
    fatal("cannot read /proc/self/exe, to compare it with that of the other ranks");
  return std::hash<std::string_view>()(bytes.view());
}

Travel travel_from_environment() {
  const std::string_view travel = environment_variable("BEANS_TRAVEL");
  if (travel == "always") return Travel::Always;
  if (travel != "worthwhile" && !travel.empty()) refuse_variable("BEANS_TRAVEL", "'worthwhile' or 'always'");
  return Travel::IfWorthIt;
}

// A library that outlives a lost rank may still wait for ever for one that is lost while it starts.
void limit_start() {
  constexpr uint64_t kUsualSeconds = 60;
  constexpr uint64_t kMostSeconds = 86400;
  const auto give_up = [](void* /*context*/) {
    if (!has_met.load(std::memory_order_relaxed))
      fatal("not all ranks have started in time; one may be lost. BEANS_START_SECONDS can allow more time");
  };
  set_alarm(
      std::chrono::seconds(number_variable("BEANS_START_SECONDS", 1, kMostSeconds).value_or(kUsualSeconds)),
      give_up, nullptr);
}

uint64_t leaked_objects([[maybe_unused]] Ending ending) {
  if constexpr (kObserved) {
    if (ending == Ending::Quiet) observed::persist_what_roots_hold();
    return observed::statistics().leaked;
  }
  return 0;
}

void wait_long(Bell& bell) {
  while (!bell.wait_for(1h)) {
  }
}

void end_quietly() {
  process->courier.end(Ending::Quiet);
  wait_long(process->parted);
}

void end_abruptly() {
  if (gettid() != process->courier_thread && process->courier.end(Ending::Abrupt))
    process->parted.wait_for(kLongestAbruptEnd);
}

uint32_t enter_program() {
  call_before_exit(end_abruptly);
  process->started.ring();
  return process->entry();
}

void hand_in(const Summary& summary) {
  appendix() = describe_ranks(summary);
  const std::string path(environment_variable("BEANS_RANKS_FILE"));
  if (!path.empty() && !(std::ofstream(path) << appendix().json << std::endl))
    write_error({"beans: cannot write to ", path, ", which BEANS_RANKS_FILE names\n"});
}

int run_first_rank(Settings settings) {
  settings.when_quiet = end_quietly;
  int status = 0;
  const Time start = now();
  std::thread program([&] { status = run_entry(settings, enter_program); });
  wait_long(process->started);
  const Ending ending = process->courier.work();
  const Time run = now() - start;
  if (ending == Ending::Quiet) process->courier.release_all([] {});
  Summary summary = process->courier.part(ending, leaked_objects(ending));
  summary.run = run;
  hand_in(summary);
  process->parted.ring();
  program.join();
  return status;
}

// A stack overflow here is the program's, or this machine's alone. Either way its task runs again at home,
// and the job prints and ends as it would without this rank. So the thread that has failed just stops.
void stop_at_failure() {
  if (gettid() == process->courier_thread) return;
  process->courier.end(Ending::Abrupt);
  if (kObserved && process->courier.own_ending() == Ending::Quiet) return;  // the courier waits for it
  while (true) pause();
}

[[noreturn]] void run_other_rank(Settings settings) {
  settings.may_trace = false;
  settings.allows_stand_ins = true;
  start_runtime(settings);
  call_before_exit(stop_at_failure);
  const Ending ending = process->courier.work();
  // Only an observed build waits for tasks that nobody wants any more, since it must to see what has leaked.
  const bool checks_leaks = kObserved && ending == Ending::Quiet;
  if (checks_leaks) process->courier.release_all(stop_runtime);
  process->courier.part(ending, leaked_objects(ending));
  if constexpr (kObserved) {
    if (checks_leaks) observed::report_leaks();
  }
  _exit(0);
}

}  // namespace
}  // namespace detail

int run_on_ranks(int argc, char** argv, uint32_t (*entry)(), Observation observation,
                 const Catalogue& catalogue) noexcept {
  using namespace detail;
  unmark_arguments(argc, argv);
  const Settings settings = settings_from_environment();
  limit_start();
  process = std::make_unique<Process>(catalogue, travel_from_environment(), entry).release();
  check_launcher(process->transport->size());
  if (process->transport->rank() == 0) adopt_streams();
  // After MPI has started, since some of its libraries set signal handlers too.
  prepare_process(argc, argv, observation);
  if (!process->courier.meet(digest_of_executable())) {
    process->courier.part(Ending::Abrupt, 0);
    return 1;
  }
  has_met.store(true, std::memory_order_relaxed);
  if (process->transport->rank() != 0) run_other_rank(settings);
  return run_first_rank(settings);
}

}  // namespace beans
