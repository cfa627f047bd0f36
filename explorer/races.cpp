// Each word of memory has a list of the accesses that a later one could still race with.
#include "explorer/races.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "explorer/steps.h"
#include "runtime/base/source_lines.h"

namespace beans::explorer {
namespace {

constexpr uintptr_t kWordBytes = 8;
constexpr uintptr_t kPageWords = 512;

bool is_tracked(const Actor& self) {
  return is_tracking_races && (self.runs_program() || !detail::is_directed());
}

void join(VectorClock& into, const VectorClock& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t i = 0; i != from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
bool releases(int order) { return order >= __ATOMIC_RELEASE; }

bool writes(Step step) { return step != Step::PlainRead && step != Step::Load; }
bool is_atomic(Step step) { return step == Step::Load || step == Step::Store || step == Step::Update; }

struct Earlier {
  uint64_t number;
  const void* caller;
  uint32_t actor;
  uint32_t time;
  uint32_t next;  // 0 at the end
  Step step;
  uint8_t bytes;  // one bit for each of the word's
};

std::string noun_for(Step step) {
  if (step == Step::Free) return "a free";
  return std::string(is_atomic(step) ? "an atomic " : "a ") + (writes(step) ? "write" : "read");
}

// A user's program gets its places from the story instead, which knows the whole stack.
std::string lines_of(const void* first, const void* second) {
  std::string text;
  if (detail::is_directed()) return text;
  detail::SourceFrames frames(std::array{first, second});
  for (detail::SourceFrame frame{}; frames.next(frame);)
    text += std::string(frame.address == 0 ? "\n  earlier: " : "\n  later: ").append(frame.line);
  return text;
}

[[noreturn]] void report(const Earlier& earlier, const Earlier& later) {
  current_run().record->culprits = {earlier.number, later.number};
  const std::string fault = earlier.step != Step::Free
                                ? "data race: nothing orders " + noun_for(later.step) + " after " +
                                      noun_for(earlier.step) + " of the same memory on another thread"
                            : later.step == Step::Free ? "double free"
                                                       : "use after free: " + noun_for(later.step);
  fatal((fault + lines_of(earlier.caller, later.caller)).c_str());
}

class Shadow {
 public:
  std::unordered_map<const void*, VectorClock> released;
  uint64_t last_number = 0;

  void check(const Actor& self, uintptr_t word, Earlier later) {
    uint32_t& head = list_of(word);
    for (uint32_t* link = &head; *link != 0;) {
      const Earlier& earlier = accesses_[*link];
      const bool is_ordered = earlier.actor < self.clock.size() && earlier.time <= self.clock[earlier.actor];
      const bool conflicts =
          (writes(earlier.step) || writes(later.step)) && !(is_atomic(earlier.step) && is_atomic(later.step));
      if ((earlier.bytes & later.bytes) != 0 && (earlier.step == Step::Free || (conflicts && !is_ordered)))
        report(earlier, later);
      // Whatever would race with the earlier one races with this one too.
      const bool is_covered = is_ordered && (earlier.bytes & ~later.bytes) == 0 &&
                              (writes(later.step) || !writes(earlier.step)) &&
                              (!is_atomic(later.step) || is_atomic(earlier.step));
      if (is_covered) {
        unlink(*link);
      } else {
        link = &accesses_[*link].next;
      }
    }
    later.next = head;
    if (unused_.empty()) {
      head = accesses_.size();
      accesses_.push_back(later);
    } else {
      accesses_[head = unused_.back()] = later;
      unused_.pop_back();
    }
  }

  // Visits the words of the range that have been accessed, with their lists.
  template <class Visit>
  void for_each_list(const void* start, size_t bytes, Visit visit) {
    const uintptr_t first = reinterpret_cast<uintptr_t>(start) / kWordBytes;
    const uintptr_t end = (reinterpret_cast<uintptr_t>(start) + bytes + kWordBytes - 1) / kWordBytes;
    for (auto page = pages_.lower_bound(first / kPageWords); page != pages_.end(); ++page) {
      const uintptr_t base = page->first * kPageWords;
      if (base >= end) break;
      for (uintptr_t word = std::max(first, base); word != std::min(end, base + kPageWords); ++word) {
        if (page->second[word - base] != 0) visit(word, page->second[word - base]);
      }
    }
  }

  void unlink(uint32_t& link) {
    unused_.push_back(link);
    link = accesses_[link].next;
  }

  void clear() {
    released.clear();
    last_number = 0;
    pages_.clear();
    recent_ = {};
    accesses_.resize(1);
    unused_.clear();
  }

 private:
  using Page = std::array<uint32_t, kPageWords>;

  uint32_t& list_of(uintptr_t word) {
    auto& [number, page] = recent_[word / kPageWords % recent_.size()];
    if (page == nullptr || number != word / kPageWords) page = &pages_[number = word / kPageWords];
    return (*page)[word % kPageWords];
  }

  std::map<uintptr_t, Page> pages_;
  std::array<std::pair<uintptr_t, Page*>, 127> recent_{};
  std::vector<Earlier> accesses_{1};
  std::vector<uint32_t> unused_;
};

Shadow& shadow() {
  static auto* const instance = new Shadow;  // threads may outlive statics
  return *instance;
}

}  // namespace

void start_clock(Actor& actor, Actor* parent) {
  // A task learns what came before it from its own steps, and not from whoever happened to launch it.
  if (parent != nullptr && !(actor.is_runtimes && detail::is_directed())) {
    actor.clock = parent->clock;
    ++parent->clock[parent->number];
  }
  actor.clock.resize(actor.number + 1);
  actor.clock[actor.number] = 1;
}

void acquire(Actor& self, const void* key) { order_load(self, key, __ATOMIC_ACQUIRE); }

void release(Actor& self, const void* key) { order_store(self, key, __ATOMIC_RELEASE, true); }

void order_load(Actor& self, const void* address, int order) {
  if (!is_tracked(self)) return;
  if (const auto found = shadow().released.find(address); found != shadow().released.end())
    join(acquires(order) ? self.clock : self.seen_relaxed, found->second);
}

void order_store(Actor& self, const void* address, int order, bool is_update) {
  if (!is_tracked(self)) return;
  VectorClock& released = shadow().released[address];
  if (!is_update) released.clear();
  join(released, releases(order) ? self.clock : self.clock_at_fence);
  if (releases(order)) ++self.clock[self.number];
}

void order_fence(Actor& self, int order) {
  if (acquires(order)) join(self.clock, self.seen_relaxed);
  if (!releases(order)) return;
  self.clock_at_fence = self.clock;
  ++self.clock[self.number];
}

uint64_t number_event(Actor& self, Step step, const void* address) {
  const uint64_t number = ++shadow().last_number;
  const Culprits& culprits = current_run().plan.culprits;
  if (number == culprits[0] || number == culprits[1]) narrate_culprit(self, step, address);
  return number;
}

void check_access(Actor& self, const Access& access) {
  if (!is_tracked(self)) return;
  Earlier later{number_event(self, access.step, access.address),
                access.caller,
                self.number,
                self.clock[self.number],
                0,
                access.step,
                UINT8_MAX};
  if (access.step == Step::Free && access.bytes > kPageWords * kWordBytes) {
    return shadow().for_each_list(access.address, access.bytes, [&](uintptr_t word, uint32_t& /*list*/) {
      shadow().check(self, word, later);
    });
  }
  const uintptr_t end = reinterpret_cast<uintptr_t>(access.address) + access.bytes;
  for (auto start = reinterpret_cast<uintptr_t>(access.address); start != end;) {
    const uintptr_t count = std::min(end - start, kWordBytes - start % kWordBytes);
    later.bytes = ((1U << count) - 1) << start % kWordBytes;
    shadow().check(self, start / kWordBytes, later);
    start += count;
  }
}

bool was_accessed(const void* start, size_t bytes) {
  bool has_list = false;
  shadow().for_each_list(start, bytes, [&](uintptr_t /*word*/, uint32_t& /*list*/) { has_list = true; });
  return has_list;
}

void forget_accesses(const void* start, size_t bytes) {
  shadow().for_each_list(start, bytes, [](uintptr_t /*word*/, uint32_t& list) {
    while (list != 0) shadow().unlink(list);
  });
}

void forget_all_accesses() { shadow().clear(); }

}  // namespace beans::explorer
