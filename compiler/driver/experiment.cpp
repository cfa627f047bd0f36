// What `stress` and `bench` share: building several variants, and running each many times.
#include "compiler/driver/experiment.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "compiler/driver/cache.h"
#include "compiler/driver/files.h"
#include "compiler/driver/interrupts.h"
#include "compiler/driver/machine.h"

namespace beans::driver {
namespace {

// A failure is left for the parent to meet again, and to report once.
[[noreturn]] void fill_cache(const Source& source, const std::vector<BuildOptions>& variants, size_t first,
                             size_t step) {
  lift_interrupt_holds();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    for (size_t i = first; i < variants.size(); i += step) cached_executable(source, variants[i]);
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

// In child processes: the compiler is single-threaded, and the memory that it used here would count
// towards the peak of every program started later.
void fill_cache_in_children(const Source& source, const std::vector<BuildOptions>& variants) {
  InterruptHold hold;
  size_t count = std::min<size_t>(available_cpus(), variants.size());
  std::vector<pid_t> builders;
  for (size_t i = 0; i < count; ++i) {
    pid_t child = fork();
    if (child == 0) fill_cache(source, variants, i, count);
    if (child > 0) builders.push_back(child);
  }
  for (pid_t child : builders) {
    if (!hold.await({child})) kill(child, hold.interrupt());
  }
  for (pid_t child : builders) waitpid(child, nullptr, 0);
}

}  // namespace

std::vector<std::string> build_variants(const Source& source, const std::vector<BuildOptions>& variants) {
  fmt::print(stderr, "Building {} of {}\n", counted(variants.size(), "variant"), source.path);
  fill_cache_in_children(source, variants);
  std::vector<std::string> executables;
  executables.reserve(variants.size());
  for (const BuildOptions& options : variants) executables.push_back(cached_executable(source, options));
  return executables;
}

std::vector<std::string> spell_options(const BuildOptions& options) {
  std::vector<std::string> words;
  if (options.counting == Counting::Atomic) words.emplace_back("--rc=atomic");
  if (options.counting == Counting::Shared) words.emplace_back("--rc=shared");
  if (options.stats) words.emplace_back("--stats");
  if (options.check_heap) words.emplace_back("--check-heap");
  if (options.sanitizer == Sanitizer::Thread) words.emplace_back("--sanitize=thread");
  if (options.sanitizer == Sanitizer::Address) words.emplace_back("--sanitize=address");
  if (options.optimisation != BuildOptions().optimisation)
    words.push_back(fmt::format("-O{}", options.optimisation));
  for (const std::string& link : options.links) words.push_back("--link=" + link);
  for (const std::string& pass : options.passes.disabled) words.push_back("--no-pass=" + pass);
  return words;
}

// A pipe that is still silent after the builds is one that was merely inherited.
std::string redirected_input() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  if (isatty(STDIN_FILENO) != 0) return {};
  if (poll(&input, 1, 100) > 0) return try_read_file("/dev/stdin").value_or("");
  fmt::print(stderr,
             "Standard input has sent nothing yet, so the runs get none. Redirect a file to give some.\n");
  return {};
}

std::string counted(uint64_t number, const std::string& noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

}  // namespace beans::driver
