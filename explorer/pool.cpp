// Stands in for oneTBB and for the alarm clock. Defining them here keeps the linker from taking the
// runtime's.
#include <algorithm>
#include <deque>
#include <map>
#include <thread>

#include "explorer/races.h"
#include "explorer/steps.h"
#include "runtime/scheduler/thread_pool.h"

namespace beans::explorer {
namespace {

// Its threads serve one runtime after another, and never end.
class Pool {
 public:
  Pool() {
    start_thread([] { return false; }, [this] { ring(); });  // only its deadline wakes it
    clock_ = live_actors().back();
  }

  void open(unsigned workers, void (*run)(void*)) {
    run_ = run;
    open_workers_ = workers;
    for (size_t index = workers_.size(); index < workers; ++index) {
      start_thread([this, index] { return is_next_idle(index); }, [this, index] { work(index); });
      workers_.push_back({live_actors().back()});
    }
  }

  void push(void* item, bool is_promised) {
    const Caller caller;
    items_.push_back({item, is_promised || !current_run().rules.loses_wake_ups ? nullptr : &*caller});
  }

  // Alarms fall on whole milliseconds, so that those which are about equal can come in either order.
  void set_alarm(std::chrono::milliseconds delay, void (*call)(void*), void* context) {
    const Caller caller;
    alarms_.emplace(std::chrono::floor<std::chrono::milliseconds>(read_clock()) + delay,
                    Alarm{call, context});
    if (caller) release(*caller, this);
    if (!clock_is_busy_) clock_->deadline = alarms_.begin()->first;
  }

  void drain() {
    const Caller caller;
    const auto is_idle = [this] {
      return items_.empty() && alarms_.empty() && !clock_is_busy_ &&
             std::ranges::none_of(workers_, &Worker::is_busy);
    };
    if (!is_idle()) wait_until(*caller, is_idle);
  }

 private:
  struct Item {
    void* item;
    const Actor* only_for;  // or null, if any worker may take it
  };

  struct Worker {
    const Actor* actor;
    bool is_busy = false;
  };

  struct Alarm {
    void (*call)(void*);
    void* context;
  };

  // The new thread counts as waiting for work before it has ever run. So the run that starts it has the same
  // choices as later runs, which find it idle.
  template <class HasWork, class Serve>
  void start_thread(HasWork has_work, Serve serve) {
    next_thread_is_runtimes = true;
    std::thread([=, this] {
      if (const Caller caller; caller) {
        caller->is_ready = nullptr;
        caller->deadline = kNever;
      }
      while (true) {
        serve();
        const Caller caller;
        wait_until(*caller, has_work,
                   &*caller == clock_ && !alarms_.empty() ? alarms_.begin()->first : kNever);
      }
    }).detach();
    const Caller caller;
    live_actors().back()->is_ready = has_work;
  }

  void ring() {
    Alarm alarm{};
    {
      const Caller caller;
      alarm = alarms_.extract(alarms_.begin()).mapped();
      acquire(*caller, this);
    }
    clock_is_busy_ = true;
    alarm.call(alarm.context);
    clock_is_busy_ = false;
  }

  std::deque<Item>::const_iterator item_for(size_t index) const {
    return std::ranges::find_if(items_, [&](const Item& one) {
      return one.only_for == nullptr || one.only_for == workers_[index].actor;
    });
  }

  // Idle workers are alike, so the first that has an item stands for all.
  bool is_next_idle(size_t index) const {
    for (size_t other = 0; other != open_workers_; ++other) {
      if (!workers_[other].is_busy && item_for(other) != items_.end()) return other == index;
    }
    return false;
  }

  void work(size_t index) {
    void* item = nullptr;
    {
      const Caller caller;
      const auto found = item_for(index);
      item = found->item;
      items_.erase(found);
    }
    workers_[index].is_busy = true;
    run_(item);
    workers_[index].is_busy = false;
  }

  void (*run_)(void*) = nullptr;
  std::vector<Worker> workers_;
  size_t open_workers_ = 0;
  std::deque<Item> items_;
  Actor* clock_ = nullptr;
  bool clock_is_busy_ = false;
  std::multimap<Time, Alarm> alarms_;
};

Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

}  // namespace
}  // namespace beans::explorer

namespace beans::detail {

struct ThreadPool::State {};

ThreadPool::ThreadPool(unsigned workers, unsigned /*prompt*/, void (*run)(void*)) {
  explorer::pool().open(workers, run);
}
ThreadPool::~ThreadPool() = default;
void ThreadPool::drain() { explorer::pool().drain(); }
void ThreadPool::push_own(unsigned /*number*/, void* item) { explorer::pool().push(item, false); }
void ThreadPool::push_shared(void* item) { explorer::pool().push(item, true); }
void ThreadPool::push_to_reserve(void* item) { explorer::pool().push(item, true); }
unsigned ThreadPool::available_processors() { return 4; }

Time now() { return explorer::read_clock(); }

bool try_set_alarm(std::chrono::milliseconds delay, void (*call)(void*), void* context) {
  explorer::pool().set_alarm(delay, call, context);
  return true;
}

}  // namespace beans::detail
