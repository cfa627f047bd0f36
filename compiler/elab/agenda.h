// Work that must wait until more types are known: instances, coercions and whole terms.
//
// A piece of work stands in a queue for each way in which it has not been tried. Filling a hole that
// it waits for puts it back in all of them, so nothing is tried twice with the same knowledge.
#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <unordered_map>

#include "compiler/elab/context.h"
#include "compiler/elab/unifier.h"

namespace beans::elab {

// Each fills one hole, and is done once that is filled.
struct Pending {
  enum class Kind : uint8_t { Instance, Coercion, Term };

  Kind kind = Kind::Instance;
  core::Meta* hole = nullptr;
  Span span;
  Context context;
  Typed value;                                              // Coercion: what is to be converted
  std::function<Typed(const core::Term* expected)> resume;  // Term
  uint32_t number = 0;
};

enum class Effort : uint8_t {
  Patient,     // may postpone again
  Tentative,   // does not postpone, but an error is taken back
  LastResort,  // an error is reported
};

class Agenda {
 public:
  // Above every real priority: that of a goal whose default instances have not been looked at.
  static constexpr int kUnranked = std::numeric_limits<int>::max();

  struct Mark {
    uint32_t next_number;
    size_t taken;
  };

  explicit Agenda(Unifier& unifier) : unifier_(unifier) {}

  Pending* add(Pending pending);
  // Says that `pending` has had a patient try, and needs no other until a hole of `types` is filled.
  void wait(const Pending& pending, std::span<const core::Term* const> types);

  // Takes the oldest work that has not been tried with this effort; null if there is none.
  Pending* take(Effort effort);
  // Takes the oldest instance goal among those of the highest priority, and gives that priority.
  std::pair<Pending*, int> take_for_default();
  void rank_for_default(const Pending& pending, int priority) {
    by_priority_[priority].insert(pending.number);
  }
  std::vector<const Pending*> unfinished() const;

  uint32_t next_number() const { return static_cast<uint32_t>(all_.size()); }
  Mark mark() const { return {next_number(), taken_.size()}; }
  void undo(Mark mark);

  // Work with a smaller number belongs to an enclosing term, and is left alone.
  uint32_t floor = 0;

 private:
  using Queue = std::set<uint32_t>;
  struct FilledHole {
    uint32_t floor;
    const core::Meta* hole;
  };

  void wake(uint32_t number);
  void wake_for_filled_holes();
  Pending* take_from(Queue& queue);
  Queue& queue_for(Effort effort) { return by_effort_[static_cast<size_t>(effort)]; }

  Unifier& unifier_;
  std::deque<Pending> all_;
  Queue by_effort_[3];
  std::map<int, Queue, std::greater<>> by_priority_;
  // After an undo a number here may be stale, which only wakes something early.
  std::unordered_map<const core::Meta*, std::vector<uint32_t>> waiting_;
  std::vector<uint32_t> taken_;
  std::vector<FilledHole> filled_inside_;  // by rising floor
};

}  // namespace beans::elab
