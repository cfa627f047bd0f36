// Only the thread that has the baton touches anything here, and the semaphores order the hand-overs.
#include "explorer/controller.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "explorer/priorities.h"
#include "explorer/races.h"
#include "runtime/tasks/deadlock.h"

namespace beans::explorer {
namespace {

// Without some fairness, a loop that waits for another thread would never end. A thread gives way after so
// many looks in a row, and gets a turn when it has been passed over for so many steps.
constexpr unsigned kMostLooks = 200;
constexpr uint64_t kPatience = 20000;
constexpr std::chrono::microseconds kSpinTime{10};

thread_local Actor* own_actor = nullptr;
thread_local bool is_inside = false;

class Controller {
 public:
  Run run;
  std::deque<Actor> actors;
  std::vector<Actor*> live;
  Time time = std::chrono::seconds(1000);
  Time start{};

  void begin(Run next) {
    run = std::move(next);
    start = time = std::chrono::ceil<std::chrono::milliseconds>(time);
    stall_left_ = run.rules.most_stall;
    prescribed_.clear();
    for (const Turn& turn : run.plan.schedule.turns) prescribed_[{turn.from, turn.pause}] = turn.to;
    run.record->clear();
    run.record->unused_turns = prescribed_.size();
    priorities_.reset();
    if (run.plan.random_over) priorities_.emplace(run.plan.random_seed, *run.plan.random_over);
    for (Actor* actor : live) admit(*actor);
  }

  void admit(Actor& actor) {
    actor.pauses = actor.looks = 0;
    actor.waits_since = run.record->steps;
    if (priorities_) actor.priority = priorities_->first();
  }

  struct Choice {
    Actor* next;
    bool preempts;
  };

  Choice choose(Actor& self, Pause kind, uint64_t place) {
    count_step(kind);
    const uint32_t pause = self.pauses++;
    const bool waits = kind >= Pause::Wait;
    self.waits_since = run.record->steps;
    self.looks = kind == Pause::Look || kind == Pause::Compute ? self.looks + 1 : 0;
    const bool yields = kind == Pause::Spin || self.looks == kMostLooks;
    if (yields) self.looks = 0;
    while (!find_options(self)) pass_time();

    Actor* starved = *std::ranges::min_element(options_, {}, &Actor::waits_since);
    if (run.record->steps - starved->waits_since > kPatience) {
      if (priorities_) starved->priority = priorities_->highest();
      return {starved, false};
    }
    if (yields) {
      if (priorities_) self.priority = priorities_->lowest();
      if (options_.size() > 1) options_.pop_back();
    }
    Actor* usual = waits || yields ? options_.front() : &self;
    if (kind == Pause::Compute && !yields) return {usual, false};
    const size_t awake = options_.size();
    add_early_wakers();
    if (options_.size() == 1) return {usual, false};

    const bool is_late = kind == Pause::WaitForTime || time - start >= std::chrono::milliseconds(1);
    const bool is_free = yields || (waits && !(run.rules.late_choices_preempt && is_late));
    const auto turn_to = [&](size_t option) {
      return Turn{self.number, pause, options_[option]->number, !is_free || option >= awake};
    };
    const std::optional<size_t> chosen = priorities_ ? by_priority(self, place) : as_prescribed(self, pause);
    ++run.record->choices;
    if (chosen && options_[*chosen] != usual && run.record->taken.add(turn_to(*chosen)) != nullptr) {
      if (*chosen >= awake) stall_until(options_[*chosen]->deadline);
      return {options_[*chosen], turn_to(*chosen).preempts};
    }
    // A thread that gives way does so in a fixed round, or a search would never get past a loop that spins.
    for (size_t option = 0; option != options_.size() && !yields && run.record->unused_turns == 0; ++option) {
      if (options_[option] != usual) run.record->untried.add(turn_to(option));
    }
    return {usual, false};
  }

 private:
  bool can_run(const Actor& actor) const {
    return !actor.has_ended && (!actor.is_ready || actor.deadline <= time || actor.is_ready());
  }

  // In a round that ends with `self`. Says whether there is any.
  bool find_options(const Actor& self) {
    options_.clear();
    const size_t own = std::ranges::find(live, &self) - live.begin();
    for (size_t offset = 1; offset <= live.size(); ++offset) {
      Actor* actor = live[(own + offset) % live.size()];
      if (can_run(*actor)) {
        options_.push_back(actor);
      } else if (!actor->is_sleeper) {
        actor->waits_since = run.record->steps;
      }
    }
    return !options_.empty();
  }

  // A sleep is no promise that the others have got anywhere, so a short one may end before their next steps.
  void add_early_wakers() {
    for (Actor* actor : live) {
      if (actor->is_sleeper && !can_run(*actor) && actor->deadline - time <= stall_left_)
        options_.push_back(actor);
    }
  }

