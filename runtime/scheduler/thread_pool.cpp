// The only unit that includes oneTBB. It is never instrumented: ThreadSanitizer does not see the
// half of oneTBB's synchronisation that lies in the shared library, and would report the other.
#include "runtime/scheduler/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <boost/lockfree/queue.hpp>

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

}  // namespace

struct ThreadPool::State {
  void (*run)(void* item);
  tbb::task_arena arena;
  // Isolated, so that no cancellation in a host's own algorithms reaches these items.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group group{context};
  // oneTBB's shared queue has several lanes, and keeps order only roughly. So it carries turns, and
  // each turn takes the oldest of these. No turn is queued before its item, so each finds one.
  boost::lockfree::queue<void*> in_turn{0};
};

ThreadPool::ThreadPool(unsigned workers, void (*run)(void*)) : state_(std::make_unique<State>()) {
  [[gnu::used]] static const auto* const threads = new SharedThreads;
  state_->run = run;
  state_->arena.initialize(static_cast<int>(workers), 0);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::drain() {
  state_->arena.execute([&] { state_->group.wait(); });
}

void ThreadPool::push_own(void* item) {
  state_->group.run([run = state_->run, item] { run(item); });
}

void ThreadPool::push_shared(void* item) {
  state_->in_turn.push(item);
  state_->arena.enqueue(
      state_->group.defer([state = state_.get()] { state->in_turn.consume_one(state->run); }));
}

unsigned ThreadPool::available_processors() { return tbb::info::default_concurrency(); }

}  // namespace beans::detail
