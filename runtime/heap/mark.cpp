// Promotion: making what a value reaches MT, or persistent. Both walks stop at what has been
// promoted before, so they visit an object once and end on cycles.
#include <beans/abi/count.h>

#include "runtime/heap/layout.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/opaque.h"
#include "runtime/heap/thread.h"
#include "runtime/heap/write_log.h"

namespace beans {
namespace {

using detail::peek_count;

// Calls `promote(object, push)` on `root` and on every object that it pushes, without recursion.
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
    promote(object, push);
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
  walk(thread, value, [&](Word object, auto push) {
    const int32_t count = peek_count(object);
    if (count <= 0) return;
    check_counted(object);
    object->count = count < -kStuckLimit ? -count : kStuckCount;
    ++marked;
    if (detail::is_array(object)) return detail::for_each_in_unmarked_elements(object, push);
    if (detail::is_opaque(object) && detail::kind_of(object).share(object))
      thread.to_launch.push_back(object);
    detail::for_each_reference(object, push);
  });
  thread.marked_objects += marked;
  count_event(Event::Promotion, marked);
  // Only now may another thread see any of it.
  for (Word object : thread.to_launch) detail::kind_of(object).launch(object);
  thread.to_launch.clear();
}

void mark_persistent(Word value) noexcept {
  if (is_small(value)) return;
  std::vector<Word> unfinished;
  walk(detail::this_thread(), value, [&](Word object, auto push) {
    const int32_t count = peek_count(object);
    if (count == 0) return;
    if (count < 0) {
      if (!pin(object) || detail::is_mutable(object)) return;
    } else if (detail::is_opaque(object) && !detail::kind_of(object).is_settled(object)) {
      return unfinished.push_back(object);
    } else {
      object->count = 0;
      note_persisted(object);
    }
    detail::for_each_reference(object, push);
  });
  // Not before the walk is over: a task that starts at once may reach what it was still rewriting.
  for (Word task : unfinished) {
    mark_mt(task);
    pin(task);
  }
}

}  // namespace beans
