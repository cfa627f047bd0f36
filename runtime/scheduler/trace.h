// BEANS_TRACE: a timeline of tasks, and the work and span of the program. When it is off, each hook
// is one test of a flag, and none of them is on an inlined path.
#pragma once

#include <string_view>

#include "runtime/scheduler/trace_log.h"

namespace beans::detail {

// Changes only while the runtime is not running.
inline TraceLog* trace_log = nullptr;
inline bool is_tracing() { return BEANS_UNLIKELY(trace_log != nullptr); }

// Does nothing if the path is empty.
void start_trace(std::string_view path);
// Writes the trace, once no other thread is running. Every other way out of the program writes it too.
void stop_trace();

struct StrandTrace {
  uint64_t span = 0;        // the longest chain of work that leads to where the strand is
  uint64_t counted_to = 0;  // the time up to which `span` and the total work have been counted
  uint64_t work = 0;        // not yet in the total
  uint64_t resumed_at = 0;
  uint64_t depth = 0;  // of tasks on its stack
  TraceEvent outermost{};
};

namespace tracing {
void hand_over(uint64_t& span);
void join(uint64_t span);
void steal();
}  // namespace tracing

// What the running strand has done so far comes before the task's next part: its start, or its end.
inline void trace_handover(uint64_t& span) {
  if (is_tracing()) tracing::hand_over(span);
}

// The running strand goes on with the result of a finished task.
inline void trace_join(const uint64_t& span) {
  if (is_tracing()) tracing::join(span);
}

inline void trace_steal() {
  if (is_tracing()) tracing::steal();
}

// A task has just come back from another rank, where it took `duration`. That is added to its `span`.
void trace_away(const Site* site, int rank, uint64_t duration, uint64_t bytes, uint64_t& span);

// The run of a task or of `main`, which starts from `span`.
class TracedTask {
 public:
  TracedTask(TraceKind kind, const Site* site, const uint64_t& span) {
    if (is_tracing()) begin(kind, site, span);
  }
  ~TracedTask() {
    if (is_tracing()) end();
  }

 private:
  void begin(TraceKind kind, const Site* site, uint64_t span);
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

// A time in which the strand does not compute. It may end on another thread.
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
