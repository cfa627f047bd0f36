// The checked heap's record of who holds which range of an array that tasks fill.
#include <beans/abi/ranges.h>

#include <map>
#include <mutex>

#include "runtime/heap/observed.h"
#include "runtime/heap/thread.h"

namespace beans::observed {
namespace {

struct Range {
  size_t stop;
  uint64_t holder;  // zero once it has been given back
  size_t written = 0;
};

using Ranges = std::map<size_t, Range>;  // by start

class Ledger {
 public:
  // It is locked while this lives.
  explicit Ledger(uint64_t address) : lock_(mutex), address_(address), ranges(arrays()[address]) {}
  void forget() const { arrays().erase(address_); }

 private:
  static std::map<uint64_t, Ranges>& arrays() {
    static auto* const all = new std::map<uint64_t, Ranges>;  // threads may outlive statics
    return *all;
  }

  static inline std::mutex mutex;
  std::lock_guard<std::mutex> lock_;
  uint64_t address_;

 public:
  Ranges& ranges;
};

}  // namespace

void take_range(uint64_t address, size_t start, size_t stop) noexcept {
  if (!settings.check_heap || start == stop) return;
  const Ledger ledger(address);
  const auto after = ledger.ranges.lower_bound(stop);
  if (after != ledger.ranges.begin() && std::prev(after)->second.stop > start)
    fatal("checked heap: two tasks are lent the same element of an array");
  if (stop > as_array(from_bits(address))->capacity) fatal("checked heap: a range is lent beyond its array");
  ledger.ranges.emplace(start, Range{stop, detail::this_thread().owner});
}

void check_range(uint64_t address, size_t position) noexcept {
  if (!settings.check_heap) return;
  const Ledger ledger(address);
  const auto after = ledger.ranges.upper_bound(position);
  const auto found = after == ledger.ranges.begin() ? ledger.ranges.end() : std::prev(after);
  if (found == ledger.ranges.end() || position >= found->second.stop ||
      found->second.holder != detail::this_thread().owner)
    fatal("checked heap: an element of an array is written by a task that does not hold its range");
  if (position != found->first + found->second.written++)
    fatal("checked heap: a range is not written in order");
}

void give_back_range(uint64_t address, size_t start, size_t stop) noexcept {
  if (!settings.check_heap || start == stop) return;
  const Ledger ledger(address);
  const auto found = ledger.ranges.find(start);
  if (found == ledger.ranges.end() || found->second.written != stop - start)
    fatal("checked heap: a range is given back before all of it is written");
  found->second.holder = 0;
}

void close_ranges(uint64_t address, size_t size) noexcept {
  if (!settings.check_heap) return;
  const Ledger ledger(address);
  size_t covered = 0;
  for (const auto& [start, range] : ledger.ranges) covered += range.holder == 0 ? range.stop - start : 0;
  if (covered != size) fatal("checked heap: an array is closed before all its ranges are given back");
  ledger.forget();
}

}  // namespace beans::observed
