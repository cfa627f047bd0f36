// The program searches its own schedules (explorer/session.cpp). This asks it to, and words the answer.
#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "compiler/driver/experiment.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/stress/phases.h"

namespace beans::driver {
namespace {

using Json = nlohmann::json;

Json ask(StressSubject& subject, const std::string& executable, double seconds) {
  const StressOptions& options = subject.options;
  const Source& source = subject.invocation.source;
  const Json request{{"seconds", seconds},
                     {"runs", options.most_runs},
                     {"seed", options.first_seed},
                     {"timeout", options.hang_seconds},
                     {"stall_ms", options.stall_milliseconds},
                     {"preemptions", options.most_preemptions},
                     {"ignores_output", options.ignore_output},
                     {"is_cpp", source.front.kind == Front::Cpp},
                     {"directory", std::filesystem::absolute(source.path).lexically_normal().parent_path()},
                     {"replay", options.replay}};
  Progress progress(Progress::Manner::Always);
  progress.show(fmt::format("Trying controlled schedules for up to {:.0f} s", seconds));
  const Finished search = subject.run(
      executable, {{"BEANS_EXPLORE", request.dump(-1, ' ', false, Json::error_handler_t::replace)}});
  if (search.status != 0) throw Failure("the search of schedules has stopped\n" + search.errors);
  Json answer = Json::parse(search.output);
  if (answer.contains("error")) throw Failure(answer["error"].get<std::string>());
  return answer;
}

void print_failure(const StressSubject& subject, const Json& answer) {
  const StressOptions& options = subject.options;
  fmt::print("FAILED under a controlled schedule with {}: {}\n", counted(answer["preemptions"], "preemption"),
             answer["fault"].get<std::string>());
  if (const std::string story = answer["story"]; !story.empty())
    fmt::print("The steps that matter:\n{}\n", story);
  if (answer["repeats"] == false) {
    fmt::print(
        "The same schedule has passed since, so the program depends on something that is not controlled,\n"
        "such as a file, another process or an address.\n");
  }
  std::vector<std::string> words =
      spell_options({.passes = subject.invocation.options.passes, .links = subject.invocation.options.links});
  words.insert(words.begin(), {"stress", "--replay", answer["schedule"]});
  if (options.ignore_output) words.emplace_back("--ignore-output");
  if (options.hang_seconds > 0) words.push_back(fmt::format("--timeout={}", options.hang_seconds));
  if (options.stall_milliseconds != StressOptions().stall_milliseconds)
    words.push_back(fmt::format("--stall={}", options.stall_milliseconds));
  subject.print_replay(std::move(words));
}

std::string describe_coverage(const Json& answer) {
  if (!answer.contains("complete_to")) return "They are a sample of its schedules.";
  if (answer["is_exhaustive"] == true) return "The search was complete: it tried every schedule.";
  if (answer["complete_to"] == 0) return "The search was complete for schedules without a preemption.";
  return fmt::format("The search was complete up to {}.", counted(answer["complete_to"], "preemption"));
}

}  // namespace

PhaseResult run_controlled(StressSubject& subject, double seconds) {
  BuildOptions build = subject.invocation.options;
  build.optimisation = 1;
  build.check_heap = build.is_explored = true;
  const std::string executable = build_variants(subject.invocation.source, {build})[0];
  const double start = now();
  const Json answer = ask(subject, executable, seconds);
  PhaseResult result{.has_failed = answer.contains("fault"), .seconds = now() - start};
  if (result.has_failed) {
    print_failure(subject, answer);
  } else if (answer.contains("unused_turns")) {
    fmt::print(
        "This schedule passes.{}\n",
        answer["unused_turns"] == 0 ? "" : " It no longer fits the program, so run a whole search too.");
  } else if (answer.contains("is_too_long")) {
    const char* verdict = "no controlled run came to its end; give the program less work, or more --seconds";
    if (subject.options.only == Phase::Controlled) throw Failure(verdict);
    fmt::print("Not tested: {}.\n", verdict);
  } else {
    fmt::print("Passed: {} in {:.1f} s. {}\n", counted(answer["runs"], "controlled run"), result.seconds,
               describe_coverage(answer));
    result.common = {.status = answer["status"], .errors = answer["errors"], .seconds = answer["duration"]};
  }
  return result;
}

}  // namespace beans::driver