  void stall_until(Time deadline) {
    stall_left_ -= deadline - time;
    time = deadline;
  }

  void pass_time() {
    const Time next = (*std::ranges::min_element(live, {}, &Actor::deadline))->deadline;
    if (next == kNever) fatal(("deadlock: every thread is waiting" + detail::describe_waiters()).c_str());
    time = next;
  }

  void count_step(Pause kind) {
    time += kind == Pause::Spin && run.rules.step_time != Time() ? kSpinTime : run.rules.step_time;
    run.record->duration = time - start;
    const uint64_t steps = ++run.record->steps;
    // A loop may be waiting for the end of one long sleep.
    const auto has_slept_through = [&](const Actor* actor) {
      return actor->is_sleeper && steps - actor->waits_since > run.rules.most_steps / 2;
    };
    if (steps % run.rules.most_steps != 0 || std::ranges::any_of(live, has_slept_through)) return;
    run.record->is_endless = true;
    fatal(("a hang: still running after " + std::to_string(steps) + " steps").c_str());
  }

  std::optional<size_t> by_priority(Actor& self, uint64_t place) {
    self.priority = priorities_->next(self.priority, run.record->choices, place);
    return std::ranges::max_element(options_, {}, &Actor::priority) - options_.begin();
  }

  std::optional<size_t> as_prescribed(const Actor& self, uint32_t pause) {
    const auto turn = prescribed_.find({self.number, pause});
    if (turn == prescribed_.end()) return std::nullopt;
    const auto option = std::ranges::find(options_, turn->second, &Actor::number);
    if (option == options_.end()) return std::nullopt;
    --run.record->unused_turns;
    return option - options_.begin();
  }

  std::map<std::pair<uint32_t, uint32_t>, uint32_t> prescribed_;
  std::optional<Priorities> priorities_;
  std::vector<Actor*> options_;
  Time stall_left_{};
};

Controller& controller() {
  static auto* const instance = new Controller;  // threads may outlive statics
  return *instance;
}

void await_baton(Actor& self) {
  while (BEANS_REAL(sem_wait)(&self.baton) != 0) {  // a signal has interrupted it
  }
}

}  // namespace

void begin_run(Run run) {
  is_inside = true;
  is_tracking_races = run.rules.tracks_races;
  controller().begin(std::move(run));
  if (own_actor == nullptr) own_actor = &add_actor(false);
  forget_all_accesses();
  is_inside = false;
}

const Run& current_run() { return controller().run; }

Caller::Caller() : actor_(is_inside ? nullptr : own_actor) {
  if (actor_ != nullptr) is_inside = true;
}

Caller::~Caller() {
  if (actor_ != nullptr) is_inside = false;
}

Actor& add_actor(bool is_runtimes) {
  Actor& actor = controller().actors.emplace_back();
  actor.number = controller().actors.size() - 1;
  actor.is_runtimes = is_runtimes;
  sem_init(&actor.baton, 0, 0);
  controller().live.push_back(&actor);
  controller().admit(actor);
  start_clock(actor, own_actor);
  return actor;
}

void enter(Actor& self) {
  await_baton(self);
  own_actor = &self;
}

void leave(Actor& self) {
  own_actor = nullptr;
  self.has_ended = true;
  Actor& next = *controller().choose(self, Pause::Wait, 0).next;
  std::erase(controller().live, &self);
  BEANS_REAL(sem_post)(&next.baton);
}

const std::vector<Actor*>& live_actors() { return controller().live; }

bool pause(Actor& self, Pause kind, uint64_t place) {
  const int error = errno;
  const auto [next, preempts] = controller().choose(self, kind, place);
  if (next != &self) {
    BEANS_REAL(sem_post)(&next->baton);
    await_baton(self);
  }
  errno = error;
  return preempts;
}

void wait_until(Actor& self, std::function<bool()> condition, Time deadline, Pause kind) {
  self.is_ready = std::move(condition);
  self.deadline = deadline;
  self.is_sleeper = deadline != kNever && self.runs_program() && detail::is_directed();
  pause(self, kind);
  self.is_ready = nullptr;
  self.deadline = kNever;
  self.is_sleeper = false;
}

bool wait_for_wake(Actor& self, const void* key, Time deadline) {
  self.awaited = key;
  wait_until(
      self, [&self] { return self.awaited == nullptr; }, deadline);
  return std::exchange(self.awaited, nullptr) == nullptr;
}

size_t wake(const void* key, size_t most) {
  size_t woken = 0;
  for (Actor* actor : controller().live) {
    if (actor->awaited != key || woken == most) continue;
    actor->awaited = nullptr;
    ++woken;
  }
  return woken;
}

Time read_clock() { return controller().time += Time(2); }

Time time_since_start() { return controller().time - controller().start; }

}  // namespace beans::explorer
