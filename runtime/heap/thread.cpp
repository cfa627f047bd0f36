// Attaches threads to the runtime at their first use of it, and recycles what they leave behind.
#include "runtime/heap/thread.h"

#include <pthread.h>

#include <mutex>
#include <utility>

#include "runtime/base/threads.h"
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

constexpr uint64_t kNumbersPerRun = uint64_t{1} << 20U;

std::mutex unused_lock;
Thread* first_unused = nullptr;

void detach_thread(void* state) {
  auto* thread = static_cast<Thread*>(state);
  thread->blocks.retire(thread->free_cells);
  flush_malloc_notes();
  beans_this_worker = &unattached_worker;
  const std::lock_guard guard(unused_lock);
  thread->next_unused = std::exchange(first_unused, thread);
}

Thread* find_thread_state() {
  {
    const std::lock_guard guard(unused_lock);
    if (first_unused != nullptr) return std::exchange(first_unused, first_unused->next_unused);
  }
  auto* thread = new Thread{};
  thread->private_tasks = {&thread->private_tasks, &thread->private_tasks};
  return thread;
}

}  // namespace

uint64_t Thread::new_number() {
  static std::atomic<uint64_t> runs = 0;  // only has to give distinct numbers, so relaxed
  if (last_number % kNumbersPerRun == 0)
    last_number = runs.fetch_add(1, std::memory_order_relaxed) * kNumbersPerRun;
  return ++last_number;
}

Thread& attach_thread() {
  static const pthread_key_t key = create_thread_key(detach_thread);
  Thread* thread = find_thread_state();
  thread->owner = thread->new_number();
  thread->inline_limit = UINTPTR_MAX;
  // The first spawn finds out whether anyone wants work, so this needs no order.
  __atomic_store_n(&thread->share_at_spawn, true, __ATOMIC_RELAXED);
  pthread_setspecific(key, thread);
  beans_this_worker = thread;
  return *thread;
}

}  // namespace detail
}  // namespace beans
