// The lists in which work waits for a worker. Each seat has one queue, and one more is shared.
//
// oneTBB cannot take an item back, nor say what it holds. So the work stays here, where any thread can take
// any of it, and oneTBB carries *offers*: each tells the worker that gets it to look at one queue.
#pragma once

#include <beans/abi/worker.h>

#include <array>

#include "runtime/base/alarm_clock.h"
#include "runtime/base/sync.h"

namespace beans::detail {

inline constexpr uint8_t kMaxPriority = 8;

// A task's place in the order in which Lean starts tasks: by priority, and then by age. Less is earlier.
class Rank {
 public:
  // Behind every task. It is the rank of `main`, which takes none of Lean's pool threads.
  Rank() = default;
  Rank(uint8_t priority, Time ready)
      : bits_(static_cast<uint64_t>(kMaxPriority - priority) << kTimeBits | (ready.count() & ~kOutOfTurn)) {}

  bool is_task() const { return bits_ != Rank().bits_; }
  uint8_t priority() const { return is_task() ? kMaxPriority - (bits_ >> kTimeBits) : 0; }

  // A task is out of turn if it may be doing work that Lean would not have started yet.
  Rank out_of_turn() const { return Rank(bits_ | kOutOfTurn); }
  bool is_in_turn() const { return (bits_ & kOutOfTurn) == 0; }

  bool operator==(const Rank&) const = default;
  bool operator<(const Rank& other) const { return bits_ < other.bits_; }
  bool operator<=(const Rank& other) const { return bits_ <= other.bits_; }

 private:
  static constexpr unsigned kTimeBits = 60;
  static constexpr uint64_t kOutOfTurn = 1;

  explicit Rank(uint64_t bits) : bits_(bits) {}

  uint64_t bits_ = UINT64_MAX;
};

// The lanes of a queue. Those that have not started have one for each priority, from kUnstarted on.
enum Lane : uint8_t {
  kWoken,     // what they waited for has come
  kResting,   // they have given way
  kAdmitted,  // they have not started, but Lean would be running them
  kUnstarted,
};
inline constexpr size_t kLaneCount = kUnstarted + kMaxPriority + 1;

using Lanes = uint16_t;
constexpr Lanes only(unsigned lane) { return 1U << lane; }
inline constexpr Lanes kDueLanes = only(kWoken) | only(kResting) | only(kAdmitted);
inline constexpr Lanes kUnstartedLanes = only(kLaneCount) - only(kUnstarted);

template <class Visit>
void for_each_lane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<Lane>(__builtin_ctz(lanes)));
}

class Queue;

// A job that has not started, or a strand that can go on. The lock of its queue guards it.
struct Entry : Link {
  std::atomic<Queue*> queue = nullptr;
  Rank rank;
  Time queued_at{};
  Lane lane = kWoken;
  bool is_watched = false;  // a program can tell whether it has run
};

enum class Offer : uint8_t {
  None,    // the queue is empty, and the next entry sends one
  Out,     // oneTBB or a thief has it
  Asking,  // a thief has it, and waits for an entry
};

// Whoever locks two takes the shared queue first. Only `occupied` and `offer` may be read without the lock.
class alignas(64) Queue : public SpinLock {
 public:
  Queue() {
    for (Link& lane : lanes_) lane = {&lane, &lane};
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // Relaxed: without the lock it is a hint, and an offer follows whatever it misses.
  Lanes occupied() const { return occupied_.load(std::memory_order_relaxed); }
  Entry* first(Lane lane) { return entry_at(lane, lanes_[lane].next); }
  Entry* last(Lane lane) { return entry_at(lane, lanes_[lane].previous); }
  Entry* after(const Entry& entry) { return entry_at(entry.lane, entry.next); }
  bool has_watched(Lane lane) const { return watched_[lane] != 0; }

  // Of the first entries of these lanes, the one for which `member` is least. Null if all are empty.
  template <class Key>
  Entry* least(Lanes lanes, Key Entry::*member) {
    Entry* best = nullptr;
    for_each_lane(lanes & occupied(), [&](Lane lane) {
      if (best == nullptr || first(lane)->*member < best->*member) best = first(lane);
    });
    return best;
  }

  void append(Entry& entry, Lane lane);
  void remove(Entry& entry);
  // Both queues are locked. The entry is in one or the other at all times.
  void move(Entry& entry, Queue& to, Lane lane);
  void watch(Entry& entry);

  // Sequentially consistent: a thief sets the offer and then the owner's flags, and the owner clears those
  // and then reads the offer. So the owner sees the request now, or at its next spawn or poll.
  Offer offer() const { return offer_.load(); }
  void set_offer(Offer offer) { offer_.store(offer); }
  // Makes it Out, and says whether the caller must send it.
  [[nodiscard]] bool make_offer();

 private:
  Entry* entry_at(Lane lane, Link* link) {
    return link != &lanes_[lane] ? static_cast<Entry*>(link) : nullptr;
  }
  void unlist(Entry& entry);

  std::atomic<Offer> offer_ = Offer::None;
  std::atomic<Lanes> occupied_ = 0;
  std::array<Link, kLaneCount> lanes_{};
  std::array<uint32_t, kLaneCount> watched_{};
};

// Locks the queue that holds the entry, and gives it. Null if a worker has taken the entry.
Queue* lock_queue_of(Entry& entry);

}  // namespace beans::detail
