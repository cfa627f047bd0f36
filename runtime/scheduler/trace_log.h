// The timeline as plain data, and what writes it out.
#pragma once

#include <beans/abi/observe.h>

#include <memory>
#include <string>

namespace beans::detail {

enum class TraceKind : uint8_t { Main, Task, Promotion, Away, Steal, Block, Yield };

struct TraceEvent {
  TraceKind kind;
  const Site* site;
  uint64_t start;  // nanoseconds
  uint64_t duration;
  uint64_t amount;  // the cells promoted, or the bytes that a task took away and brought back
  int rank = 0;     // where it ran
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
