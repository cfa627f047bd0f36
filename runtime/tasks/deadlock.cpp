// Finds out from the table of waiting strands who waits for whom.
#include "runtime/tasks/deadlock.h"

#include <beans/abi/ref.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/heap/reports.h"
#include "runtime/tasks/task.h"
#include "runtime/tasks/waiting.h"

namespace beans::detail {
namespace {

constexpr size_t kMostLines = 100;

const Site* spawn_site(const Strand& strand) {
  return strand.running != nullptr ? static_cast<Task*>(strand.running->task)->site : nullptr;
}

// A C++ program has no sites.
std::string placed(const char* words, const Site* site) {
  return site != nullptr ? words + describe(site) : "";
}

// A to Z, AA and so on. Numbers would be mistaken for those that `beans stress` gives to tasks.
std::string label(size_t waiter) {
  return (waiter < 26 ? "" : label(waiter / 26 - 1)) + static_cast<char>('A' + waiter % 26);
}

class Report {
 public:
  Report() {
    std::unordered_set<const Strand*> seen;  // `waitAny` enrols once for each task
    for (const Waiter& waiter : all_waiters()) {
      if (seen.insert(waiter.strand).second) waiters_.push_back(waiter);
    }
    std::ranges::sort(waiters_, {}, [](const Waiter& waiter) {
      const Site* site = spawn_site(*waiter.strand);
      return std::tuple(waiter.strand->running != nullptr, site != nullptr ? site->line : 0,
                        waiter.strand->number);
    });
    for (size_t i = 0; i != waiters_.size(); ++i) {
      const Strand& strand = *waiters_[i].strand;
      by_lock_state_[FiberLock::held_by(strand.number)] = i;
      for (const RunningTask* running = strand.running; running != nullptr; running = running->outer)
        by_task_[running->task] = i;
    }
    for (const Waiter& waiter : waiters_) causes_.push_back(cause_of(waiter));
  }

  std::string text() const {
    const std::vector<size_t> cycle = find_cycle();
    std::string text;
    for (size_t i = 0; i != std::min(waiters_.size(), kMostLines); ++i) text += line_of(i);
    if (waiters_.size() > kMostLines)
      text += "\n  and " + std::to_string(waiters_.size() - kMostLines) + " more";
    if (cycle.empty()) return text;
    std::string chain;
    for (const size_t member : cycle) {
      if (member >= kMostLines) text += line_of(member);
      chain += label(member) + " -> ";
    }
    return text + "\n  the cycle: " + chain + label(cycle.front());
  }

 private:
  struct Cause {
    std::string what;
    std::optional<size_t> waiter;  // who would have to go on first
  };

  Cause cause_of(const Waiter& waiter) const {
    if (waiter.awaited == Awaited::Task) return cause_of(static_cast<const Task*>(waiter.key));
    if (waiter.awaited != Awaited::Lock) return {"a thunk or a constant that is being computed"};
    const auto holder = by_lock_state_.find(static_cast<const FiberLock*>(waiter.key)->holder());
    if (holder == by_lock_state_.end()) return {"a lock whose holder has ended without releasing it"};
    return {"a lock that " + label(holder->second) + " holds", holder->second};
  }

  // A continuation is no strand yet, so the cause lies with its source.
  Cause cause_of(const Task* task) const {
    std::unordered_set<const Task*> seen;
    const Task* first = task;
    while (task->status.state == TaskState::Waiting && !is_small(task->source) && seen.insert(task).second)
      task = static_cast<Task*>(task->source);
    const std::string way =
        task != first ? "a continuation" + placed(" attached at ", first->site) + " of " : "";
    if (const auto runner = by_task_.find(task); runner != by_task_.end())
      return {way + "task " + label(runner->second), runner->second};
    if (task->status.step != TaskStep::Promise) return {"a task that depends on itself"};
    return {way + "a promise" + placed(" made at ", task->site) +
            ", which nobody resolves (channels and condition variables wait on promises too)"};
  }

  std::string line_of(size_t index) const {
    const Waiter& waiter = waiters_[index];
    const std::string who = waiter.strand->running != nullptr
                                ? "the task" + placed(" spawned at ", spawn_site(*waiter.strand))
                            : waiter.strand->home == Strand::Home::Host ? "a thread of the host"
                                                                        : "main";
    return "\n  " + label(index) + ", " + who + ", waits" + placed(" at ", waiter.site) + " for " +
           causes_[index].what;
  }

  std::vector<size_t> find_cycle() const {
    std::vector<std::optional<size_t>> reached_from(waiters_.size());
    for (size_t start = 0; start != waiters_.size(); ++start) {
      std::vector<size_t> path;
      std::optional<size_t> next = start;
      for (; next && !reached_from[*next]; next = causes_[*next].waiter) {
        reached_from[*next] = start;
        path.push_back(*next);
      }
      if (next && reached_from[*next] == start) return {std::ranges::find(path, *next), path.end()};
    }
    return {};
  }

  std::vector<Waiter> waiters_;
  std::vector<Cause> causes_;
  std::unordered_map<const Object*, size_t> by_task_;
  std::unordered_map<uint32_t, size_t> by_lock_state_;
};

}  // namespace

std::string describe_waiters() { return Report().text(); }

}  // namespace beans::detail
