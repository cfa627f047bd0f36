// The only unit that includes oneTBB. It is never instrumented: ThreadSanitizer does not see the
// half of oneTBB's synchronisation that lies in the shared library, and would report the other.
#include "runtime/tasks/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <optional>

namespace beans::detail {

struct ThreadPool::State {
  void (*run)(void* item);
  std::optional<tbb::global_control> thread_limit;
  tbb::task_arena arena;
  // Isolated, so that no cancellation in a host's own algorithms reaches these items.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group group{context};
};

ThreadPool::ThreadPool(unsigned workers, void (*run)(void*)) : state_(std::make_unique<State>()) {
  state_->run = run;
  // oneTBB counts the thread that starts it as a worker. That one only waits here.
  constexpr auto kLimit = tbb::global_control::max_allowed_parallelism;
  if (tbb::global_control::active_value(kLimit) <= workers) state_->thread_limit.emplace(kLimit, workers + 1);
  state_->arena.initialize(static_cast<int>(workers), 0);
}

ThreadPool::~ThreadPool() {
  state_->arena.execute([&] { state_->group.wait(); });
}

void ThreadPool::push_own(void* item) {
  state_->group.run([run = state_->run, item] { run(item); });
}

void ThreadPool::push_shared(void* item) {
  state_->arena.enqueue(state_->group.defer([run = state_->run, item] { run(item); }));
}

unsigned ThreadPool::available_processors() { return tbb::info::default_concurrency(); }

}  // namespace beans::detail
