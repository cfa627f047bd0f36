// Promotion: making what a value reaches MT, or persistent. Both walks stop at what has been
// promoted before, so they visit an object once and end on cycles.
#include <beans/abi/count.h>

#include <utility>

#include "runtime/heap/layout.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/opaque.h"
#include "runtime/heap/thread.h"
#include "runtime/heap/write_log.h"

namespace beans {
namespace {

using detail::peek_count;

// The objects that a walk has yet to look at. The last one pushed skips the thread's stack.
class Pending {
 public:
  Pending(detail::Thread& thread, Word root) : stack_(thread.mark_stack), next_(root) {}
  BEANS_INLINE ~Pending() {
    constexpr size_t kKeptCapacity = size_t{1} << 16U;
    if (stack_.capacity() > kKeptCapacity) stack_.shrink_to_fit();
  }

  BEANS_INLINE void push(Word object) {
    if (Word earlier = std::exchange(next_, object)) stack_.push_back(earlier);
  }

  // Null at the end.
  BEANS_INLINE Word pop() {
    if (next_ != nullptr || stack_.empty()) return std::exchange(next_, nullptr);
    Word object = stack_.back();
    stack_.pop_back();
    return object;
  }

 private:
  std::vector<Word>& stack_;
  Word next_;
};

// Out of line, so that the loop over ordinary cells keeps its state in registers.
[[gnu::noinline]] void push_what_special_object_holds(detail::Thread& thread, Word object) {
  const auto push = [&](Word child) { thread.mark_stack.push_back(child); };
  if (detail::is_array(object)) return detail::for_each_in_unmarked_elements(object, push);
  if (detail::is_opaque(object) && detail::kind_of(object).share(object)) thread.to_launch.push_back(object);
  detail::for_each_reference(object, push);
}

void note_persisted(Word object) {
  if constexpr (kObserved) observed::note_persisted(object);
}

// Makes the count of an MT object stick. Says whether it did not before.
bool stick(Word object) {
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
  for (Pending pending(thread, value); Word object = pending.pop();) {
    const int32_t count = peek_count(object);
    if (count <= 0) continue;
    check_counted(object);
    object->count = count < -kStuckLimit ? -count : kStuckCount;
    ++marked;
    if (BEANS_UNLIKELY(object->tag >= kFirstSpecialTag)) {
      push_what_special_object_holds(thread, object);
      continue;
    }
    for (size_t i = detail::field_count(object); i-- != 0;) {
      if (!is_small(fields(object)[i])) pending.push(fields(object)[i]);
    }
  }
  thread.marked_objects += marked;
  if (!all_is_shared()) count_event(Event::Promotion, marked);  // there it was a task's own cell
  // Only now may another thread see any of it.
  for (Word object : thread.to_launch) detail::kind_of(object).launch(object);
  thread.to_launch.clear();
}

void mark_persistent(Word value) noexcept {
  if (is_small(value)) return;
  std::vector<Word> unfinished;
  for (Pending pending(detail::this_thread(), value); Word object = pending.pop();) {
    const int32_t count = peek_count(object);
    if (count == 0) continue;
    if (count < 0) {
      if (!stick(object) || detail::is_mutable(object)) continue;
    } else if (detail::is_opaque(object) && !detail::kind_of(object).is_settled(object)) {
      unfinished.push_back(object);
      continue;
    } else {
      object->count = 0;
      note_persisted(object);
    }
    detail::for_each_reference(object, [&](Word child) { pending.push(child); });
  }
  // Not before the walk is over: a task that starts at once may reach what it was still rewriting.
  for (Word task : unfinished) {
    mark_mt(task);
    stick(task);
  }
}

}  // namespace beans
