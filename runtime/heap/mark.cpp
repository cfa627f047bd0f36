// Promotion: making what a value reaches MT, or persistent. Both walks stop at what has been
// promoted before, so they visit an object once and end on cycles.
#include <beans/abi/count.h>

#include "runtime/heap/layout.h"
#include "runtime/heap/observer_hooks.h"
#include "runtime/heap/task_hooks.h"
#include "runtime/heap/thread.h"

namespace beans {
namespace {

using detail::peek_count;

// Calls `promote` on `root` and on the children of every object for which it says yes, without
// recursion. Tasks that must be launched are left in the thread's marked_tasks.
template <class Promote>
BEANS_INLINE void walk(detail::Thread& thread, Word root, Promote promote) {
  constexpr size_t kKeptCapacity = size_t{1} << 16U;
  std::vector<Word>& stack = thread.mark_stack;
  // Children are only pushed, and read when their turn comes. The last pushed skips the stack.
  Word next = root;
  const auto push = [&](Word child) {
    if (next != nullptr) stack.push_back(next);
    next = child;
  };
  while (true) {
    Word object = next;
    next = nullptr;
    if (promote(object)) {
      if (BEANS_LIKELY(object->tag != kTaskTag)) {
        detail::for_each_child(object, push);
      } else {
        bool launch = false;
        const detail::TaskContents contents = detail::share_task(static_cast<Task*>(object), launch);
        if (launch) thread.marked_tasks.push_back(static_cast<Task*>(object));
        if (!is_small(contents.source)) push(contents.source);
        if (!is_small(contents.value)) push(contents.value);
      }
    }
    if (next != nullptr) continue;
    if (stack.empty()) break;
    next = stack.back();
    stack.pop_back();
  }
  if (stack.capacity() > kKeptCapacity) stack.shrink_to_fit();
}

void note_persisted(Word object) {
  if constexpr (kObserved) observed::note_persisted(object);
}

// Makes the count of an MT object stick. Says whether it did not before.
bool pin(Word object) {
  // Relaxed: others may be counting, so it must be atomic, but it publishes nothing.
  if (__atomic_load_n(&object->count, __ATOMIC_RELAXED) <= kStuckLimit) return false;
  if (__atomic_exchange_n(&object->count, kStuckCount, __ATOMIC_RELAXED) <= kStuckLimit) return false;
  note_persisted(object);
  return true;
}

}  // namespace

void mark_mt(Word value) noexcept {
  if (is_small(value) || peek_count(value) <= 0) return;
  detail::Thread& thread = detail::this_thread();
  uint64_t marked = 0;
  walk(thread, value, [&](Word object) {
    const int32_t count = peek_count(object);
    if (count <= 0) return false;
    if constexpr (kObserved) observed::check_counted(object);
    object->count = count < -kStuckLimit ? -count : kStuckCount;
    ++marked;
    return true;
  });
  thread.marked_objects += marked;
  count_event(Event::Promotion, marked);
  // Only now may another thread see any of it.
  for (Task* task : thread.marked_tasks) detail::launch_task(task);
  thread.marked_tasks.clear();
}

void mark_persistent(Word value) noexcept {
  if (is_small(value)) return;
  std::vector<Word> unfinished;
  walk(detail::this_thread(), value, [&](Word object) {
    const int32_t count = peek_count(object);
    if (count == 0) return false;
    if (count < 0) return pin(object) && !detail::is_mutable(object);
    if (object->tag == kTaskTag && static_cast<Task*>(object)->status.state != TaskState::Finished) {
      unfinished.push_back(object);
      return false;
    }
    object->count = 0;
    note_persisted(object);
    return true;
  });
  // Not before the walk is over: a task that starts at once may reach what it was still rewriting.
  for (Word task : unfinished) {
    mark_mt(task);
    pin(task);
  }
}

}  // namespace beans
