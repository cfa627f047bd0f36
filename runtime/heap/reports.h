// The statistics and the timeline as plain data, and what writes them out.
#pragma once

#include <beans/abi/observe.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace beans::detail {

struct EventCounts {
  std::array<uint64_t, kEventCount> counts{};

  uint64_t& operator[](Event event) { return counts[static_cast<size_t>(event)]; }
  uint64_t operator[](Event event) const { return counts[static_cast<size_t>(event)]; }
  void add(const EventCounts& other) {
    for (size_t i = 0; i != kEventCount; ++i) counts[i] += other.counts[i];
  }
};

struct Statistics {
  EventCounts totals;
  uint64_t leaked = 0;
  uint64_t peak_live = 0;
  std::vector<std::pair<const Site*, EventCounts>> sites;  // a place may occur more than once
};

// "FILE:LINE:COL".
std::string describe(const Site* site);

// As JSON to `path`, or as tables on standard error if that is null or empty.
void write_statistics(const Statistics& statistics, const char* path);

enum class TraceKind : uint8_t { Main, Task, Promotion, Steal, Block, Yield };

struct TraceEvent {
  TraceKind kind;
  const Site* site;
  uint64_t start;  // nanoseconds
  uint64_t duration;
  uint64_t objects;  // promoted
};

// Collects the events of all threads while the program runs.
class TraceLog {
 public:
  explicit TraceLog(const std::string& path);
  ~TraceLog();

  // Never waits. An event is dropped and counted if the thread's queue is full, or if it is `minor`
  // and the thread has had its share of those.
  void record(const TraceEvent& event, bool minor);
  // Writes the file, and a summary on standard error.
  void finish(uint64_t work, uint64_t span);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace beans::detail
