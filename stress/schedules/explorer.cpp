// A depth-first search over schedules, and the thread pool and clock that obey it. Defining them here
// keeps the linker from taking the runtime's.
#include "stress/schedules/explorer.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/base/alarm_clock.h"
#include "runtime/base/sync.h"
#include "runtime/heap/observed.h"
#include "runtime/scheduler/thread_pool.h"
#include "stress/scenario.h"

namespace beans::stress {
namespace {

constexpr size_t kMaxWorkers = 3;
constexpr size_t kClock = kMaxWorkers;  // the thread that makes the calls of alarms
constexpr size_t kMaxThreads = kClock + 1;
constexpr size_t kNobody = kMaxThreads;
constexpr uint64_t kMillisecondsToStall = 10000;
constexpr uint64_t kStepsToLivelock = 100000;

thread_local size_t own_index = kNobody;

// The choices of a run. The next run repeats them up to the last that has an untried option.
class Choices {
 public:
  size_t choose(size_t options) {
    if (options == 1) return 0;
    if (position_ == made_.size()) made_.push_back({0, options});
    Choice& choice = made_[position_++];
    expect(choice.taken < options && (choice.options == 0 || choice.options == options),
           "a schedule to repeat exactly");
    return choice.taken;
  }

  bool advance() {
    position_ = 0;
    while (!made_.empty() && made_.back().taken + 1 >= made_.back().options) made_.pop_back();
    if (!made_.empty()) ++made_.back().taken;
    return !made_.empty();
  }

  void prescribe(const std::string& digits) {
    for (const char digit : digits) made_.push_back({static_cast<size_t>(digit - '0'), 0});
  }

  std::string digits() const {
    std::string text;
    for (size_t i = 0; i != position_; ++i) text += static_cast<char>('0' + made_[i].taken);
    return text;
  }

 private:
  struct Choice {
    size_t taken;
    size_t options;  // 0 if the choice was prescribed
  };

  std::vector<Choice> made_;
  size_t position_ = 0;
};

class Controller {
 public:
  Choices choices;

  Controller() {
    for (size_t index = 0; index != kMaxThreads; ++index)
      std::thread([this, index] { work(index); }).detach();
  }

  void prepare(const Protocol& protocol, unsigned preemptions) {
    const std::lock_guard guard(mutex_);
    workers_ = protocol.workers;
    loses_wake_ups_ = protocol.loses_wake_ups;
    preemptions_left_ = preemptions;
    steps_ = 0;
    start_ = millisecond_;
  }

  void serve(void (*run)(void*)) { run_ = run; }

  void push(void* item, bool is_promised) {
    const std::lock_guard guard(mutex_);
    items_.push_back({item, is_promised || !loses_wake_ups_ ? kNobody : own_index});
    if (running_ == kNobody) hand_to(0);
  }

  void wait_until_idle() {
    std::unique_lock guard(mutex_);
    turns_[kNobody].wait(guard, [&] { return running_ == kNobody; });
  }

  // No two readings are equal, as on a real clock.
  detail::Time now() { return std::chrono::milliseconds(millisecond_) + detail::Time(readings_ += 2); }
  uint64_t milliseconds_passed() const { return millisecond_ - start_; }

  void set_alarm(uint64_t delay, std::function<void()> call) {
    alarms_.emplace(millisecond_ + delay, std::move(call));
  }

  void compute() {
    std::unique_lock guard(mutex_);
    busy_until_[own_index] = millisecond_ + 1;
    hand_over(true);
    await_turn(guard);
  }

  void reach(detail::Point point) {
    if (own_index == kNobody) return;
    std::unique_lock guard(mutex_);
    expect(++steps_ != kStepsToLivelock, "no livelock");
    const std::vector<size_t> others = those_that_can_run(kMaxThreads - 1);
    if (others.empty()) return;
    // A spin hands over in a fixed round, so that the thread it waits for gets its turn.
    const size_t choice = point == detail::Point::Spin ? 1 : choose_preemption(others.size() + 1);
    if (choice == 0) return;
    hand_to(others[choice - 1]);
    await_turn(guard);
  }

 private:
  struct Item {
    void* item;
    size_t only_for;  // or nobody, if any worker may take it
  };

  std::deque<Item>::const_iterator item_for(size_t index) const {
    return std::find_if(items_.begin(), items_.end(),
                        [&](const Item& one) { return one.only_for == kNobody || one.only_for == index; });
  }

  // Of the next `count` threads after the caller. Idle workers are alike, so one stands for all.
  std::vector<size_t> those_that_can_run(size_t count) const {
    std::vector<size_t> threads;
    bool wants_idle = true;
    for (size_t offset = 1; offset <= count; ++offset) {
      const size_t index = (own_index + offset) % kMaxThreads;
      bool can_run = false;
      if (is_busy_[index]) {
        can_run = busy_until_[index] <= millisecond_;
      } else if (index == kClock) {
        can_run = !alarms_.empty() && alarms_.begin()->first <= millisecond_;
      } else {
        can_run = index < workers_ && item_for(index) != items_.end() && std::exchange(wants_idle, false);
      }
      if (can_run) threads.push_back(index);
    }
    return threads;
  }

