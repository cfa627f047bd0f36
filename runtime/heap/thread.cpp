// Attaches threads to the runtime at their first use of it, and recycles what they leave behind.
#include "runtime/heap/thread.h"

#include <pthread.h>

#include "runtime/heap/large_objects.h"

namespace beans {

// No free cells, no room for any, and no stack to run tasks on.
constinit Worker detail::unattached_worker{.inline_limit = UINTPTR_MAX};

__thread Worker* beans_this_worker = &detail::unattached_worker;

[[gnu::noinline]] Worker* this_worker_out_of_line() noexcept {
  asm volatile("" ::: "memory");  // or the compiler may find the function pure and merge its calls
  return beans_this_worker;
}

namespace detail {
namespace {

std::atomic<Thread*> first_thread = nullptr;

void detach_thread(void* state) {
  auto* thread = static_cast<Thread*>(state);
  thread->blocks.retire(thread->free_cells);
  flush_malloc_notes();
  beans_this_worker = &unattached_worker;
  thread->in_use.store(false, std::memory_order_release);  // pairs with the exchange in find_unused
}

Thread* find_unused() {
  for (Thread* thread = all_threads(); thread != nullptr; thread = thread->next) {
    // Relaxed: only spares the exchange. Acquire: pairs with the release in detach_thread.
    if (!thread->in_use.load(std::memory_order_relaxed) &&
        !thread->in_use.exchange(true, std::memory_order_acquire)) {
      return thread;
    }
  }
  return nullptr;
}

Thread* create_thread_state() {
  auto* thread = new Thread{};

  thread->private_tasks = {&thread->private_tasks, &thread->private_tasks};

  thread->next = all_threads();
  // Sequentially consistent, as is the load in all_threads: a request for work either finds this
  // thread in the list, or was made before this thread first looks for one.
  while (!first_thread.compare_exchange_weak(thread->next, thread)) {
  }
  return thread;
}

}  // namespace

Thread* all_threads() { return first_thread.load(); }

uint64_t new_fiber_id() {
  static std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;  // only has to be distinct
}

Thread& attach_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, detach_thread) != 0) out_of_memory();
    return created;
  }();
  Thread* thread = find_unused();
  if (thread == nullptr) thread = create_thread_state();
  thread->fiber = nullptr;
  thread->fiber_id = new_fiber_id();
  thread->inline_limit = UINTPTR_MAX;
  // The first spawn finds out whether anyone wants work, so this needs no order.
  __atomic_store_n(&thread->share_at_spawn, true, __ATOMIC_RELAXED);
  pthread_setspecific(key, thread);
  beans_this_worker = thread;
  return *thread;
}

}  // namespace detail
}  // namespace beans
