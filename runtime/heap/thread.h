// All that the runtime keeps for one thread. It is never freed: when its thread ends, it waits for
// the next one, so other threads may write its request flags at any time.
#pragma once

#include <beans/abi/task.h>

#include <array>
#include <atomic>
#include <vector>

#include "runtime/heap/blocks.h"

namespace beans::detail {

struct Fiber;
struct Ticket;

inline constexpr uint8_t kMaxPriority = 8;

struct alignas(64) Thread : Worker {
  BlockHeap blocks;

  std::vector<Word> mark_stack;
  std::vector<Task*> marked_tasks;
  uint64_t marked_objects = 0;

  Fiber* fiber = nullptr;      // the running one
  uint64_t fiber_id = 0;       // its number; it owns the ST objects
  const Site* site = nullptr;  // where it is, in an observed build
  Fiber* host_fiber = nullptr;
  Fiber* idle_fiber = nullptr;
  bool in_pool = false;
  bool is_blocking = false;  // what it publishes now keeps its order in the queue
  std::array<Ticket*, kMaxPriority + 1> spare_tickets{};
  uint32_t patience = 0;  // spawns and polls to let pass before the next publication
  uint32_t submissions = 0;
  uint64_t published_tasks = 0;

  std::atomic<bool> must_give_way = false;  // its fiber's time slice is over
  std::atomic<bool> in_use = true;
  Thread* next = nullptr;
};

extern Worker unattached_worker;

// Gives the calling thread a Thread, until it ends.
[[gnu::cold]] Thread& attach_thread();

// As with this_worker, the result must not be kept across a call that may block.
BEANS_INLINE Thread& this_thread() {
  Worker* worker = this_worker();
  return BEANS_LIKELY(worker != &unattached_worker) ? *static_cast<Thread*>(worker) : attach_thread();
}

// Every Thread there is, chained through `next`.
Thread* all_threads();

uint64_t new_fiber_id();

// Makes `site` the place of the running fiber's events for a while.
class SiteScope {
 public:
  explicit SiteScope(const Site* site) {
    if constexpr (kObserved) {
      saved_ = this_thread().site;
      if (site != nullptr) this_thread().site = site;
    }
  }
  SiteScope(const SiteScope&) = delete;
  SiteScope& operator=(const SiteScope&) = delete;
  ~SiteScope() {
    if constexpr (kObserved) this_thread().site = saved_;
  }

 private:
  const Site* saved_ = nullptr;
};

}  // namespace beans::detail
