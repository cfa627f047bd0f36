// Waiting for a change at an address, like a futex whose waiters are strands.
//
// No wake-up is lost: a waiter enrols before it tests its condition, and a waker changes the
// condition before it looks for waiters. The test must leave a mark that makes the waker look.
#pragma once

#include <vector>

#include "runtime/scheduler/strand.h"

namespace beans::detail {

// What a key is the address of.
enum class Awaited : uint8_t { Task, Lock, Lazy, Signal };

struct Waiter {
  const void* key;
  Strand* strand;
  const Site* site;
  Awaited awaited;
};

// Only while nothing runs.
std::vector<Waiter> all_waiters();

// While it exists, a wake for `key` ends the running strand's current or next block.
class Enrolment {
 public:
  // One that has waited before keeps its place at the front.
  Enrolment(const void* key, Awaited awaited, bool goes_first = false);
  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment();

 private:
  friend void wake(const void* key, size_t most);
  friend std::vector<Waiter> all_waiters();

  void unlist();

  Waiter waiter_;
  Enrolment* previous_ = nullptr;
  Enrolment* next_ = nullptr;
  bool is_listed_ = true;
};

// Wakes those that have waited longest for `key`, which is only compared and may have been freed.
void wake(const void* key, size_t most = SIZE_MAX);

// Publishes the private tasks and parks. It may return early.
void block(Wait wait);

template <class Condition>
void wait_until(const void* key, Awaited awaited, Condition condition) {
  while (true) {
    const Enrolment enrolment(key, awaited);
    if (condition()) return;
    block(awaited == Awaited::Lazy ? Wait::ForLock : Wait::ForTask);
  }
}

}  // namespace beans::detail