  // Any but the first option counts as a preemption.
  size_t choose_preemption(size_t options) {
    const size_t choice = preemptions_left_ == 0 ? 0 : choices.choose(options);
    if (choice != 0) --preemptions_left_;
    return choice;
  }

  // The caller cannot go on. A free choice at every millisecond would make the search endless.
  void hand_over(bool is_for_time) {
    std::vector<size_t> next;
    while ((next = those_that_can_run(kMaxThreads)).empty()) {
      if (alarms_.empty() && std::count(is_busy_.begin(), is_busy_.end(), true) == 0) return hand_to(kNobody);
      ++millisecond_;
      readings_ = 0;
      expect(milliseconds_passed() != kMillisecondsToStall, "an end");
    }
    const bool is_free = !is_for_time && milliseconds_passed() == 0;
    hand_to(next[is_free ? choices.choose(next.size()) : choose_preemption(next.size())]);
  }

  void hand_to(size_t index) {
    running_ = index;
    turns_[index].notify_one();
  }

  void await_turn(std::unique_lock<std::mutex>& guard) {
    turns_[own_index].wait(guard, [&] { return running_ == own_index; });
  }

  std::function<void()> take_call(size_t index) {
    if (index == kClock) return std::move(alarms_.extract(alarms_.begin()).mapped());
    const auto found = item_for(index);
    void* item = found->item;
    items_.erase(found);
    return [this, item] { run_(item); };
  }

  [[noreturn]] void work(size_t index) {
    own_index = index;
    std::unique_lock guard(mutex_);
    while (true) {
      await_turn(guard);
      const std::function<void()> call = take_call(index);
      is_busy_[index] = true;
      guard.unlock();
      call();
      guard.lock();
      is_busy_[index] = false;
      hand_over(false);
    }
  }

  std::mutex mutex_;
  std::array<std::condition_variable, kMaxThreads + 1> turns_;
  std::array<bool, kMaxThreads> is_busy_{};
  std::array<uint64_t, kMaxThreads> busy_until_{};
  std::deque<Item> items_;
  std::multimap<uint64_t, std::function<void()>> alarms_;
  size_t running_ = kNobody;
  size_t workers_ = 0;
  bool loses_wake_ups_ = false;
  void (*run_)(void*) = nullptr;
  unsigned preemptions_left_ = 0;
  uint64_t steps_ = 0;
  uint64_t millisecond_ = 1;
  uint64_t start_ = 0;
  uint64_t readings_ = 0;
};

Controller& controller() {
  static auto* const instance = new Controller;  // its threads never end
  return *instance;
}

void run_once(const Protocol& protocol, unsigned preemptions) {
  controller().prepare(protocol, preemptions);
  detail::schedule_hook = [](detail::Point point) { controller().reach(point); };
  detail::schedule_is_dictated = true;
  run_as_main({.workers = protocol.workers, .promotion = protocol.promotion}, protocol.main);
  expect(observed::statistics().leaked == 0, "no leak");
}

}  // namespace

uint64_t explore(const Protocol& protocol, unsigned preemptions) {
  uint64_t schedules = 0;
  do {
    run_once(protocol, preemptions);
    ++schedules;
  } while (controller().choices.advance());
  return schedules;
}

void replay(const Protocol& protocol, unsigned preemptions, const std::string& schedule) {
  controller().choices.prescribe(schedule);
  run_once(protocol, preemptions);
  controller().choices = {};
}

void compute_for_a_millisecond() {
  controller().compute();
  poll();
}

uint64_t milliseconds_passed() { return controller().milliseconds_passed(); }

std::string current_schedule() { return controller().choices.digits(); }

}  // namespace beans::stress

namespace beans::detail {

struct ThreadPool::State {};

ThreadPool::ThreadPool(unsigned /*workers*/, unsigned /*prompt*/, void (*run)(void*)) {
  stress::controller().serve(run);
}
ThreadPool::~ThreadPool() = default;
void ThreadPool::drain() { stress::controller().wait_until_idle(); }
void ThreadPool::push_own(unsigned /*number*/, void* item) { stress::controller().push(item, false); }
void ThreadPool::push_shared(void* item) { stress::controller().push(item, true); }
void ThreadPool::push_to_reserve(void* item) { stress::controller().push(item, true); }
unsigned ThreadPool::available_processors() { return stress::kMaxWorkers; }

Time now() { return stress::controller().now(); }

bool try_set_alarm(std::chrono::milliseconds delay, void (*call)(void*), void* context) {
  stress::controller().set_alarm(delay.count(), [=] { call(context); });
  return true;
}

}  // namespace beans::detail
