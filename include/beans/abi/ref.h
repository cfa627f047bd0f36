// Mutable references. An ST one is a plain cell. In any other, writers take a lock that parks the fiber,
// readers take none, and what is stored becomes MT. All functions borrow the reference.
#pragma once

#include <beans/abi/count.h>

namespace beans {

// A lock that parks the waiting fiber, so it may be held across any code. Zero is unlocked.
struct FiberLock {
  uint32_t state;  // a phase in the low bits; above them the holder, for the report of a deadlock

  static constexpr uint32_t kPhaseBits = 3;
  // The state in which the fiber of that number holds it, and nobody waits.
  static constexpr uint32_t held_by(uint64_t fiber) {
    return static_cast<uint32_t>(fiber << kPhaseBits) | 1U;
  }
  // To compare with that, while nothing runs.
  uint32_t holder() const { return held_by(state >> kPhaseBits); }

  void lock() noexcept;
  bool try_lock() noexcept;
  void unlock() noexcept;
};

struct RefCell : Object {
  Word value;
  FiberLock guard;   // held from ref_take to ref_put, ST or not: the cell may be marked in between
  uint32_t readers;  // those that may have seen the value and not yet counted it
};

namespace detail {
// What a reference holds from ref_take to ref_put. It is persistent, so marking and freeing pass it by.
extern Object taken_value;

// A plain cell, and not in the middle of an update.
BEANS_INLINE bool is_plain_ref(Word ref) {
  check_live(ref);
  return BEANS_LIKELY(peek_count(ref) > 0 && static_cast<RefCell*>(ref)->guard.state == 0);
}

Word get_shared_ref(RefCell* ref) noexcept;
Word take_shared_ref(RefCell* ref) noexcept;
void put_shared_ref(RefCell* ref, Word value) noexcept;
Word swap_shared_ref(RefCell* ref, Word value) noexcept;
}  // namespace detail

BEANS_INLINE Word ref_new(Word value) {
  auto* ref = static_cast<RefCell*>(alloc_object(kRefTag, sizeof(RefCell), 1));
  ref->value = value;
  ref->guard = {};
  ref->readers = 0;
  return ref;
}

BEANS_INLINE Word ref_get(Word ref) {
  auto* cell = static_cast<RefCell*>(ref);
  if (!detail::is_plain_ref(ref)) return detail::get_shared_ref(cell);
  Word value = cell->value;
  inc(value);
  return value;
}

BEANS_INLINE Word ref_swap(Word ref, Word value) {
  auto* cell = static_cast<RefCell*>(ref);
  if (!detail::is_plain_ref(ref)) return detail::swap_shared_ref(cell, value);
  Word old = cell->value;
  cell->value = value;
  return old;
}

BEANS_INLINE void ref_set(Word ref, Word value) { dec(ref_swap(ref, value)); }

// Moves the value out. Every other access waits until ref_put.
BEANS_INLINE Word ref_take(Word ref) {
  auto* cell = static_cast<RefCell*>(ref);
  if (!detail::is_plain_ref(ref)) return detail::take_shared_ref(cell);
  Word value = cell->value;
  cell->value = &detail::taken_value;
  cell->guard.state = FiberLock::held_by(this_worker()->owner);
  return value;
}

BEANS_INLINE void ref_put(Word ref, Word value) {
  auto* cell = static_cast<RefCell*>(ref);
  if (BEANS_UNLIKELY(detail::peek_count(ref) <= 0)) return detail::put_shared_ref(cell, value);
  cell->value = value;
  cell->guard.state = 0;
}

// ref_take without the wait, for a reference used as a lock: its value is dropped.
bool ref_try_take(Word ref) noexcept;

// After ref_take: any fiber may now claim the reference, and the first to do so must call ref_put.
void ref_leave_open(Word ref) noexcept;
bool ref_claim_open(Word ref) noexcept;

BEANS_INLINE bool ref_same(Word first, Word second) { return first == second; }

}  // namespace beans
