// The table of waiting fibers.
#include "runtime/tasks/waiting.h"

#include <utility>

#include "runtime/base/sync.h"
#include "runtime/heap/hooks.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"

namespace beans {
namespace detail {
namespace {

struct Bucket {
  SpinLock lock;
  Enrolment* first = nullptr;
  Enrolment* last = nullptr;
};

constexpr unsigned kBucketBits = 12;
std::array<Bucket, size_t{1} << kBucketBits> buckets;

uint64_t scramble(uint64_t bits) { return bits * 0x9E3779B97F4A7C15U; }

Bucket& bucket_of(const void* key) {
  if (kObserved && schedule_is_dictated) return buckets[0];
  return buckets[scramble(reinterpret_cast<uintptr_t>(key)) >> (64 - kBucketBits)];
}

}  // namespace

Enrolment::Enrolment(const void* key) : key_(key), fiber_(&this_fiber()) {
  Bucket& bucket = bucket_of(key);
  const std::lock_guard guard(bucket.lock);
  previous_ = std::exchange(bucket.last, this);
  (previous_ != nullptr ? previous_->next_ : bucket.first) = this;
}

// Takes the lock even if it has been woken, so that its waker is done with the fiber.
Enrolment::~Enrolment() {
  const std::lock_guard guard(bucket_of(key_).lock);
  if (is_listed_) unlist();
}

void Enrolment::unlist() {
  Bucket& bucket = bucket_of(key_);
  (previous_ != nullptr ? previous_->next_ : bucket.first) = next_;
  (next_ != nullptr ? next_->previous_ : bucket.last) = previous_;
  is_listed_ = false;
}

void wake(const void* key, size_t most) {
  Bucket& bucket = bucket_of(key);
  Fiber* woken = nullptr;
  {
    const std::lock_guard guard(bucket.lock);
    for (Enrolment* waiter = bucket.first; waiter != nullptr && most != 0; waiter = waiter->next_) {
      if (waiter->key_ != key) continue;
      --most;
      waiter->unlist();
      if (notify(*waiter->fiber_)) waiter->fiber_->next_woken = std::exchange(woken, waiter->fiber_);
    }
  }
  while (woken != nullptr) resume(*std::exchange(woken, woken->next_woken));
}

void block() {
  // They are mostly awaited in the order of their spawns. Run newest first, their results would pile up.
  Thread& thread = this_thread();
  thread.is_blocking = true;
  publish_private_tasks();
  thread.is_blocking = false;
  const TracedPause traced(TraceKind::Block);
  park();
}

void note_look() {
  // A task that only reads a few shared references should not cost a parked stack.
  constexpr uint32_t kFirstLooks = 16384;
  constexpr uint32_t kLaterLooks = 256;
  Fiber& fiber = this_fiber();
  if (fiber.looks_left == 0) fiber.looks_left = kFirstLooks;
  bool forced = false;
  if constexpr (kObserved) forced = observed::is_perturbed() && observed::one_in(8);
  if (--fiber.looks_left != 0 && !forced) return;
  // Irregular, or a loop that takes a lock might always yield while it holds it.
  fiber.looks_left = kLaterLooks + (scramble(++fiber.yields) >> 58U);
  publish_private_tasks();
  if (fiber.home == Fiber::Home::Pool && (forced || work_is_waiting())) yield(Fiber::Exit::Yielded);
}

}  // namespace detail

}  // namespace beans
