// Counts that are not plain: MT, overflowing and observed ones. And the freeing of dead objects.
#include <beans/count.h>

#include "runtime/heap/layout.h"
#include "runtime/heap/sync.h"
#include "runtime/heap/task_hooks.h"
#include "runtime/observe/hooks.h"

namespace beans {
namespace {

using detail::peek_count;
using detail::schedule_point;

bool st_counts_are_atomic() {
  if constexpr (kObserved) return observed::settings.all_atomic;
  return kAllAtomic;
}

// Changes an ST count. With one owner, the atomic form has nothing to pair with.
BEANS_INLINE void add_to_st_count(Word object, int32_t change) {
  if (st_counts_are_atomic()) {
    count_event(Event::AtomicOp);
    __atomic_fetch_add(&object->count, change, __ATOMIC_RELAXED);
  } else {
    count_event(Event::PlainOp);
    object->count += change;
  }
}

void add_mt_references(Word object, size_t amount) {
  schedule_point();
  // Relaxed, like the rest here: the caller's own reference keeps the object alive, and whatever
  // hands a new one to another thread orders memory itself.
  const int32_t count = __atomic_load_n(&object->count, __ATOMIC_RELAXED);
  if (count <= kStuckLimit) return;
  count_event(Event::AtomicOp);
  if (amount == 1) {
    if (__atomic_sub_fetch(&object->count, 1, __ATOMIC_RELAXED) > kStuckLimit) return;
  } else {
    int32_t seen = count;
    while (seen > kStuckLimit && amount < static_cast<size_t>(seen - kStuckLimit)) {
      if (__atomic_compare_exchange_n(&object->count, &seen, seen - static_cast<int32_t>(amount), true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        return;
      }
    }
  }
  __atomic_store_n(&object->count, kStuckCount, __ATOMIC_RELAXED);
}

BEANS_INLINE bool release_mt(Word object) {
  schedule_point();
  // Acquire: pairs with the other owners' decrements. The last owner needs no atomic write.
  const int32_t count = __atomic_load_n(&object->count, __ATOMIC_ACQUIRE);
  if (count == -1) return true;
  if (count <= kStuckLimit) return false;
  count_event(Event::AtomicOp);
  schedule_point();
  // Release: this owner's reads come before the free or the update in place by the last one.
  // Acquire: for when this one is the last after all.
  return __atomic_fetch_add(&object->count, 1, __ATOMIC_ACQ_REL) == -1;
}

// Drops one reference, and says whether it was the last.
BEANS_INLINE bool release(Word object) {
  if constexpr (kObserved) observed::check_counted(object);
  const int32_t count = peek_count(object);
  if (BEANS_LIKELY(count == 1)) return true;
  if (count > 1) {
    add_to_st_count(object, -1);
    return false;
  }
  return count != 0 && release_mt(object);
}

// Frees dead objects. Those whose references are still to be released wait on a stack that is
// chained through the objects themselves, so it takes no memory.
class Reaper {
 public:
  BEANS_INLINE void run(Word dead) {
    bury(dead);
    while (waiting_ != nullptr) {
      Word object = waiting_;
      if (BEANS_UNLIKELY(object->tag >= kFirstSpecialTag || object->words == 0)) {
        waiting_ = finish_irregular(object);
        continue;
      }
      Word* field = fields(object);
      waiting_ = field[0];
      const size_t last = object->refs - 1;
      for (size_t i = 1; i != last; ++i) drop(field[i]);
      Word last_child = field[last];
      free_small(object);
      drop(last_child);
    }
  }

 private:
  BEANS_INLINE static void free_small(Word cell) {
    if constexpr (kObserved) return free_memory(cell);
    detail::give_cell(cell, cell->words);
  }

  BEANS_INLINE void drop(Word value) {
    if (!is_small(value) && release(value)) bury(value);
  }

  // Frees a dead object or puts it on the stack, and does the same for its first field if that dies.
  BEANS_INLINE void bury(Word dead) {
    do {
      Word first = nullptr;
      if (BEANS_UNLIKELY(dead->tag >= kFirstSpecialTag)) {
        const Opened opened = open_special(dead, waiting_);
        first = opened.first;
        waiting_ = opened.waiting;
      } else if (dead->refs == 0) {
        return free_memory(dead);
      } else {
        first = fields(dead)[0];
        if (dead->refs == 1) {
          free_memory(dead);
        } else {
          fields(dead)[0] = waiting_;
          waiting_ = dead;
        }
      }
      dead = first;
    } while (!is_small(dead) && release(dead));
  }

  // These two take and give the stack by value, so that the common loop keeps it in a register.
  struct Opened {
    Word first;
    Word waiting;
  };

  [[gnu::noinline]] static Opened open_special(Word dead, Word waiting) {
    if (detail::is_array(dead)) {
      if (dead->refs != 0) {
        as_array(dead)->capacity = bits_of(waiting);
        return {hole(), dead};
      }
    } else if (dead->tag == kTaskTag) {
      return {open_task(static_cast<Task*>(dead)), waiting};
    } else if (dead->tag == kPromiseTag) {
      Word task = fields(dead)[0];
      free_memory(dead);
      detail::abandon_promise(static_cast<Task*>(task));
      return {task, waiting};
    } else {
      static_cast<External*>(dead)->finalize(external_data(dead));
    }
    free_memory(dead);
    return {hole(), waiting};
  }

  static Word open_task(Task* task) {
    const detail::TaskContents contents = detail::release_task(task);
    if (is_small(contents.source)) return contents.value;
    if (is_small(contents.value)) return contents.source;
    // The task's own cell may outlive its handles, so it cannot hold a place on the stack.
    Word pair = alloc_cell<3>(0, 2);
    fields(pair)[0] = contents.value;
    fields(pair)[1] = contents.source;
    return pair;
  }

  // Releases what an array or a large cell on top of the stack holds, and gives the new stack.
  [[gnu::noinline]] static Word finish_irregular(Word object) {
    Reaper reaper;
    if (detail::is_array(object)) {
      reaper.waiting_ = from_bits(as_array(object)->capacity);
    } else {
      reaper.waiting_ = fields(object)[0];
      fields(object)[0] = hole();
    }
    detail::for_each_child(object, [&](Word child) {
      if (release(child)) reaper.bury(child);
    });
    free_memory(object);
    return reaper.waiting_;
  }

  Word waiting_ = nullptr;
};

}  // namespace

void destroy(Word object) noexcept { Reaper().run(object); }

void inc_by(Word value, size_t amount) noexcept {
  if (is_small(value) || amount == 0) return;
  if constexpr (kObserved) observed::check_counted(value);
  const int32_t count = peek_count(value);
  if (count == 0) return;
  if (count > 0) {
    if (amount <= static_cast<size_t>(INT32_MAX - count)) {
      return add_to_st_count(value, static_cast<int32_t>(amount));
    }
    mark_mt(value);  // a stuck count is an MT one, so what the object reaches must be MT too
  }
  add_mt_references(value, amount);
}

void detail::inc_slow(Word object) noexcept {
  if (BEANS_UNLIKELY(peek_count(object) > 0)) return inc_by(object, 1);
  add_mt_references(object, 1);
}

void detail::dec_slow(Word object) noexcept {
  if (release(object)) destroy(object);
}

#ifdef BEANS_OBSERVED
void observed::inc(Word object) noexcept { inc_by(object, 1); }

void observed::dec(Word object) noexcept { detail::dec_slow(object); }

bool observed::is_unique(Word object) noexcept {
  check_counted(object);
  const int32_t count = peek_count(object);
  if (count >= 0) return count == 1;
  schedule_point();
  if (!detail::reclaim(object)) return false;
  count_event(Event::Reclaim);
  take_ownership(object);
  return true;
}
#endif

}  // namespace beans
