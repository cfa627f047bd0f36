// A run is a fork, which is several times quicker than to start the executable again.
#include "explorer/trials.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <cstdlib>

#include "explorer/memory.h"
#include "explorer/steps.h"
#include "runtime/base/kernel_files.h"

namespace beans::explorer {
namespace {

std::jmp_buf back_to_program;

// What a run has written there. The file is then ready for the next.
std::string take_text(int file) {
  std::string text = detail::read_kernel_file("/proc/self/fd/" + std::to_string(file));
  if (ftruncate(file, 0) != 0) out_of_memory();
  lseek(file, 0, SEEK_SET);
  return text;
}

// Only one thread runs at a time, and they hand over fastest on one core.
void keep_to_one_core() {
  cpu_set_t cores{};
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

[[noreturn]] void become_run(const Run& run, double seconds, int output, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  keep_to_one_core();
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  lseek(STDIN_FILENO, 0, SEEK_SET);
  const auto microseconds = static_cast<long>(seconds * 1e6) + 1;
  const itimerval limit{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &limit, nullptr);
  if (run.rules.tracks_races) std::atexit(report_lost_blocks);
  direct_program();
  begin_run(run);
  // What the search has on the stack is left as it is: to destroy it would only copy its pages.
  std::longjmp(back_to_program, 1);
}

}  // namespace

void serve_runs(const std::function<void(const Launcher&)>& search) {
  if (setjmp(back_to_program) != 0) return;
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const int output = memfd_create("output", MFD_CLOEXEC);
  const int errors = memfd_create("errors", MFD_CLOEXEC);
  search([=](const Run& run, double seconds) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) become_run(run, seconds, output, errors);
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) fatal("cannot start a run");
    Outcome outcome = decode_wait_status(status);
    outcome.timed_out = outcome.signal == SIGALRM;
    outcome.output = take_text(output);
    outcome.errors = take_text(errors);
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return outcome;
  });
}

}  // namespace beans::explorer
