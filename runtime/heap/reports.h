// The statistics as plain data, and what writes them out.
#pragma once

#include <beans/abi/observe.h>

#include <array>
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

// What a program that ran on several ranks adds to its statistics and its trace. It is set before they are
// written.
struct Appendix {
  std::string json = "{}";  // further members
  std::string text;
  int rank_count = 1;
};
Appendix& appendix();

// "FILE:LINE:COL".
std::string describe(const Site* site);
// The same, and " (in FUNCTION)".
std::string describe_with_function(const Site* site);

// As JSON to `path`, or as tables on standard error if that is null or empty.
void write_statistics(const Statistics& statistics, const char* path);

}  // namespace beans::detail
