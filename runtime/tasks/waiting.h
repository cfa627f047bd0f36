// Waiting for a change at an address, like a futex whose waiters are fibers.
//
// No wake-up is lost: a waiter enrols before it tests its condition, and a waker changes the
// condition before it looks for waiters. The test must leave a mark that makes the waker look.
#pragma once

#include "runtime/fibers/fiber.h"

namespace beans::detail {

// While it exists, a wake for `key` ends the running fiber's current or next block.
class Enrolment {
 public:
  explicit Enrolment(const void* key);
  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment();

 private:
  friend void wake(const void* key, size_t most);

  void unlist();

  const void* key_;
  Fiber* fiber_;
  Enrolment* previous_ = nullptr;
  Enrolment* next_ = nullptr;
  bool is_listed_ = true;
};

// Wakes those that have waited longest for `key`, which is only compared and may have been freed.
void wake(const void* key, size_t most = SIZE_MAX);

// Publishes the private tasks and parks. It may return early.
void block();

template <class Condition>
void wait_until(const void* key, Condition condition) {
  while (true) {
    const Enrolment enrolment(key);
    if (condition()) return;
    block();
  }
}

// The fiber has looked at something that another may change. After many looks it lets others run,
// or a loop that polls would hold its worker for ever.
void note_look();

}  // namespace beans::detail
