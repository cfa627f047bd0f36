// A depth-first search over schedules, and the thread pool that obeys it. Defining ThreadPool here
// keeps the linker from taking the runtime's.
#include "stress/schedules/explorer.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "runtime/base/sync.h"
#include "runtime/heap/hooks.h"
#include "runtime/scheduler/thread_pool.h"
#include "stress/scenario.h"

namespace beans::stress {
namespace {

constexpr size_t kMaxThreads = 3;
constexpr size_t kNobody = kMaxThreads;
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
  unsigned preemptions_left = 0;

  Controller() {
    for (size_t index = 0; index != kMaxThreads; ++index)
      std::thread([this, index] { work(index); }).detach();
  }

  void start(size_t workers, void (*run)(void*)) {
    const std::lock_guard guard(mutex_);
    workers_ = workers;
    run_ = run;
    steps_ = 0;
  }

  void push(void* item) {
    const std::lock_guard guard(mutex_);
    items_.push_back(item);
    if (running_ == kNobody) hand_to(0);
  }

  void wait_until_idle() {
    std::unique_lock guard(mutex_);
    turns_[kNobody].wait(guard, [&] { return running_ == kNobody; });
  }

  void reach(detail::Point point) {
    if (own_index == kNobody) return;
    std::unique_lock guard(mutex_);
    expect(++steps_ != kStepsToLivelock, "no livelock");
    const std::vector<size_t> others = others_that_can_run();
    if (others.empty()) return;
    if (point == detail::Point::Spin) {
      hand_to(others.front());  // in a fixed round, so that the thread it waits for gets its turn
    } else if (const size_t choice = preemptions_left == 0 ? 0 : choices.choose(others.size() + 1);
               choice != 0) {
      --preemptions_left;
      hand_to(others[choice - 1]);
    }
    await_turn(guard);
  }

 private:
  // In turn after the caller. Idle workers are alike, so one stands for all.
  std::vector<size_t> others_that_can_run() const {
    std::vector<size_t> others;
    bool wants_idle = !items_.empty() && is_busy_[own_index];
    for (size_t offset = 1; offset != workers_; ++offset) {
      const size_t index = (own_index + offset) % workers_;
      if (is_busy_[index] || std::exchange(wants_idle, false)) others.push_back(index);
    }
    return others;
  }

  void hand_to(size_t index) {
    running_ = index;
    turns_[index].notify_one();
  }

  void await_turn(std::unique_lock<std::mutex>& guard) {
    turns_[own_index].wait(guard, [&] { return running_ == own_index; });
  }

  [[noreturn]] void work(size_t index) {
    own_index = index;
    std::unique_lock guard(mutex_);
    while (true) {
      await_turn(guard);
      void* item = items_.front();
      items_.pop_front();
      is_busy_[index] = true;
      guard.unlock();
      run_(item);
      guard.lock();
      is_busy_[index] = false;
      std::vector<size_t> next = others_that_can_run();
      if (!items_.empty()) next.push_back(index);
      hand_to(next.empty() ? kNobody : next[choices.choose(next.size())]);
    }
  }

  std::mutex mutex_;
  std::array<std::condition_variable, kMaxThreads + 1> turns_;
  std::array<bool, kMaxThreads> is_busy_{};
  std::deque<void*> items_;
  size_t running_ = kNobody;
  size_t workers_ = 0;
  void (*run_)(void*) = nullptr;
  uint64_t steps_ = 0;
};

Controller& controller() {
  static auto* const instance = new Controller;  // its threads never end
  return *instance;
}

void run_once(void (*main)(), unsigned workers, unsigned preemptions) {
  controller().preemptions_left = preemptions;
  detail::schedule_hook = [](detail::Point point) { controller().reach(point); };
  detail::schedule_is_dictated = true;
  // When a lazy spawn publishes depends on the clock, so protocols say when.
  run_as_main({.workers = workers, .promotion = Promotion::Spawn}, main);
  expect(observed::statistics().leaked == 0, "no leak");
}

}  // namespace

uint64_t explore(void (*main)(), unsigned workers, unsigned preemptions) {
  uint64_t schedules = 0;
  do {
    run_once(main, workers, preemptions);
    ++schedules;
  } while (controller().choices.advance());
  return schedules;
}

void replay(void (*main)(), unsigned workers, unsigned preemptions, const std::string& schedule) {
  controller().choices.prescribe(schedule);
  run_once(main, workers, preemptions);
  controller().choices = {};
}

std::string current_schedule() { return controller().choices.digits(); }

}  // namespace beans::stress

namespace beans::detail {

struct ThreadPool::State {};

ThreadPool::ThreadPool(unsigned workers, void (*run)(void*)) { stress::controller().start(workers, run); }
ThreadPool::~ThreadPool() = default;
void ThreadPool::drain() { stress::controller().wait_until_idle(); }
void ThreadPool::push_own(void* item) { stress::controller().push(item); }
void ThreadPool::push_shared(void* item) { stress::controller().push(item); }
unsigned ThreadPool::available_processors() { return 1; }

}  // namespace beans::detail
