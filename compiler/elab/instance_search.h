// Type class resolution: depth first, with backtracking, local instances and output parameters.
#pragma once

#include <functional>

#include "compiler/elab/context.h"
#include "compiler/elab/environment.h"
#include "compiler/elab/unifier.h"

namespace beans::elab {

enum class Search : uint8_t {
  Found,
  Failed,
  Stuck,  // depends on a hole that is still open
};

struct SearchResult {
  Search outcome;
  const core::Term* term = nullptr;
};

// The fresh holes that an instance is applied to, and the class that it then gives.
struct Instantiation {
  const core::Term* term;
  const core::Term* type;
  core::Terms subgoals;  // the holes that are instances in turn
};
Instantiation instantiate(const core::Term* instance, const core::Term* type);

// Whether the class's parameter of that type is found by the search.
bool is_out_parameter(const core::Term* parameter_type);

bool is_visible(const Environment& environment, const Instance& instance, const Scope& scope);

// One search. Holes older than it are only read, so a goal such as `ToString ?a` is stuck.
class InstanceSearch {
 public:
  using Accept = std::function<bool(const core::Term* instance)>;

  // Throws CompileError at `span` when a search passes its limits.
  InstanceSearch(Environment& environment, Unifier& unifier, const Context& context, Span span);

  // Finds an instance, and fills the holes in the goal's output parameters.
  SearchResult find(const core::Term* goal);
  // Offers each instance in turn until one is accepted. Holes made since construction may be filled.
  bool enumerate(const core::Term* goal, const Accept& accept);
  bool is_stuck() const { return is_stuck_; }

  // Further limits which instances of the environment are tried.
  std::function<bool(const Instance&)> admits;

 private:
  struct Ancestor {
    const core::Term* goal;
    const Ancestor* outer;
    int depth;
  };

  bool solve(const core::Term* goal, const Local* locals, const Ancestor* ancestors, const Accept& accept);
  bool try_candidates(const core::Term* goal, const Local* locals, const Ancestor* ancestors,
                      const Accept& accept);
  bool try_instance(const core::Term* instance, const core::Term* type, const Ancestor& self,
                    const Local* locals, const Accept& accept);
  bool solve_all(core::Terms subgoals, const Local* locals, const Ancestor* ancestors,
                 const std::function<bool()>& accept);
  bool unify_exactly(const core::Term* a, const core::Term* b);
  bool has_own_holes(const core::Term* term) const;
  bool is_ready(const core::Term* goal) const;

  Environment& environment_;
  Unifier& unifier_;
  Context context_;
  Span span_;
  uint32_t first_own_hole_;
  int steps_ = 0;
  bool is_stuck_ = false;
};

}  // namespace beans::elab
