// Random schedules. Each thread has a priority, and the highest that can run does. A run lowers the running
// thread's in one of three ways:
//
// - At a few steps that are drawn beforehand. This is PCT, of Burckhardt, Kothari, Musuvathi and Nagarakatte,
//   which finds a fault that needs d orderings among k steps of n threads once in n k^(d-1) runs or better.
// - At a few places in the source. A rare line is then as likely as one in a loop, however long that runs.
// - At any step, by chance, for faults that need many switches.
#pragma once

#include <cstdint>
#include <random>
#include <set>

namespace beans::explorer {

// SplitMix64's last step: every bit of the result depends on all of the argument.
inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

class Priorities {
 public:
  // `choices` is about how many a run has.
  Priorities(uint64_t seed, uint64_t choices) : random_(scramble(seed)), salt_(random_()) {
    const uint64_t way = random_() % 4;
    if (way == 0) {
      place_odds_ = 2U << random_() % 4;
      step_odds_ = 1U << random_() % 3;
    } else if (way == 1) {
      step_odds_ = 2U << random_() % 6;
    } else {
      for (uint64_t left = random_() % 5; left != 0; --left) change_points_.insert(random_() % (choices + 1));
    }
  }

  int64_t first() { return static_cast<int64_t>(random_() % kSpread); }
  int64_t lowest() { return --lowest_; }
  int64_t highest() { return ++highest_; }

  // The priority of the running thread from the choice of that number on.
  int64_t next(int64_t priority, uint64_t choice, uint64_t place) {
    if (change_points_.contains(choice)) return lowest();
    if (step_odds_ == 0 || scramble(place ^ salt_) % place_odds_ != 0 || random_() % step_odds_ != 0)
      return priority;
    // Not always the lowest, or the threads would only ever go round in one order.
    return random_() % 2 == 0 ? lowest() : first();
  }

 private:
  static constexpr int64_t kSpread = int64_t{1} << 32U;

  std::mt19937_64 random_;
  uint64_t salt_;
  std::set<uint64_t> change_points_;
  uint64_t place_odds_ = 1;
  uint64_t step_odds_ = 0;  // never
  int64_t lowest_ = 0;
  int64_t highest_ = kSpread;
};

}  // namespace beans::explorer
