// BEANS_TRACE: a timeline of tasks, and the work and span of the program. When it is off, each hook
// is one test of a flag, and none of them is on an inlined path.
#pragma once

#include <beans/abi/task.h>

#include <string_view>

#include "runtime/heap/reports.h"

namespace beans::detail {

// Changes only while the runtime is not running.
inline TraceLog* trace_log = nullptr;
inline bool is_tracing() { return BEANS_UNLIKELY(trace_log != nullptr); }

// Does nothing if the path is empty.
void start_trace(std::string_view path);
// Writes the trace. With `is_quiet` no other thread is running, and tracing is turned off.
void stop_trace(bool is_quiet);

struct FiberTrace {
  uint64_t span = 0;        // the longest chain of work that leads to where the fiber is
  uint64_t counted_to = 0;  // the time up to which `span` and the total work have been counted
  uint64_t work = 0;        // not yet in the total
  uint64_t resumed_at = 0;
  uint64_t depth = 0;  // of tasks on its stack
  TraceEvent outermost{};
};

namespace tracing {
void hand_over(Task* task);
void join(const Task* task);
void steal();
}  // namespace tracing

// What the running fiber has done so far comes before the task's next part: its start, or its end.
inline void trace_handover(Task* task) {
  if (is_tracing()) tracing::hand_over(task);
}

// The running fiber goes on with the result of a finished task.
inline void trace_join(const Task* task) {
  if (is_tracing()) tracing::join(task);
}

inline void trace_steal() {
  if (is_tracing()) tracing::steal();
}

// The run of a task, or of `main` if it is null.
class TracedTask {
 public:
  explicit TracedTask(const Task* task) {
    if (is_tracing()) begin(task);
  }
  ~TracedTask() {
    if (is_tracing()) end();
  }

 private:
  void begin(const Task* task);
  void end() const;

  const Site* site_ = nullptr;
  uint64_t start_ = 0;
  uint64_t outer_span_ = 0;
};

class TracedPromotion {
 public:
  explicit TracedPromotion(const Site* site) : site_(site) {
    if (is_tracing()) begin();
  }
  ~TracedPromotion() {
    if (is_tracing()) end();
  }

 private:
  void begin();
  void end() const;

  const Site* site_;
  uint64_t start_ = 0;
  uint64_t marked_before_ = 0;
};

// A time in which the fiber does not compute. It may end on another thread.
class TracedPause {
 public:
  explicit TracedPause(TraceKind kind) {
    if (is_tracing()) begin(kind);
  }
  ~TracedPause() {
    if (is_tracing()) end();
  }

 private:
  static void begin(TraceKind kind);
  static void end();
};

}  // namespace beans::detail
