// The table of waiting strands.
#include "runtime/tasks/waiting.h"

#include <mutex>
#include <utility>

#include "runtime/base/director.h"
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

Enrolment::Enrolment(const void* key, Awaited awaited, bool goes_first)
    : waiter_{key, &this_strand(), this_worker()->site, awaited} {
  Bucket& bucket = bucket_of(key);
  const std::lock_guard guard(bucket.lock);
  goes_first ? next_ = bucket.first : previous_ = bucket.last;
  (previous_ != nullptr ? previous_->next_ : bucket.first) = this;
  (next_ != nullptr ? next_->previous_ : bucket.last) = this;
}

// Takes the lock even if it has been woken, so that its waker is done with the strand.
Enrolment::~Enrolment() {
  const std::lock_guard guard(bucket_of(waiter_.key).lock);
  if (is_listed_) unlist();
}

void Enrolment::unlist() {
  Bucket& bucket = bucket_of(waiter_.key);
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
    for (Enrolment* listed = bucket.first; listed != nullptr && most != 0; listed = listed->next_) {
      if (listed->waiter_.key != key) continue;
      --most;
      listed->unlist();
      Strand& strand = *listed->waiter_.strand;
      if (!notify(strand)) continue;
      *end = &strand;
      end = &strand.next_woken;
    }
  }
  *end = nullptr;
  while (woken != nullptr) resume(*std::exchange(woken, woken->next_woken));
}

std::vector<Waiter> all_waiters() {
  std::vector<Waiter> waiters;
  for (Bucket& bucket : buckets) {
    const std::lock_guard guard(bucket.lock);
    for (const Enrolment* listed = bucket.first; listed != nullptr; listed = listed->next_)
      waiters.push_back(listed->waiter_);
  }
  return waiters;
}

void block(Wait wait) {
  publish_private_tasks();
  program_step(Step::Wait);
  const TracedPause traced(TraceKind::Block);
  park(wait);
}

}  // namespace beans::detail
