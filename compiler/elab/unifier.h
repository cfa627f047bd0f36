// Definitional equality, which fills holes and can take that back.
//
// Proofs are not checked, so equations between values inside types, such as the sizes in
// `Fin (n + 0)` and `Fin n`, are taken on trust when they cannot be shown. Only different literals
// clash. Instance search is exact, since there the values choose the code that runs.
#pragma once

#include "compiler/core/reduce.h"

namespace beans::elab {

class Unifier {
 public:
  struct Mode {
    core::Unfold unfold = core::Unfold::Everything;
    uint32_t first_assignable = 0;  // holes with a smaller id are left alone
  };

  // Changes nothing if it fails.
  bool unify(const core::Term* a, const core::Term* b);
  // Whether `unify` would succeed.
  bool can_unify(const core::Term* a, const core::Term* b);
  void assign(core::Meta* meta, const core::Term* value);

  size_t mark() const { return trail_.size(); }
  void undo(size_t mark);
  // The holes filled since the last call. Valid until the next is filled.
  std::span<core::Meta* const> take_newly_filled();

  Mode mode;
  // Set when a comparison failed at a hole that it may not fill, so it may succeed later.
  bool stuck = false;

 private:
  using Term = core::Term;

  bool equal(const Term* a, const Term* b);
  bool attempt(const Term* a, const Term* b);
  bool is_assignable(const Term* term) const;
  bool equal_flexible(const Term* flexible, const Term* other);
  bool assign_checked(core::Meta* meta, const Term* value);
  bool equal_binders(const Term* a, const Term* b);
  bool equal_rigid(const Term* a, const Term* b);
  bool equal_arguments(const Term* a, const Term* b);
  bool equal_on_trust(const Term* a, const Term* b);
  bool equal_offsets(const Term* a, const Term* b);
  bool equal_unfolded(const Term* a, const Term* b);
  const Term* unfold(const Term* term);
  bool unfolds_to(const Term* term, const core::Declaration* head);

  std::vector<core::Meta*> trail_;
  size_t reported_ = 0;  // how much of the trail `take_newly_filled` has given
  int fuel_ = 0;
};

// Whether `term` is an unfilled hole, or one applied to arguments.
bool is_unknown(const core::Term* term);

// Whether `term` holds a computed type that filling a hole may decide.
bool awaits_computed_type(const core::Term* term);

// Appends the unfilled holes of `term`.
void collect_holes(const core::Term* term, std::vector<const core::Meta*>& holes);

}  // namespace beans::elab
