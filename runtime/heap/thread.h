// All that the heap keeps for one thread. It is never freed: when its thread ends, it waits for
// the next one, so other threads may write its request flags at any time.
#pragma once

#include <beans/abi/count.h>

#include <vector>

#include "runtime/heap/blocks.h"

namespace beans::detail {

struct alignas(64) Thread : Worker {
  BlockHeap blocks;

  std::vector<Word> mark_stack;
  std::vector<Word> to_launch;
  uint64_t marked_objects = 0;

  // A number that is not zero, and that no thread gives twice or as another does.
  uint64_t new_number();
  uint64_t last_number = 0;

  Thread* next_unused = nullptr;
};

extern Worker unattached_worker;

// Gives the calling thread a Thread, until it ends.
[[gnu::cold]] Thread& attach_thread();

// As with this_worker, the result must not be kept across a call that may block.
BEANS_INLINE Thread& this_thread() {
  Worker* worker = this_worker();
  return BEANS_LIKELY(worker != &unattached_worker) ? *static_cast<Thread*>(worker) : attach_thread();
}

// Makes `site` the place of the running fiber's events for a while.
class SiteScope {
 public:
  explicit SiteScope(const Site* site) : saved_(this_thread().site) {
    if (site != nullptr) at_site(site);
  }
  SiteScope(const SiteScope&) = delete;
  SiteScope& operator=(const SiteScope&) = delete;
  ~SiteScope() { at_site(saved_); }

 private:
  const Site* saved_;
};

}  // namespace beans::detail
