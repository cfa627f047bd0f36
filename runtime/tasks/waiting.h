// Waiting for a change at an address, like a futex whose waiters are strands.
//
// No wake-up is lost: a waiter enrols before it tests its condition, and a waker changes the
// condition before it looks for waiters. The test must leave a mark that makes the waker look.
#pragma once

#include "runtime/scheduler/strand.h"

namespace beans::detail {

// While it exists, a wake for `key` ends the running strand's current or next block.
class Enrolment {
 public:
  // One that has waited before keeps its place at the front.
  explicit Enrolment(const void* key, bool goes_first = false);
  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment();

 private:
  friend void wake(const void* key, size_t most);

  void unlist();

  const void* key_;
  Strand* strand_;
  Enrolment* previous_ = nullptr;
  Enrolment* next_ = nullptr;
  bool is_listed_ = true;
};

// Wakes those that have waited longest for `key`, which is only compared and may have been freed.
void wake(const void* key, size_t most = SIZE_MAX);

// Publishes the private tasks and parks. It may return early.
void block(Wait wait);

template <class Condition>
void wait_until(const void* key, Wait wait, Condition condition) {
  while (true) {
    const Enrolment enrolment(key);
    if (condition()) return;
    block(wait);
  }
}

}  // namespace beans::detail
