// A schedule, and what a run under it leaves behind.
//
// The *plain* schedule lets a thread run until it waits, ends or spins, and then takes the next in a round.
// Any other is written as the few *turns* in which it departs from that. So a schedule is short, and still
// means something when a turn is left out.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/director.h"

namespace beans::explorer {

using detail::Step;

// At its pause of that number, thread `from` hands over to thread `to`.
struct Turn {
  uint32_t from = 0;
  uint32_t pause = 0;
  uint32_t to = 0;
  bool preempts = false;  // a thread that could have gone on is held up. It follows from the rest
};

struct Schedule {
  uint64_t seed = 0;  // for publication and random numbers. With 0, every task is published at its spawn
  std::vector<Turn> turns;

  size_t preemptions() const;
  // "SEED", and ",FROM.PAUSE.TO" for each turn.
  std::string text() const;
  static std::optional<Schedule> parse(std::string_view text);
};

// Of fixed size, so that it can lie in memory that a run shares with the process that judges it.
template <class T, size_t Capacity>
struct Log {
  // Null if it is full.
  T* add(const T& item) {
    is_cut = size == Capacity;
    return is_cut ? nullptr : &(items[size++] = item);
  }
  std::span<const T> all() const { return {items.data(), size}; }
  void clear() { size = 0, is_cut = false; }

  size_t size;
  bool is_cut;
  std::array<T, Capacity> items;
};

// One step, for the story of a failure.
struct Event {
  const void* who;  // a task, a thread, or null for `main`
  bool is_by_thread;
  Step step;
  bool is_held_up;  // it was about to take the step when another ran
  bool is_culprit;  // the report is about this access
  const void* subject;
  const Site* site;               // in Lean
  std::array<void*, 24> callers;  // in C++
};

// Accesses to memory are numbered in their order, so that a second run can stop at those that were at fault.
using Culprits = std::array<uint64_t, 2>;

struct Record {
  // In memory that a child process shares.
  static Record& create();
  void clear();

  uint64_t steps;
  std::chrono::nanoseconds duration;  // on the explorer's clock
  uint64_t choices;                   // pauses at which more than one thread could go on
  size_t unused_turns;                // of those prescribed
  bool is_endless;                    // it was stopped at the limit on steps
  Culprits culprits;
  Log<Turn, 1U << 16U> taken;
  Log<Turn, 1U << 14U> untried;  // all that could have been taken after the last prescribed one
  Log<Event, 1U << 17U> events;
};

}  // namespace beans::explorer
