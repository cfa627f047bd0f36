// Reference counting: the ST case inline, everything else out of line.
//
// Names that end in _object take a pointer. The others take any Word. With BEANS_ALL_ATOMIC the
// ST case uses atomic instructions too, and nothing else changes. With BEANS_ALL_SHARED there is no
// ST case, and the MT one is inline.
#pragma once

#include <beans/abi/heap.h>

namespace beans {

#ifdef BEANS_ALL_ATOMIC
inline constexpr bool kAllAtomic = true;
#else
inline constexpr bool kAllAtomic = false;
#endif

// Makes MT all that `value` reaches, and publishes the private tasks among it.
void mark_mt(Word value) noexcept;
// Makes sure that nothing that `value` reaches now is ever counted or freed again.
void mark_persistent(Word value) noexcept;
// Adds `amount` references at once.
void inc_by(Word value, size_t amount) noexcept;
// Frees an object whose last reference has died, and releases what it holds, in constant stack.
void destroy(Word object) noexcept;

namespace detail {
void inc_slow(Word object) noexcept;  // MT, or about to overflow
void dec_slow(Word object) noexcept;  // MT, or the last reference

// Relaxed: other threads may be changing an MT count, but never its sign. An ST count has one owner.
BEANS_INLINE int32_t peek_count(const Object* object) {
  return __atomic_load_n(&object->count, __ATOMIC_RELAXED);
}

// For an ST object, whose count is `count`.
BEANS_INLINE void change_st_count(Word object, int32_t count, int32_t change) {
  bool is_atomic = kAllAtomic;
  if constexpr (kObserved) is_atomic = observed::note_st_change();
  if (is_atomic) {
    __atomic_fetch_add(&object->count, change, __ATOMIC_RELAXED);  // one owner, so nothing to pair with
  } else {
    object->count = count + change;
  }
}

// Takes back an owned MT object if this is its last reference. Its children stay MT.
BEANS_INLINE bool reclaim(Word object) {
  if constexpr (kObserved) observed::before_reclaim();
  // Acquire: pairs with the release of the other owners' decrements, so that their reads are over.
  if (__atomic_load_n(&object->count, __ATOMIC_ACQUIRE) != -1) return false;
  if (all_is_shared()) return true;
  object->count = 1;
  if constexpr (kObserved) observed::note_reclaimed(object);
  return true;
}

// A borrowed reference proves nothing, so this only informs.
BEANS_INLINE bool is_only_reference(const Object* object) { return peek_count(object) == first_count(); }

// For BEANS_ALL_SHARED: whether an MT count can go either way without sticking. The orders are count.cpp's.
BEANS_INLINE bool is_counted_inline(int32_t count) {
  return kAllShared && !kObserved && BEANS_LIKELY(count < 0 && count > kStuckLimit + 1);
}
}  // namespace detail

// With their hooks these are too long to be forced into every caller.
#ifdef BEANS_OBSERVED
#define BEANS_COUNTING inline
#else
#define BEANS_COUNTING BEANS_INLINE
#endif

BEANS_COUNTING void inc_object(Word object) {
  check_counted(object);
  const int32_t count = detail::peek_count(object);
  // One comparison rules out MT, persistent and overflow.
  const auto next = static_cast<int32_t>(static_cast<uint32_t>(count) + 1);
  if (detail::is_counted_inline(count)) {
    __atomic_fetch_sub(&object->count, 1, __ATOMIC_RELAXED);  // the caller's reference keeps it alive
  } else if (BEANS_LIKELY(next > 1)) {
    detail::change_st_count(object, count, 1);
  } else if (next != 1) {
    detail::inc_slow(object);
  }
}

// May run finalisers and the continuations of a dying promise, so it may block.
BEANS_COUNTING void dec_object(Word object) {
  check_counted(object);
  const int32_t count = detail::peek_count(object);
  if (detail::is_counted_inline(count)) {
    // Pairs with the other owners' decrements.
    if (__atomic_fetch_add(&object->count, 1, __ATOMIC_ACQ_REL) == -1) destroy(object);
  } else if (BEANS_LIKELY(count > 1)) {
    detail::change_st_count(object, count, -1);
  } else if (count != 0) {
    detail::dec_slow(object);
  }
}

BEANS_INLINE void inc(Word value) {
  if (!is_small(value)) inc_object(value);
}

BEANS_INLINE void dec(Word value) {
  if (!is_small(value)) dec_object(value);
}

// Whether this *owned* reference is the only one. If so the object is ST afterwards, and may be
// updated in place or freed. A borrowed reference proves nothing.
BEANS_COUNTING bool is_unique(Word object) {
  check_counted(object);
  const int32_t count = detail::peek_count(object);
  if constexpr (kAllShared) return detail::reclaim(object);
  return BEANS_LIKELY(count == 1) || (BEANS_UNLIKELY(count == -1) && detail::reclaim(object));
}

}  // namespace beans
