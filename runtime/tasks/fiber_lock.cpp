// A lock that parks the fiber which waits for it.
#include <beans/abi/ref.h>

#include "runtime/base/sync.h"
#include "runtime/tasks/waiting.h"

namespace beans {

// FiberLock's states. One that has waited takes the lock as contended, because others may wait too.
namespace {
constexpr uint32_t kFree = 0;
constexpr uint32_t kHeld = 1;
constexpr uint32_t kContended = 2;
}  // namespace

bool FiberLock::try_lock() noexcept {
  detail::schedule_point();
  uint32_t expected = kFree;
  // Acquire: pairs with the release in unlock.
  return __atomic_compare_exchange_n(&state, &expected, kHeld, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

void FiberLock::lock() noexcept {
  if (try_lock()) return;
  // The holder is most often a few instructions from its unlock.
  constexpr unsigned kSpins = 100;
  for (unsigned turn = 0; turn != kSpins && !detail::schedule_is_hooked(); ++turn) {
    detail::relax_processor();
    if (__atomic_load_n(&state, __ATOMIC_RELAXED) == kFree && try_lock()) return;  // only spares the write
  }
  detail::wait_until(this, [&] {
    detail::schedule_point();
    // Acquire: pairs with the release in unlock. Release: the enrolment, for that unlock.
    return __atomic_exchange_n(&state, kContended, __ATOMIC_ACQ_REL) == kFree;
  });
}

void FiberLock::unlock() noexcept {
  detail::schedule_point();
  if (__atomic_exchange_n(&state, kFree, __ATOMIC_ACQ_REL) == kContended) detail::wake(this, 1);  // see lock
}

}  // namespace beans
