// Writes the statistics: totals, and for each kind of cost the source lines that have most of it.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "runtime/heap/reports.h"

namespace beans::detail {
namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kLinesPerTable = 10;

constexpr std::array<const char*, kEventCount> kEventNames = {
    "allocs",        "frees",           "reuses",     "reuse_misses", "copies",
    "copied_bytes",  "plain_ops",       "atomic_ops", "promoted",     "reclaimed",
    "tasks_spawned", "tasks_published", "scanned",    "big_numbers",  "indirect_calls"};

struct Place {
  const Site* site;
  EventCounts counts;
};

// Inlining and specialisation make several sites of one place.
std::vector<Place> merge_places(const Statistics& statistics) {
  std::map<std::tuple<std::string_view, uint32_t, uint32_t>, Place> merged;
  for (const auto& [site, counts] : statistics.sites) {
    if (site == nullptr) continue;
    merged.try_emplace({site->file, site->line, site->column}, Place{site, {}})
        .first->second.counts.add(counts);
  }
  std::vector<Place> places;
  for (const auto& entry : merged) {
    if (entry.second.counts.counts != EventCounts().counts) places.push_back(entry.second);
  }
  return places;
}

// Roughly what a place costs beyond plain counting, and then what it allocates: the order of the JSON list.
std::pair<uint64_t, uint64_t> cost(const EventCounts& counts) {
  return {counts[Event::CopiedBytes] / 8 + counts[Event::Copy] + counts[Event::ReuseMiss] +
              counts[Event::AtomicOp] + counts[Event::Promotion] + counts[Event::Scanned] / 8 +
              counts[Event::BigNumber],
          counts[Event::Alloc]};
}

void put_counts(nlohmann::ordered_json& object, const EventCounts& counts) {
  for (size_t i = 0; i != kEventCount; ++i) object[kEventNames[i]] = counts.counts[i];
}

void write_json(const Statistics& statistics, std::vector<Place> places, const char* path) {
  nlohmann::ordered_json report{{"version", kFormatVersion}};
  put_counts(report, statistics.totals);
  report["leaked"] = statistics.leaked;
  report["peak_live"] = statistics.peak_live;
  report.update(nlohmann::ordered_json::parse(appendix().json));
  report["sites"] = nlohmann::ordered_json::array();
  std::stable_sort(places.begin(), places.end(),
                   [](const Place& a, const Place& b) { return cost(a.counts) > cost(b.counts); });
  for (const auto& [site, counts] : places) {
    nlohmann::ordered_json entry{{"site", describe(site)},
                                 {"function", site->function != nullptr ? site->function : ""}};
    put_counts(entry, counts);
    report["sites"].push_back(std::move(entry));
  }
  std::ofstream file(path);
  file << report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n' << std::flush;
  if (!file) fatal(("cannot write the statistics to " + std::string(path)).c_str());
}

std::string amount(uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

template <class Explain>
void print_worst(const char* title, std::vector<Place> places, Event event, Explain explain) {
  std::erase_if(places, [&](const Place& place) { return place.counts[event] == 0; });
  if (places.empty()) return;
  std::stable_sort(places.begin(), places.end(),
                   [&](const Place& a, const Place& b) { return a.counts[event] > b.counts[event]; });
  std::fprintf(stderr, "\n%s\n", title);
  for (size_t i = 0; i != std::min(places.size(), kLinesPerTable); ++i) {
    const auto& [site, counts] = places[i];
    std::fprintf(stderr, "  %s: %s", describe(site).c_str(), explain(counts).c_str());
    if (site->function != nullptr) std::fprintf(stderr, " (in %s)", site->function);
    std::fputc('\n', stderr);
  }
  if (places.size() > kLinesPerTable)
    std::fprintf(stderr, "  and %zu more\n", places.size() - kLinesPerTable);
}

void print_tables(const Statistics& statistics, const std::vector<Place>& places) {
  using std::to_string;
  const auto print_total = [](const char* name, uint64_t count) {
    std::fprintf(stderr, "%-16s %14" PRIu64 "\n", name, count);
  };
  for (size_t i = 0; i != kEventCount; ++i) print_total(kEventNames[i], statistics.totals.counts[i]);
  print_total("leaked", statistics.leaked);
  print_total("peak_live", statistics.peak_live);
  print_worst("Copies of a shared array or string", places, Event::CopiedBytes,
              [](const EventCounts& counts) {
                return amount(counts[Event::Copy], "copy", "copies") + ", " +
                       amount(counts[Event::CopiedBytes], "byte", "bytes");
              });
  print_worst("Reuse that found its cell shared", places, Event::ReuseMiss, [](const EventCounts& counts) {
    const uint64_t misses = counts[Event::ReuseMiss];
    const uint64_t tries = misses + counts[Event::Reuse];
    return to_string(misses) + " of " + to_string(tries) + ", " + to_string(misses * 100 / tries) + "%";
  });
  print_worst("Cells promoted", places, Event::Promotion,
              [](const EventCounts& counts) { return amount(counts[Event::Promotion], "cell", "cells"); });
  print_worst("Array elements scanned for promotion", places, Event::Scanned, [](const EventCounts& counts) {
    return amount(counts[Event::Scanned], "element", "elements");
  });
  print_worst("Big numbers made", places, Event::BigNumber, [](const EventCounts& counts) {
    return amount(counts[Event::BigNumber], "number", "numbers");
  });
  print_worst("Calls of an unknown closure", places, Event::IndirectCall,
              [](const EventCounts& counts) { return amount(counts[Event::IndirectCall], "call", "calls"); });
  print_worst("Atomic operations", places, Event::AtomicOp, [](const EventCounts& counts) {
    return to_string(counts[Event::AtomicOp]) + " atomic, " + to_string(counts[Event::PlainOp]) + " plain";
  });
}

}  // namespace

Appendix& appendix() {
  static auto* const instance = new Appendix;  // a library writes its statistics after statics have died
  return *instance;
}

std::string describe(const Site* site) {
  if (site == nullptr) return "an unknown place";
  return std::string(site->file) + ":" + std::to_string(site->line) + ":" + std::to_string(site->column);
}

std::string describe_with_function(const Site* site) {
  const bool has_function = site != nullptr && site->function != nullptr && *site->function != '\0';
  return has_function ? describe(site) + " (in " + site->function + ")" : describe(site);
}

void write_statistics(const Statistics& statistics, const char* path) {
  if (path != nullptr && *path != '\0') return write_json(statistics, merge_places(statistics), path);
  print_tables(statistics, merge_places(statistics));
  std::fputs(appendix().text.c_str(), stderr);
}

}  // namespace beans::detail
