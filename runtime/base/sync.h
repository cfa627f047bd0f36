// What the runtime's protocols are built from: schedule points, a spin lock, and notes for
// ThreadSanitizer.
#pragma once

#include <beans/abi/observe.h>
#include <sched.h>

#include <atomic>

#if defined(__has_feature)
#define BEANS_HAS_FEATURE(feature) __has_feature(feature)
#else
#define BEANS_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_THREAD__) || BEANS_HAS_FEATURE(thread_sanitizer)
#define BEANS_TSAN 1
#include <sanitizer/tsan_interface.h>
extern "C" void __tsan_write_range(void* address, size_t bytes);
#else
#define BEANS_TSAN 0
#endif
#if defined(__SANITIZE_ADDRESS__) || BEANS_HAS_FEATURE(address_sanitizer)
#define BEANS_ASAN 1
#include <sanitizer/asan_interface.h>
#else
#define BEANS_ASAN 0
#endif

namespace beans::detail {

enum class Point : uint8_t {
  Step,  // the thread is about to touch something shared
  Spin,  // the thread cannot go on until another has run
};

// In an observed build, called at every schedule point if set. It perturbs or dictates the
// schedule, and may block the thread. Relaxed: it points to code.
inline std::atomic<void (*)(Point point)> schedule_hook = nullptr;

// Set with a hook that dictates the schedule, which then must not depend on addresses.
inline bool schedule_is_dictated = false;

BEANS_INLINE bool schedule_is_hooked() {
  return kObserved && schedule_hook.load(std::memory_order_relaxed) != nullptr;
}

BEANS_INLINE void schedule_point(Point point = Point::Step) {
  if constexpr (kObserved) {
    if (const auto hook = schedule_hook.load(std::memory_order_relaxed)) hook(point);
  }
}

BEANS_INLINE void relax_processor() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// One turn of a loop that waits for another thread, which may have lost its core.
inline void spin(unsigned turn) {
  constexpr unsigned kTurnsBeforeYield = 64;
  schedule_point(Point::Spin);
  if (turn < kTurnsBeforeYield) return relax_processor();
  sched_yield();
}

// A lock in one byte, held for a few instructions and never across a program's own code.
BEANS_INLINE bool try_lock_byte(bool& locked) {
  schedule_point();
  return !__atomic_exchange_n(&locked, true, __ATOMIC_ACQUIRE);  // pairs with unlock_byte
}

BEANS_INLINE void lock_byte(bool& locked) {
  for (unsigned turn = 0; !try_lock_byte(locked);) {
    // Relaxed: only spares the holder's cache the writes.
    do {
      spin(turn++);
    } while (__atomic_load_n(&locked, __ATOMIC_RELAXED));
  }
}

BEANS_INLINE void unlock_byte(bool& locked) {
  __atomic_store_n(&locked, false, __ATOMIC_RELEASE);  // pairs with try_lock_byte
}

class SpinLock {
 public:
  void lock() { lock_byte(locked_); }
  void unlock() { unlock_byte(locked_); }

 private:
  bool locked_ = false;
};

// Tell ThreadSanitizer that `item` passes through a container that it cannot see into.
BEANS_INLINE void note_sent([[maybe_unused]] void* item) {
#if BEANS_TSAN
  __tsan_release(item);
#endif
}

BEANS_INLINE void note_received([[maybe_unused]] void* item) {
#if BEANS_TSAN
  __tsan_acquire(item);
#endif
}

// To free memory is to write all of it, which only malloc would tell ThreadSanitizer by itself.
BEANS_INLINE void note_freed([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#if BEANS_TSAN
  __tsan_write_range(start, bytes);
#endif
}

}  // namespace beans::detail
