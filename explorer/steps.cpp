// A pause stands before each step whose order against another thread's can be seen. The runtime's own code
// between two steps is not interrupted, and not checked for races: the steps stand for all that it orders.
#include "explorer/steps.h"

#include <execinfo.h>

#include <algorithm>

#include "explorer/priorities.h"
#include "explorer/races.h"
#include "runtime/fibers/fiber.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/strand.h"

extern "C" const char __executable_start[];

namespace beans::explorer {
namespace {

// Beyond these, tasks share one worker, and take turns only where they wait or poll.
constexpr size_t kMostThreadsAtOnce = 128;
constexpr size_t kMostThreads = 2000;
constexpr uint64_t kPollsInStep = 64;

std::optional<Pause> pause_before(Step step) {
  using enum Step;
  switch (step) {
    case Look:
    case CheckCancel:
    case Read:
    case Load:
    case ReadClock: return Pause::Look;
    case End:
    case Cancel:
    case Resolve:
    case Exit:
    case Write:
    case Take:
    case Unlock:
    case Force:
    case Print:
    case Store:
    case Update:
    case Notify: return Pause::Step;
    default: return std::nullopt;
  }
}

void order(Actor& self, Step step, const void* subject) {
  using enum Step;
  const auto is_among = [step](std::initializer_list<Step> steps) {
    return std::ranges::count(steps, step) != 0;
  };
  if (is_among({Start, Get, Look, Read, Write, Taken})) acquire(self, subject);
  if (is_among({Spawn, End, Resolve, Write, Taken, Put, Unlock})) release(self, subject);
}

// A task that `get` runs on the spot is told as a part of the one that gets it.
const void* outermost_task() {
  const detail::Strand* strand = detail::running_strand();
  const detail::RunningTask* running = strand != nullptr ? strand->running : nullptr;
  while (running != nullptr && running->outer != nullptr) running = running->outer;
  return running != nullptr ? running->task : nullptr;
}

Event* narrate(const Actor& self, Step step, const void* subject) {
  const Run& run = current_run();
  if (!run.plan.narrates || step == Step::Taken || step == Step::Enter) return nullptr;
  const bool is_by_thread = !self.is_runtimes && self.number != 0 && outermost_task() == nullptr;
  Event* event = run.record->events.add({.who = is_by_thread ? &self : outermost_task(),
                                         .is_by_thread = is_by_thread,
                                         .step = step,
                                         .subject = subject,
                                         .site = this_worker()->site});
  if (event != nullptr && run.rules.tracks_races) backtrace(event->callers.data(), event->callers.size());
  return event;
}

// The same in every run, wherever the executable lies.
uint64_t place_of(Step step, const void* caller) {
  const void* address = caller != nullptr ? caller : this_worker()->site;
  return (address != nullptr ? static_cast<const char*>(address) - __executable_start : 0) * 64 +
         static_cast<uint64_t>(step);
}

class ProgramDirector : public detail::Director {
 public:
  void step(Step step, const void* subject) override {
    const Caller caller;
    if (!caller) return;
    if (step == Step::Poll) {
      if (++caller->polls % kPollsInStep == 0) pause(*caller, Pause::Compute);
      return;
    }
    if (step == Step::Start || step == Step::Enter) begin_task(*caller);
    take_step(*caller, step, subject);
    if (step == Step::End) --caller->tasks_under_way;
  }

  // Seed 0 publishes every task. Each other seed publishes about one in 1, 2, 4 or 8, chosen at random.
  bool publishes() override {
    const uint64_t seed = current_run().plan.schedule.seed;
    return seed == 0 || scramble(seed + ++offers_) % (1U << scramble(seed) % 4) == 0;
  }

  bool grants_thread() override {
    return next_thread_is_runtimes = live_actors().size() < kMostThreadsAtOnce && ++threads_ < kMostThreads;
  }

 private:
  static void begin_task(Actor& self) {
    ++self.tasks_under_way;
    // Its own flag, so relaxed.
    __atomic_store_n(&detail::this_thread().share_at_poll, true, __ATOMIC_RELAXED);
    const detail::Strand& strand = detail::this_strand();
    if (strand.fiber == nullptr || (strand.running != nullptr && strand.running->outer != nullptr)) return;
    forget_accesses(strand.fiber->stack.bottom(), strand.fiber->stack.usable_bytes());
  }

  uint64_t offers_ = 0;
  size_t threads_ = 0;
};

}  // namespace

void direct_program() {
  detail::director = new ProgramDirector;
  detail::schedule_is_dictated = true;
  detail::schedule_hook = [](detail::Point point) {
    if (point != detail::Point::Spin) return;
    if (const Caller caller; caller) pause(*caller, Pause::Spin);
  };
}

void take_step(Actor& self, Step step, const void* subject, const void* caller) {
  if (!detail::is_directed()) return;
  Event* event = narrate(self, step, subject);
  if (const std::optional<Pause> kind = pause_before(step)) {
    // It stays held up if the run ends before its next turn.
    if (event != nullptr) event->is_held_up = true;
    const size_t events = current_run().record->events.size;
    const bool is_preempted = pause(self, *kind, place_of(step, caller));
    const bool others_ran = current_run().record->events.size != events;
    if (event != nullptr) {
      event->is_held_up = is_preempted;
      if (others_ran && !is_preempted) event->step = Step::Poll;  // it only gave way, which is no news
    }
    if (is_preempted || others_ran) narrate(self, step, subject);
  }
  order(self, step, subject);
}

void narrate_culprit(Actor& self, Step step, const void* subject) {
  auto& events = current_run().record->events;
  // An atomic access has just been told as a step.
  const bool is_told = step == Step::Load || step == Step::Store || step == Step::Update;
  Event* event = is_told && events.size != 0 ? &events.items[events.size - 1] : narrate(self, step, subject);
  if (event != nullptr) event->is_culprit = true;
}

}  // namespace beans::explorer
