// The state of one thread that inlined code touches: free lists, private tasks and requests.
#pragma once

#include <beans/abi/object.h>

namespace beans {

inline constexpr size_t kMaxSmallWords = 64;

// A node of a circular list.
struct Link {
  Link* previous;
  Link* next;
};

namespace detail {
BEANS_INLINE void unlink(Link& link) {
  Link* previous = link.previous;
  Link* next = link.next;
  previous->next = next;
  next->previous = previous;
}

BEANS_INLINE void link_before(Link& place, Link& link) {
  Link* previous = place.previous;
  // In this order the link's stores are not merged into a vector, which is slow to read back in halves.
  link.previous = previous;
  previous->next = &link;
  link.next = &place;
  place.previous = &link;
}

BEANS_INLINE uintptr_t stack_position() {
#ifdef __x86_64__
  uintptr_t position;
  asm("movq %%rsp, %0" : "=r"(position));  // asking for the frame's address would cost a register
  return position;
#else
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
#endif
}
}  // namespace detail

// Free cells of one size, chained through the word after the header.
struct FreeList {
  Object* head;
  size_t room;  // how many more it takes before some are passed on
};

struct Site;

struct Worker {
  // Set by any thread that wants work or a turn, and cleared by this one. They only send it the slow way.
  bool share_at_spawn;
  bool share_at_poll;
  // Below this address the running fiber no longer runs tasks on its own stack.
  uintptr_t inline_limit;
  // The tasks that the running fiber has spawned and no other thread can see, oldest first.
  Link private_tasks;
  FreeList free_cells[kMaxSmallWords + 1];
  // See trampoline.h.
  uintptr_t shallow_limit;
  uint32_t pending_call;
  // The number of the running fiber, which owns the ST objects.
  uint64_t owner;
  // Where that fiber is. Every build sets this before what may wait or panic, and an observed one throughout.
  const Site* site;
};

// Until a thread has a worker of its own, this points to one whose every fast path fails.
extern "C" __thread Worker* beans_this_worker;

// The worker of the calling thread. A fiber can move to another thread in any call that may block,
// a `dec` included, and compilers keep a thread-local's address across calls. So this is read
// opaquely, and the result must not be kept across such a call.
#if defined(__x86_64__) && (defined(__PIE__) || !defined(__PIC__))
BEANS_INLINE Worker* this_worker() {
  Worker* worker;
  asm volatile("movq %%fs:beans_this_worker@tpoff, %0" : "=r"(worker));
  return worker;
}
#elif defined(__x86_64__)
BEANS_INLINE Worker* this_worker() {
  Worker* worker;
  asm volatile("movq beans_this_worker@gottpoff(%%rip), %0; movq %%fs:(%0), %0" : "=r"(worker));
  return worker;
}
#else
Worker* this_worker_out_of_line() noexcept;
BEANS_INLINE Worker* this_worker() { return this_worker_out_of_line(); }
#endif

namespace detail {
// For a thread that has a worker of its own, as every one that runs a fiber has.
BEANS_INLINE bool has_private_tasks() {
  const Link& tasks = this_worker()->private_tasks;
  return tasks.next != &tasks;
}
}  // namespace detail

}  // namespace beans
