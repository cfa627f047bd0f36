// Counts that are not plain: MT and overflowing ones. And the freeing of dead objects.
#include <beans/abi/count.h>

#include <vector>

#include "runtime/base/sync.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/opaque.h"
#include "runtime/heap/write_log.h"

namespace beans {
namespace {

using detail::peek_count;
using detail::schedule_point;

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
  if (count == -1 && !all_is_shared()) return true;
  if (count <= kStuckLimit) return false;
  count_event(Event::AtomicOp);
  schedule_point();
  // Release: this owner's reads come before the free or the update in place by the last one.
  // Acquire: for when this one is the last after all.
  return __atomic_fetch_add(&object->count, 1, __ATOMIC_ACQ_REL) == -1;
}

// Drops one reference, and says whether it was the last.
BEANS_INLINE bool release(Word object) {
  check_counted(object);
  const int32_t count = peek_count(object);
  if (BEANS_LIKELY(count == 1)) return true;
  if (count > 1) {
    detail::change_st_count(object, count, -1);
    return false;
  }
  return count != 0 && release_mt(object);
}

// Frees dead objects. It loops on the last child that dies and recurses on the others, down to a
// fixed depth; what lies deeper waits in a list.
class Reaper {
 public:
  BEANS_INLINE void run(Word dead) {
    free_dead(dead, kMaxDepth);
    if (BEANS_UNLIKELY(!postponed_.empty())) free_postponed();
  }

 private:
  static constexpr unsigned kMaxDepth = 128;

  void free_dead(Word dead, unsigned depth) {
    if (BEANS_UNLIKELY(depth == 0)) return postpone(dead);
    do {
      if (BEANS_UNLIKELY(dead->tag >= kFirstSpecialTag || dead->words == 0)) {
        dead = free_irregular(dead, depth);
        continue;
      }
      Word next = nullptr;
      const Word* end = fields(dead) + dead->refs;
      for (const Word* field = fields(dead); field != end; ++field) drop(*field, next, depth);
      free_memory(dead);
      dead = next;
    } while (dead != nullptr);
  }

  // If the value dies it becomes `next`, and the one that was there is freed.
  BEANS_INLINE void drop(Word value, Word& next, unsigned depth) {
    if (is_small(value) || !release(value)) return;
    if (next != nullptr) free_dead(next, depth - 1);
    next = value;
  }

  // Gives a dead child that is still to be freed, if there is one.
  [[gnu::noinline]] Word free_irregular(Word dead, unsigned depth) {
    Word next = nullptr;
    if (detail::is_opaque(dead)) {
      for (Word child : detail::kind_of(dead).release(dead)) drop(child, next, depth);
      return next;
    }
    if (detail::has_log(dead)) detail::drop_log(dead);
    if (dead->tag == kExternalTag) static_cast<External*>(dead)->finalize(external_data(dead));
    detail::for_each_child(dead, [&](Word child) { drop(child, next, depth); });
    free_memory(dead);
    return next;
  }

  [[gnu::cold, gnu::noinline]] void postpone(Word dead) { postponed_.push_back(dead); }

  [[gnu::cold, gnu::noinline]] void free_postponed() {
    while (!postponed_.empty()) {
      Word dead = postponed_.back();
      postponed_.pop_back();
      free_dead(dead, kMaxDepth);
    }
  }

  std::vector<Word> postponed_;
};

}  // namespace

[[gnu::noinline]] void destroy(Word object) noexcept { Reaper().run(object); }

void inc_by(Word value, size_t amount) noexcept {
  if (is_small(value) || amount == 0) return;
  check_counted(value);
  const int32_t count = peek_count(value);
  if (count == 0) return;
  if (count > 0) {
    if (amount <= static_cast<size_t>(INT32_MAX - count)) {
      return detail::change_st_count(value, count, static_cast<int32_t>(amount));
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
  if (!release(object)) return;
  // Most strings are pieces of a longer one, which die as soon as they are appended.
  object->tag == kStringTag ? free_memory(object) : destroy(object);
}

}  // namespace beans
