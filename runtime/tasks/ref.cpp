// References that other strands can reach. A writer holds the reference's lock, and readers take none.
//
// The race: a reader sees the value, a writer replaces it and drops the last reference, and the reader counts
// an object that is gone. So a reader announces itself before it looks, and a writer that has taken an object
// out waits for those that it finds announced. Both steps of each are sequentially consistent, so either the
// reader sees that the value is taken, or the writer sees the reader. A small value needs none of this,
// and one is swapped for another without the lock.
#include <beans/abi/ref.h>

#include "runtime/base/director.h"
#include "runtime/base/spin_wait.h"
#include "runtime/tasks/spinning.h"

namespace beans {
namespace detail {

constinit Object taken_value = static_header(0);

namespace {

constexpr std::chrono::microseconds kSpinTime{1};
// A bit of `readers`. It is set only while the value is taken, when no writer waits for readers.
constexpr uint32_t kLeftOpen = 1U << 31U;

// Says whether the value was there. If so, `value` is a reference to it.
bool try_read(RefCell* ref, Word& value) {
  schedule_point();
  value = __atomic_load_n(&ref->value, __ATOMIC_ACQUIRE);  // pairs with the release in put
  if (is_small(value) || value == &taken_value) return is_small(value);
  schedule_point();
  __atomic_fetch_add(&ref->readers, 1, __ATOMIC_SEQ_CST);
  value = __atomic_load_n(&ref->value, __ATOMIC_SEQ_CST);
  schedule_point();
  inc(value);
  __atomic_fetch_sub(&ref->readers, 1, __ATOMIC_RELEASE);  // pairs with the load in take_locked
  return value != &taken_value;
}

Word take_locked(RefCell* ref) {
  schedule_point();
  Word value = __atomic_exchange_n(&ref->value, &taken_value, __ATOMIC_SEQ_CST);
  if (is_small(value)) return value;
  for (unsigned turn = 0; __atomic_load_n(&ref->readers, __ATOMIC_SEQ_CST) != 0; ++turn) spin(turn);
  return value;
}

void lock(RefCell* ref) {
  ref->guard.lock();
  program_step(Step::Taken, ref);
}

Word take(RefCell* ref) {
  note_look();
  lock(ref);
  return take_locked(ref);
}

void put(RefCell* ref, Word value) {
  mark_mt(value);
  __atomic_store_n(&ref->value, value, __ATOMIC_RELEASE);  // pairs with the loads in try_read
  ref->guard.unlock();
}

}  // namespace

Word get_shared_ref(RefCell* ref) noexcept {
  program_step(Step::Read, ref);
  note_look();
  Word value = nullptr;
  if (BEANS_LIKELY(try_read(ref, value)) || spin_until(kSpinTime, [&] { return try_read(ref, value); }))
    return value;
  lock(ref);
  value = __atomic_load_n(&ref->value, __ATOMIC_ACQUIRE);  // pairs with a swap that took no lock
  inc(value);
  ref->guard.unlock();
  return value;
}

Word take_shared_ref(RefCell* ref) noexcept {
  program_step(Step::Take, ref);
  return take(ref);
}

void put_shared_ref(RefCell* ref, Word value) noexcept {
  // A lock is a reference to unit. Only of a lock can others tell that it is taken without waiting.
  program_step(value == hole() ? Step::Unlock : Step::Put, ref);
  put(ref, value);
}

Word swap_shared_ref(RefCell* ref, Word value) noexcept {
  program_step(Step::Write, ref);
  schedule_point();
  // The load only guesses. The exchange pairs with those like it, and with take_locked and put.
  Word seen = __atomic_load_n(&ref->value, __ATOMIC_RELAXED);
  if (is_small(value) && is_small(seen) &&
      __atomic_compare_exchange_n(&ref->value, &seen, value, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    note_look();
    return seen;
  }
  mark_mt(value);  // not while others wait for the lock
  Word old = take(ref);
  put(ref, value);
  return old;
}

}  // namespace detail

// Release and acquire: the taker's lock passes to whoever claims it.
void ref_leave_open(Word ref) noexcept {
  __atomic_fetch_or(&static_cast<RefCell*>(ref)->readers, detail::kLeftOpen, __ATOMIC_RELEASE);
}

bool ref_claim_open(Word ref) noexcept {
  return (__atomic_fetch_and(&static_cast<RefCell*>(ref)->readers, ~detail::kLeftOpen, __ATOMIC_ACQUIRE) &
          detail::kLeftOpen) != 0;
}

bool ref_try_take(Word ref) noexcept {
  auto* cell = static_cast<RefCell*>(ref);
  detail::program_step(detail::Step::Take, ref);
  detail::note_look();
  if (!cell->guard.try_lock()) return false;
  dec(detail::take_locked(cell));
  return true;
}

}  // namespace beans
