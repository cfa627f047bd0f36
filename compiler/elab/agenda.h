// Work that must wait until more types are known: instances, coercions and whole terms.
#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <map>

#include "compiler/elab/context.h"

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

  // Trying again is pointless until one of these is filled.
  std::vector<const core::Meta*> blockers;
  struct Tried {
    bool patiently = false;
    bool by_force = false;
    int defaults_down_to = std::numeric_limits<int>::max();
  } tried;

  uint32_t number = 0;
};

class Agenda {
 public:
  struct Mark {
    uint32_t next_number;
    size_t changes;
  };

  Pending* add(Pending pending);
  // The open work from `floor` on, oldest first. Forgets what was tried where a blocker is filled.
  std::vector<Pending*> open();
  // To be called before what was tried on `pending` changes, so that `undo` can forget it.
  void touch(Pending* pending) { changed_.push_back(pending); }

  uint32_t next_number() const { return static_cast<uint32_t>(all_.size()); }
  Mark mark() const { return {next_number(), changed_.size()}; }
  void undo(Mark mark);

  // Work with a smaller number belongs to an enclosing term, and is left alone.
  uint32_t floor = 0;

 private:
  std::deque<Pending> all_;
  std::map<uint32_t, Pending*> open_;
  std::vector<Pending*> changed_;
};

}  // namespace beans::elab
