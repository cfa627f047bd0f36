// The table of waiting strands.
#include "runtime/tasks/waiting.h"

#include <mutex>
#include <utility>

#include "runtime/base/sync.h"

#include "runtime/scheduler/trace.h"
#include "runtime/tasks/sharing.h"

namespace beans::detail {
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

Enrolment::Enrolment(const void* key, bool goes_first) : key_(key), strand_(&this_strand()) {
  Bucket& bucket = bucket_of(key);
  const std::lock_guard guard(bucket.lock);
  goes_first ? next_ = bucket.first : previous_ = bucket.last;
  (previous_ != nullptr ? previous_->next_ : bucket.first) = this;
  (next_ != nullptr ? next_->previous_ : bucket.last) = this;
}

// Takes the lock even if it has been woken, so that its waker is done with the strand.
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
  Strand* woken = nullptr;
  Strand** end = &woken;
  {
    const std::lock_guard guard(bucket.lock);
    for (Enrolment* waiter = bucket.first; waiter != nullptr && most != 0; waiter = waiter->next_) {
      if (waiter->key_ != key) continue;
      --most;
      waiter->unlist();
      if (!notify(*waiter->strand_)) continue;
      *end = waiter->strand_;
      end = &waiter->strand_->next_woken;
    }
  }
  *end = nullptr;
  while (woken != nullptr) resume(*std::exchange(woken, woken->next_woken));
}

void block(Wait wait) {
  publish_private_tasks();
  const TracedPause traced(TraceKind::Block);
  park(wait);
}

}  // namespace beans::detail
