// Turns the scheduler's hooks into trace events, and measures work and span.
//
// Work is the time that strands spend in tasks. A strand carries its span along: a task starts from
// its spawner's, and a `get` goes on from the greater of the two.
#include "runtime/scheduler/trace.h"

#include <beans/program.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/heap/thread.h"
#include "runtime/scheduler/strand.h"

namespace beans::detail {
namespace {

// A task that ran inline for less than this is shown only while there are few of them.
constexpr uint64_t kMinorNanoseconds = 20000;

Time trace_start;
// Statistics, so relaxed.
std::atomic<uint64_t> total_work = 0;
std::atomic<uint64_t> longest_span = 0;

uint64_t elapsed() { return (now() - trace_start).count(); }

// The running strand's state, with its time counted up to now.
StrandTrace& current() {
  StrandTrace& trace = this_strand().trace;
  const uint64_t time = elapsed();
  if (trace.depth != 0) {
    trace.span += time - trace.counted_to;
    trace.work += time - trace.counted_to;
  }
  trace.counted_to = time;
  return trace;
}

// The strand is about to leave its thread.
void close_outermost(StrandTrace& trace) {
  trace_log->record(
      {trace.outermost.kind, trace.outermost.site, trace.resumed_at, trace.counted_to - trace.resumed_at, 0},
      false);
  total_work.fetch_add(std::exchange(trace.work, 0), std::memory_order_relaxed);
}

void note_span(uint64_t span) {
  uint64_t longest = longest_span.load(std::memory_order_relaxed);
  while (span > longest && !longest_span.compare_exchange_weak(longest, span, std::memory_order_relaxed)) {
  }
}

bool is_written = false;  // only the thread that ends the program or the runtime touches it

void write_trace() {
  if (!is_tracing() || std::exchange(is_written, true)) return;
  if (running_strand() != nullptr && current().depth != 0) {
    StrandTrace& trace = current();
    close_outermost(trace);
    note_span(trace.span);
  }
  trace_log->finish(total_work.load(std::memory_order_relaxed), longest_span.load(std::memory_order_relaxed));
}

}  // namespace

void start_trace(std::string_view path) {
  if (path.empty()) return;
  trace_start = now();
  total_work.store(0, std::memory_order_relaxed);
  longest_span.store(0, std::memory_order_relaxed);
  trace_log = new TraceLog(std::string(path));
  is_written = false;
  // A program that fails, or exits early, is the one whose trace is most wanted.
  [[maybe_unused]] static const bool is_registered = (call_before_exit(write_trace), true);
}

void stop_trace() {
  write_trace();
  delete std::exchange(trace_log, nullptr);
}

void tracing::hand_over(uint64_t& span) { span = current().span; }

void tracing::join(uint64_t span) {
  StrandTrace& trace = current();
  trace.span = std::max(trace.span, span);
}

void tracing::steal() { trace_log->record({TraceKind::Steal, nullptr, elapsed(), 0, 0}, false); }

void trace_away(const Site* site, int rank, uint64_t duration, uint64_t bytes, uint64_t& span) {
  if (!is_tracing()) return;
  const uint64_t end = elapsed();
  trace_log->record({TraceKind::Away, site, end - std::min(end, duration), duration, bytes, rank}, false);
  total_work.fetch_add(duration, std::memory_order_relaxed);
  note_span(span += duration);
}

void TracedTask::begin(TraceKind kind, const Site* site, uint64_t span) {
  StrandTrace& trace = current();
  site_ = site;
  start_ = trace.counted_to;
  outer_span_ = std::exchange(trace.span, span);
  if (trace.depth++ != 0) return;
  trace.outermost = {.kind = kind, .site = site_};
  trace.resumed_at = start_;
}

void TracedTask::end() const {
  StrandTrace& trace = current();
  note_span(std::exchange(trace.span, outer_span_));
  if (--trace.depth == 0) return close_outermost(trace);
  const uint64_t start = std::max(start_, trace.resumed_at);
  const uint64_t duration = trace.counted_to - start;
  trace_log->record({TraceKind::Task, site_, start, duration, 0}, duration < kMinorNanoseconds);
}

void TracedPromotion::begin() {
  start_ = elapsed();
  marked_before_ = this_thread().marked_objects;
}

void TracedPromotion::end() const {
  const uint64_t marked = this_thread().marked_objects - marked_before_;
  const uint64_t duration = elapsed() - start_;
  if (marked != 0)
    trace_log->record({TraceKind::Promotion, site_, start_, duration, marked}, duration < kMinorNanoseconds);
}

void TracedPause::begin(TraceKind kind) {
  StrandTrace& trace = current();
  if (trace.depth != 0) close_outermost(trace);
  trace_log->record({kind, trace.outermost.site, trace.counted_to, 0, 0}, false);
}

void TracedPause::end() {
  StrandTrace& trace = this_strand().trace;
  trace.counted_to = trace.resumed_at = elapsed();
}

}  // namespace beans::detail
