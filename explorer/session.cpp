// The controlled runs of `beans stress`. The command starts the program with a request in BEANS_EXPLORE, and
// reads the answer from its standard output. Both are JSON, private to one build of beans.
//
// The plain schedule goes first, and every other run must end as it did. Then the bounded search and random
// priorities take turns: the one settles small programs, and the other reaches far into large ones.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "explorer/priorities.h"
#include "explorer/search.h"
#include "explorer/story.h"
#include "explorer/trials.h"

namespace beans::explorer {
namespace {

using Json = nlohmann::json;
using Clock = std::chrono::steady_clock;

constexpr Time kStepTime{100};
// A run also counts as a hang after `kHangFactor` times the steps of the first, and at least this many.
constexpr uint64_t kFewestStepsToHang = 3'000'000;
constexpr double kShrinkSeconds = 2.5;
// When all schedules have been tried, this many random runs follow, since they also vary which tasks are
// published and which random numbers the program draws.
constexpr uint64_t kRunsAfterAll = 200;

class Session {
 public:
  Session(Json request, const Launcher& launch)
      : request_(std::move(request)),
        launch_(launch),
        rules_{.step_time = kStepTime,
               .most_stall = std::chrono::milliseconds(request_.at("stall_ms").get<uint64_t>()),
               .most_steps = kFewestStepsToHang,
               .tracks_races = request_.at("is_cpp")},
        seconds_(request_.at("seconds")) {}

  Json answer() {
    const std::string replay = request_.at("replay");
    const std::optional<Schedule> given = Schedule::parse(replay);
    if (!replay.empty() && !given)
      return {{"error", "--replay takes a schedule as a failure has printed it"}};
    first_ = run({}, given ? kShortestHang : std::max(seconds_, 1.0));
    const bool is_too_long = first_.timed_out || record_.is_endless;
    if (!is_too_long) rules_.most_steps = std::max(rules_.most_steps, kHangFactor * record_.steps);
    choices_ = record_.choices;
    if (given) return replay_of(*given);
    if (is_too_long) return after_endless_first();
    if (!fault_of(first_).empty()) return report({}, fault_of(first_));
    return search();
  }

 private:
  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  bool may_go_on() const {
    const uint64_t most_runs = request_.at("runs");
    return elapsed() < seconds_ && (most_runs == 0 || runs_ < most_runs);
  }

  Outcome run(Plan plan, double seconds) {
    const double asked = request_.at("timeout");
    ++runs_;
    return launch_({rules_, std::move(plan), &record_}, asked > 0 ? asked : seconds);
  }

  Outcome run(Plan plan) {
    return run(std::move(plan), std::max(kShortestHang, kHangFactor * first_.seconds));
  }

