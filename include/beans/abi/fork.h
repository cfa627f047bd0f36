// Tasks that live in the frame of the function that spawns and gets them.
//
// The spawn writes the call's arguments into the frame, and links the frame into the fiber's list of private
// tasks. The `get` unlinks it and makes the call. If a worker asks for work in between, the runtime copies
// the arguments into a real task, links that in the frame's place, and the `get` waits for it.
#pragma once

#include <beans/abi/task.h>

namespace beans {

// What the forks of one place in a program have in common.
struct ForkKind {
  Word (*capture)(Word fork);  // makes the closure, with references of its own
  Action action;
  const Site* site;
};

struct Fork {
  Task* task;  // null until one is made; a task in the list has its status here, which is never zero
  Link link;
  const ForkKind* kind;
};

static_assert(sizeof(Fork) == 4 * sizeof(void*),
              "generated code keeps the call's arguments after these words");

template <size_t Slots>
struct ForkFrame : Fork {
  uint64_t arguments[Slots];
};

namespace detail {
BEANS_INLINE Fork* as_fork(Word handle) { return reinterpret_cast<Fork*>(handle); }
}  // namespace detail

// A task that forks over a structure takes the root of each part long before it walks that part,
// which defeats the processor's own prefetching. Cells that were built together lie together, so
// the memory around a capture is what the coming tasks will touch.
BEANS_INLINE void prefetch_around(Word capture) {
  constexpr ptrdiff_t kDistance = 4096;
  if (is_small(capture)) return;
  __builtin_prefetch(from_bits(bits_of(capture) - kDistance));
  __builtin_prefetch(from_bits(bits_of(capture) + kDistance));
}

// The handle that this gives is never counted, and goes to take_back before the frame ends.
BEANS_INLINE Word fork_task(Fork& frame, const ForkKind& kind) {
  frame.task = nullptr;
  frame.kind = &kind;
  count_event(Event::TaskSpawned);
  detail::keep_private(frame.link);
  return reinterpret_cast<Word>(&frame);
}

static_assert(sizeof(ForkFrame<1>) == sizeof(Fork) + sizeof(uint64_t), "the arguments follow the fork");

BEANS_INLINE const uint64_t* fork_arguments(Word fork) {
  return reinterpret_cast<const uint64_t*>(detail::as_fork(fork) + 1);
}

// Says whether the caller may now make the call itself. If not, it must use get_forked.
BEANS_INLINE bool take_back(Word handle) {
  Fork* fork = detail::as_fork(handle);
  if (BEANS_UNLIKELY(fork->task != nullptr || !detail::stack_has_room())) return false;
  detail::unlink(fork->link);
  return true;
}

Word get_forked(Word handle) noexcept;

}  // namespace beans
