// Carries trace events from the workers to a collecting thread, and writes them as Chrome's
// trace-event JSON.
#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "runtime/heap/reports.h"
#include "runtime/scheduler/trace_log.h"

namespace beans::detail {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr size_t kQueueCapacity = size_t{1} << 15U;
constexpr size_t kMinorEventsPerThread = 10000;
constexpr size_t kMaxEvents = 1000000;  // about what a viewer can load
constexpr std::array<const char*, 7> kKindNames = {"main",  "task",  "promotion", "away",
                                                   "steal", "block", "yield"};

struct Lane {
  boost::lockfree::spsc_queue<TraceEvent> queue{kQueueCapacity};
  std::atomic<uint64_t> dropped = 0;  // a statistic, so relaxed
  size_t minor_events = 0;            // the producer's
  std::deque<TraceEvent> collected;   // the collector's
};

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json to_json(const TraceEvent& event, size_t lane) {
  const std::string kind = kKindNames.at(static_cast<size_t>(event.kind));
  const bool is_instant = event.kind >= TraceKind::Steal;
  std::string name = kind;
  if (event.site != nullptr)
    name = event.kind == TraceKind::Task || event.kind == TraceKind::Away ? describe(event.site)
                                                                          : kind + " " + describe(event.site);
  Json json{{"name", name},          {"cat", kind}, {"ph", is_instant ? "i" : "X"}, {"ts", event.start / 1e3},
            {"pid", 1 + event.rank}, {"tid", lane}};
  if (!is_instant) json["dur"] = event.duration / 1e3;
  if (event.site != nullptr && event.site->function != nullptr)
    json["args"]["function"] = event.site->function;
  if (event.kind == TraceKind::Promotion) json["args"]["cells"] = event.amount;
  if (event.kind == TraceKind::Away) json["args"]["bytes"] = event.amount;
  return json;
}

// With work W and span S, a greedy schedule on p cores takes between max(W / p, S) and W / p + S.
Json predict_speed_ups(double work, double span) {
  Json bounds = Json::array();
  for (int cores = 4; cores <= 64; cores *= 2) {
    bounds.push_back({{"cores", cores},
                      {"at_least", work / ((work - span) / cores + span)},
                      {"at_most", work / std::max(work / cores, span)}});
  }
  return bounds;
}

}  // namespace

struct TraceLog::State {
  std::string path;
  std::ofstream file;
  uint64_t number = 0;
  std::mutex mutex;  // guards the rest
  std::condition_variable stopping;
  bool is_stopping = false;
  std::deque<Lane> lanes;
  size_t collected = 0;
  std::thread collector;

  Lane& own_lane() {
    thread_local Lane* lane = nullptr;
    thread_local uint64_t lane_of = 0;
    if (lane_of != number) {
      const std::lock_guard guard(mutex);
      lane = &lanes.emplace_back();
      lane_of = number;
    }
    return *lane;
  }

  void collect() {
    std::unique_lock guard(mutex);
    for (bool last = false; !last;) {
      last = stopping.wait_for(guard, std::chrono::milliseconds(5), [&] { return is_stopping; });
      for (Lane& lane : lanes) {
        lane.queue.consume_all([&](const TraceEvent& event) {
          if (collected == kMaxEvents) {
            lane.dropped.fetch_add(1, std::memory_order_relaxed);
          } else {
            lane.collected.push_back(event);
            ++collected;
          }
        });
      }
    }
  }

  // An event at a time, because a document of them all would take gigabytes.
  void write_events() {
    file << "{\"traceEvents\":[\n"
         << dump({{"name", "process_name"}, {"ph", "M"}, {"pid", 1}, {"args", {{"name", "beans"}}}});
    for (int rank = 1; rank < appendix().rank_count; ++rank) {
      const Json name{{"name", "rank " + std::to_string(rank)}};
      file << ",\n" << dump({{"name", "process_name"}, {"ph", "M"}, {"pid", 1 + rank}, {"args", name}});
    }
    for (size_t i = 0; i != lanes.size(); ++i) {
      const Json name{{"name", "worker " + std::to_string(i)}};
      file << ",\n"
           << dump({{"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", i + 1}, {"args", name}});
      for (const TraceEvent& event : lanes[i].collected) file << ",\n" << dump(to_json(event, i + 1));
    }
    file << "\n]";
  }
};

TraceLog::TraceLog(const std::string& path) : state_(std::make_unique<State>()) {
  static uint64_t logs = 0;
  state_->number = ++logs;
  state_->path = path;
  state_->file.open(path);
  if (!state_->file) fatal(("cannot write the trace to " + path).c_str());
  state_->collector = std::thread([this] { state_->collect(); });
}

TraceLog::~TraceLog() = default;

void TraceLog::record(const TraceEvent& event, bool minor) {
  Lane& lane = state_->own_lane();
  if ((minor && ++lane.minor_events > kMinorEventsPerThread) || !lane.queue.push(event)) {
    lane.dropped.fetch_add(1, std::memory_order_relaxed);
  }
}

void TraceLog::finish(uint64_t work, uint64_t span) {
  {
    const std::lock_guard guard(state_->mutex);
    state_->is_stopping = true;
    state_->stopping.notify_one();
  }
  state_->collector.join();
  const std::lock_guard guard(state_->mutex);
  uint64_t dropped = 0;
  for (const Lane& lane : state_->lanes) dropped += lane.dropped.load(std::memory_order_relaxed);
  span = std::max<uint64_t>(span, 1);
  work = std::max(work, span);
  const Json bounds = predict_speed_ups(work, span);
  state_->write_events();
  Json summary{{"version", kFormatVersion},
               {"dropped_events", dropped},
               {"work_ns", work},
               {"span_ns", span},
               {"predicted_speed_up", bounds}};
  summary.update(Json::parse(appendix().json));
  state_->file << ",\n\"otherData\":" << dump(summary) << "}\n" << std::flush;
  if (!state_->file) fatal(("cannot write the trace to " + state_->path).c_str());

  std::fprintf(stderr, "beans: wrote %s: %zu events, %zu dropped; work %.3f ms, span %.3f ms\n",
               state_->path.c_str(), state_->collected, static_cast<size_t>(dropped), work / 1e6, span / 1e6);
  std::fputs("beans: speed-up, predicted and not measured:", stderr);
  for (const Json& bound : bounds) {
    std::fprintf(stderr, " %d cores %.1f-%.1f%s", bound["cores"].get<int>(), bound["at_least"].get<double>(),
                 bound["at_most"].get<double>(), &bound == &bounds.back() ? "\n" : ",");
  }
}

}  // namespace beans::detail
