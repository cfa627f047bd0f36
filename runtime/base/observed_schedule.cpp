// BEANS_SCHEDULE_SEED: delays threads at random at the runtime's schedule points, so that rare
// overlaps become common. The seed fixes each thread's choices, but not the system's scheduling.
#include <thread>

#include "runtime/base/perturbation.h"
#include "runtime/base/sync.h"

namespace beans::observed {
namespace {

// They only steer random choices, so relaxed. A thread from an earlier runtime may still be reading them.
std::atomic<bool> has_seed = false;
std::atomic<uint64_t> current_seed = 0;
std::atomic<uint64_t> seed_number = 0;
std::atomic<uint64_t> seeded_threads = 0;

uint64_t next_random() {
  thread_local uint64_t state = 0;
  thread_local uint64_t seeded_for = 0;
  if (const uint64_t number = seed_number.load(std::memory_order_relaxed); seeded_for != number) {
    seeded_for = number;
    state = current_seed.load(std::memory_order_relaxed) +
            (seeded_threads.fetch_add(1, std::memory_order_relaxed) << 40U);
  }
  // SplitMix64: one word of state, where <random>'s engines would cost every thread kilobytes.
  uint64_t bits = state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

void disturb(detail::Point point) {
  if (point == detail::Point::Spin || !one_in(16)) return;
  if (one_in(256)) return std::this_thread::sleep_for(std::chrono::microseconds(20));
  if (one_in(8)) return std::this_thread::yield();
  for (uint64_t turns = next_random() % 64; turns != 0; --turns) detail::relax_processor();
}

}  // namespace

void perturb_schedule(std::optional<uint64_t> seed) {
  if (!seed && !is_perturbed()) return;  // a hook that someone else has set stays
  has_seed.store(seed.has_value(), std::memory_order_relaxed);
  current_seed.store(seed.value_or(0), std::memory_order_relaxed);
  seed_number.fetch_add(1, std::memory_order_relaxed);
  seeded_threads.store(0, std::memory_order_relaxed);
  detail::schedule_hook.store(seed ? disturb : nullptr, std::memory_order_relaxed);
}

bool is_perturbed() { return has_seed.load(std::memory_order_relaxed); }

bool one_in(uint32_t chances) { return next_random() % chances == 0; }

}  // namespace beans::observed
