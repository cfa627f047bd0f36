// A lock that parks the strand which waits for it.
//
// Whoever comes first takes a free lock, which is fast, but a loop that locks again at once could keep a
// waiter out for ever. So one that has long been losing has the next unlock reserve it for those that wait.
#include <beans/abi/ref.h>

#include <algorithm>

#include "runtime/base/spin_wait.h"
#include "runtime/scheduler/lock_waiters.h"
#include "runtime/tasks/waiting.h"

namespace beans {
namespace {

// FiberLock's phases. One that has waited takes the lock as contended, because others may wait too.
constexpr uint32_t kFree = 0;
constexpr uint32_t kHeld = 1;
constexpr uint32_t kContended = 2;
constexpr uint32_t kStarving = 3;
constexpr uint32_t kReserved = 4;  // free, for one that has been woken

constexpr std::array<detail::Time, 3> kBackOffs = {detail::Time(1000), detail::Time(2000),
                                                   detail::Time(4000)};
constexpr std::chrono::milliseconds kStarvationTime{1};

uint32_t phase_of(uint32_t state) { return state % (1U << FiberLock::kPhaseBits); }
uint32_t in_phase(uint32_t state, uint32_t phase) { return state - phase_of(state) + phase; }

uint32_t held_by_caller() {
  static_assert(FiberLock::held_by(0) == kHeld);
  return FiberLock::held_by(this_worker()->owner);
}

// Gives the state that it has replaced.
template <class Next>
uint32_t advance(uint32_t& state, uint32_t seen, Next next) {
  detail::schedule_point();
  // Acquire and release: the lock's data passes from unlock to lock, and an enrolment the other way.
  while (!__atomic_compare_exchange_n(&state, &seen, next(seen), true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
  }
  return seen;
}

}  // namespace

bool FiberLock::try_lock() noexcept {
  detail::schedule_point();
  uint32_t expected = kFree;
  // Acquire: pairs with the release in unlock.
  return __atomic_compare_exchange_n(&state, &expected, held_by_caller(), false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED);
}

void FiberLock::lock() noexcept {
  if (try_lock()) return;
  // The holder is most often a few instructions from its unlock, and in a loop. Taking the lock from it at
  // once would move the data between processors at every turn, so this leaves it alone for many.
  for (const auto time : kBackOffs) {
    if (detail::schedule_is_hooked()) break;
    detail::spin_until(time, [] { return false; });
    if (__atomic_load_n(&state, __ATOMIC_RELAXED) == kFree && try_lock()) return;  // only spares the write
  }
  const detail::LockWaiter waiter;
  const detail::Time start = detail::now();
  for (bool was_woken = false;; was_woken = true) {
    const detail::Enrolment enrolment(this, detail::Awaited::Lock, was_woken);
    const uint32_t need = was_woken && detail::now() - start >= kStarvationTime ? kStarving : kContended;
    const auto is_mine = [&](uint32_t seen) { return seen == kFree || (seen == kReserved && was_woken); };
    const auto next = [&](uint32_t seen) {
      return is_mine(seen) ? in_phase(held_by_caller(), kContended)
                           : in_phase(seen, std::max(phase_of(seen), need));
    };
    if (is_mine(advance(state, kHeld, next))) return;
    detail::block(detail::Wait::ForLock);
  }
}

void FiberLock::unlock() noexcept {
  const auto next = [](uint32_t seen) { return phase_of(seen) == kStarving ? kReserved : kFree; };
  if (phase_of(advance(state, held_by_caller(), next)) >= kContended) detail::wake(this, 1);
}

}  // namespace beans