  Plan random_plan() {
    const uint64_t seed = scramble(scramble(request_.at("seed")) + ++random_runs_);
    // A short seed for publication, since it stands in the replay's command.
    return {.schedule = {seed % 2 == 0 ? 0 : seed % 100'000}, .random_over = choices_, .random_seed = seed};
  }

  std::string fault_in(const Outcome& outcome) const {
    return fault_of(outcome, first_, request_.at("ignores_output"));
  }

  Schedule taken(uint64_t seed) const {
    return {seed, {record_.taken.all().begin(), record_.taken.all().end()}};
  }

  Json search() {
    std::optional<BoundedSearch> bounded(std::in_place, 0, 0);
    Json result{{"status", first_.status},
                {"errors", first_.errors},
                {"duration", std::chrono::duration<double>(record_.duration).count()}};
    for (uint64_t last_run = UINT64_MAX; may_go_on() && runs_ < last_run;) {
      const bool is_bounded = bounded && runs_ % 2 == 0;
      const Plan plan = is_bounded ? Plan{bounded->schedule()} : random_plan();
      const Outcome outcome = run(plan);
      if (first_is_to_blame(outcome, first_)) return report({}, fault_of(first_, outcome, true));
      if (!fault_in(outcome).empty()) return shrunk(taken(plan.schedule.seed), outcome);
      choices_ = (choices_ * 7 + record_.choices + 7) / 8;
      if (!is_bounded || (bounded->advance(record_) && bounded->is_whole())) continue;
      const BoundedSearch done = *std::exchange(bounded, std::nullopt);
      if (!done.is_whole()) continue;
      result["complete_to"] = done.bound();
      result["is_exhaustive"] = !done.has_met_bound();
      if (!done.has_met_bound()) {
        last_run = runs_ + kRunsAfterAll;
      } else if (done.bound() < request_.at("preemptions")) {
        bounded.emplace(done.bound() + 1, 0);
      }
    }
    result["runs"] = runs_;
    return result;
  }

  // The first run has not ended, but the program may just be long. It counts as a hang only if another
  // schedule ends far sooner.
  Json after_endless_first() {
    while (may_go_on()) {
      const Plan plan = random_plan();
      const Outcome outcome = run(plan, seconds_ - elapsed());
      if (outcome.timed_out || record_.is_endless) continue;
      if (!fault_of(outcome).empty()) return report(taken(plan.schedule.seed), fault_of(outcome));
      if (record_.steps * kHangFactor < rules_.most_steps && outcome.seconds * kHangFactor < first_.seconds)
        return report({}, fault_of(first_));
    }
    return {{"is_too_long", true}};
  }

  Json shrunk(const Schedule& failing, const Outcome& outcome) {
    std::string fault = fault_in(outcome);
    const double end = elapsed() + kShrinkSeconds;
    const auto has_time = [&] { return elapsed() < end && !outcome.timed_out; };
    const Trial trial = [&](const Schedule& schedule) {
      return has_time() && !fault_in(run({schedule})).empty() ? std::optional(taken(schedule.seed))
                                                              : std::nullopt;
    };
    return report(shrink(failing, trial, record_, has_time), fault);
  }

  // For a run that is replayed or narrated. It may be the first run over again, so an exit status other
  // than 0 is a fault even if the first run had it too.
  std::string fault_alone(const Outcome& outcome) const {
    if (std::string fault = fault_of(outcome); !fault.empty()) return fault;
    if (outcome.status != 0 && outcome.status == first_.status)
      return "exit status " + std::to_string(outcome.status) + "\n" + outcome.errors;
    return outcome.status == 0 && first_.status != 0 ? "" : fault_in(outcome);
  }

  Json replay_of(const Schedule& schedule) {
    const std::string fault = fault_alone(run({schedule}));
    if (fault.empty()) return {{"unused_turns", record_.unused_turns}};
    return report(taken(schedule.seed), fault);
  }

  // The first run finds the accesses at fault, and the second says where they are.
  Json report(const Schedule& schedule, const std::string& fault) {
    if (rules_.tracks_races) run({schedule});
    const Outcome outcome = run({.schedule = schedule, .narrates = true, .culprits = record_.culprits});
    const std::string again = fault_alone(outcome);
    return {{"fault", again.empty() || (schedule.turns.empty() && schedule.seed == 0) ? fault : again},
            {"repeats", !again.empty()},
            {"schedule", schedule.text()},
            {"preemptions", schedule.preemptions()},
            {"story", tell(record_.events.all(), request_.at("directory"))}};
  }

  const Json request_;
  const Launcher& launch_;
  Rules rules_;
  const double seconds_;
  const Clock::time_point start_ = Clock::now();
  Record& record_ = Record::create();
  Outcome first_;
  uint64_t runs_ = 0;
  uint64_t random_runs_ = 0;
  uint64_t choices_ = 0;  // about how many a run has
};

[[gnu::constructor(101)]] void explore_if_asked() {
  if (std::getenv("BEANS_EXPLORE") == nullptr) return;
  serve_runs([](const Launcher& launch) {
    Json request = Json::parse(std::getenv("BEANS_EXPLORE"));
    unsetenv("BEANS_EXPLORE");
    const Json answer = Session(std::move(request), launch).answer();
    std::puts(answer.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
    std::fflush(stdout);
    _exit(0);
  });
}

}  // namespace
}  // namespace beans::explorer
