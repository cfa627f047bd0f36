// The only unit that includes oneTBB. It is never instrumented: ThreadSanitizer does not see the
// half of oneTBB's synchronisation that lies in the shared library, and would report the other.
#include "runtime/scheduler/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <deque>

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

// Its count of unfinished items is written at every push, so each worker has one of its own.
struct alignas(128) Group {
  // Isolated, so that no cancellation in a host's own algorithms reaches these items.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group items{context};
};

}  // namespace

struct ThreadPool::State {
  void (*run)(void* item);
  tbb::task_arena arena;
  std::deque<Group> own;
  Group shared;
};

ThreadPool::ThreadPool(unsigned workers, void (*run)(void*)) : state_(std::make_unique<State>()) {
  [[gnu::used]] static const auto* const threads = new SharedThreads;
  state_->run = run;
  state_->own.resize(workers);
  state_->arena.initialize(static_cast<int>(workers), 0);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::drain() {
  state_->arena.execute([&] {
    for (Group& group : state_->own) group.items.wait();
    state_->shared.items.wait();
  });
}

void ThreadPool::push_own(unsigned number, void* item) {
  state_->own[number].items.run([run = state_->run, item] { run(item); });
}

void ThreadPool::push_shared(void* item) {
  state_->arena.enqueue(state_->shared.items.defer([run = state_->run, item] { run(item); }));
}

unsigned ThreadPool::available_processors() { return tbb::info::default_concurrency(); }

}  // namespace beans::detail
