// References that other fibers can reach. Each access takes the reference's lock, so a reader has
// counted the value before a writer can drop it.
#include <beans/abi/ref.h>

#include <utility>

#include "runtime/tasks/waiting.h"

namespace beans {
namespace detail {

Word get_shared_ref(RefCell* ref) noexcept {
  note_look();
  ref->guard.lock();
  Word value = ref->value;
  inc(value);
  ref->guard.unlock();
  return value;
}

Word take_shared_ref(RefCell* ref) noexcept {
  note_look();
  ref->guard.lock();
  return std::exchange(ref->value, hole());
}

void put_shared_ref(RefCell* ref, Word value) noexcept {
  mark_mt(value);
  ref->value = value;
  ref->guard.unlock();
}

Word swap_shared_ref(RefCell* ref, Word value) noexcept {
  mark_mt(value);  // not while others wait for the lock
  Word old = take_shared_ref(ref);
  put_shared_ref(ref, value);
  return old;
}

}  // namespace detail

bool ref_try_take(Word ref) noexcept {
  auto* cell = static_cast<RefCell*>(ref);
  detail::note_look();
  if (!cell->guard.try_lock()) return false;
  dec(std::exchange(cell->value, hole()));
  return true;
}

}  // namespace beans
