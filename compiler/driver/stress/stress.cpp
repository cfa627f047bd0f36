// Controlled runs come first: they need one build, and what they find can be replayed.
#include "compiler/driver/stress/stress.h"

#include <fmt/core.h>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/experiment.h"
#include "compiler/driver/files.h"
#include "compiler/driver/stress/phases.h"

namespace beans::driver {
namespace {

constexpr double kControlledShare = 0.75;

}  // namespace

Finished StressSubject::run(const std::string& executable, Environment environment, double time_limit) {
  if (!input_) input_ = redirected_input();
  environment.emplace_back("LEAN_ABORT_ON_PANIC", "1");
  Command command{invocation.arguments, std::move(environment), *input_, time_limit};
  command.arguments.insert(command.arguments.begin(), executable);
  return run_command(command);
}

void StressSubject::print_replay(std::vector<std::string> words, const Environment& environment) const {
  words.insert(words.begin(), "beans");
  std::ranges::copy(spell_source(invocation.source), std::back_inserter(words));
  words.insert(words.end(), invocation.arguments.begin(), invocation.arguments.end());
  std::string redirection;
  if (input_ && !input_->empty()) {
    const std::string saved = writable_cache_directory() + "/" + digest({*input_}) + ".input";
    write_file(saved, *input_);
    redirection = " < " + quote_command({saved});
  }
  fmt::print("replay: {}{}\n", quote_command(words, environment), redirection);
}

int stress(const Invocation& invocation, const StressOptions& options) {
  StressSubject subject(invocation, options);
  PhaseResult result;
  if (options.only != Phase::Threads)
    result = run_controlled(subject, options.seconds * (options.only == Phase::Both ? kControlledShare : 1));
  std::fflush(stdout);
  if (!result.has_failed && options.only != Phase::Controlled && options.replay.empty()) {
    if (options.hang_seconds == 0 && result.common.seconds > patience_for_first_run(options) / 2) {
      fmt::print(
          "Not tested on real threads, where each run would sleep for {:.0f} s; --timeout allows that.\n",
          result.common.seconds);
    } else {
      result = run_on_threads(subject, options.seconds - result.seconds);
    }
  }
  // Runs that all fail alike agree, and so pass. But the program may have stopped before its first task, as
  // for a missing argument, and then nothing was tested.
  if (!result.has_failed && result.common.status != 0)
    fmt::print("But every run ended with status {}.\n{}", result.common.status, result.common.errors);
  return result.has_failed ? 1 : 0;
}

}  // namespace beans::driver
