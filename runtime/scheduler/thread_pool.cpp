// The only unit that includes oneTBB. It is never instrumented: ThreadSanitizer does not see the
// half of oneTBB's synchronisation that lies in the shared library, and would report the other.
#include "runtime/scheduler/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <deque>
#include <utility>

namespace beans::detail {

namespace {

// Never destroyed: the threads serve the next pool, and oneTBB does not wind them up during exit.
struct SharedThreads {
  tbb::task_scheduler_handle keep_alive{tbb::attach{}};
  // The arena bounds the workers. oneTBB's own limit is lifted, because a host's algorithms may hold
  // its usual threads while they wait for tasks. Threads are only started when an arena needs them.
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                            256 + 4 * size_t{ThreadPool::available_processors()}};
};

thread_local bool is_of_reserve = false;

// Its count of unfinished items is written at every push, so each worker has one of its own.
struct alignas(128) Group {
  // Isolated, so that no cancellation in a host's own algorithms reaches these items.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group items{context};
};

}  // namespace

struct ThreadPool::State {
  void (*run)(void* item);
  tbb::task_arena prompt;
  tbb::task_arena reserve;
  std::deque<Group> own;
  Group shared;

  auto call_for(void* item, bool is_for_reserve) const {
    return [run = run, item, is_for_reserve] {
      const bool outer = std::exchange(is_of_reserve, is_for_reserve);
      run(item);
      is_of_reserve = outer;
    };
  }

  void enqueue(void* item, bool is_for_reserve) {
    (is_for_reserve ? reserve : prompt).enqueue(shared.items.defer(call_for(item, is_for_reserve)));
  }
};

ThreadPool::ThreadPool(unsigned workers, unsigned prompt, void (*run)(void*))
    : state_(std::make_unique<State>()) {
  [[gnu::used]] static const auto* const threads = new SharedThreads;
  state_->run = run;
  state_->own.resize(workers);
  state_->prompt.initialize(static_cast<int>(prompt), 0);
  if (workers > prompt) state_->reserve.initialize(static_cast<int>(workers - prompt), 0);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::drain() {
  state_->prompt.execute([&] {
    for (Group& group : state_->own) group.items.wait();
    state_->shared.items.wait();
  });
}

void ThreadPool::push_own(unsigned number, void* item) {
  state_->own[number].items.run(state_->call_for(item, is_of_reserve));
}

void ThreadPool::push_shared(void* item) { state_->enqueue(item, is_of_reserve); }

void ThreadPool::push_to_reserve(void* item) { state_->enqueue(item, true); }

unsigned ThreadPool::available_processors() { return tbb::info::default_concurrency(); }

}  // namespace beans::detail
