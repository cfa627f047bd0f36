// A stress scenario: code that runs as a program's `main`, many times, under changing schedules.
#pragma once

#include <random>
#include <span>
#include <string_view>
#include <thread>

#include "stress/support.h"

namespace beans::stress {

using namespace support;

struct Round {
  uint64_t seed;
  unsigned workers;
  uint64_t scale;  // 1 is quick
};

struct Scenario {
  std::string_view name;
  void (*run)(const Round& round);
  bool starts_its_own_runtime = false;
};

std::span<const Scenario> heap_scenarios();
std::span<const Scenario> task_scenarios();

inline void expect(bool condition, const char* claim) {
  if (!condition) fatal((std::string("stress: expected ") + claim).c_str());
}

// The task leaves its worker, and another thread wakes it.
inline void park_briefly() {
  run_blocking([] {});
}

// Holds tasks until all of a group have come, so that what follows overlaps. It is relaxed: any
// order that it gave would hide a race from ThreadSanitizer. It gives up after a while, since
// there may be fewer workers than tasks.
class Rendezvous {
 public:
  explicit Rendezvous(unsigned group) : missing_(static_cast<int>(group)) {}

  void arrive() {
    missing_.fetch_sub(1, std::memory_order_relaxed);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (missing_.load(std::memory_order_relaxed) > 0 && std::chrono::steady_clock::now() < deadline) {
      poll();
      std::this_thread::yield();
    }
  }

 private:
  std::atomic<int> missing_;
};

// Runs `function(index, captures...)` in `count` tasks at once, and adds up what they give.
template <class Function, class... Captures>
uint64_t race(unsigned count, Function /*function*/, Captures... captures) {
  Rendezvous start(count);
  std::vector<Future<uint64_t>> tasks;
  tasks.reserve(count);
  const auto racer = [](Rendezvous* line, unsigned index, Captures... own) -> uint64_t {
    line->arrive();
    return Function()(index, std::move(own)...);
  };
  // The last task takes the caller's references, so that the tasks hold the only ones.
  for (unsigned i = 0; i + 1 < count; ++i) tasks.push_back(spawn(racer, &start, i, captures...));
  tasks.push_back(spawn(racer, &start, count - 1, std::move(captures)...));
  uint64_t total = 0;
  for (Future<uint64_t>& task : tasks) total += std::move(task).get();
  return total;
}

}  // namespace beans::stress
