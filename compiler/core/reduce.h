// Substitution, reduction and the types of terms.
#pragma once

#include <functional>
#include <utility>

#include "compiler/core/declaration.h"
#include "compiler/core/term.h"

namespace beans::core {

// Replaces variables all at once, renaming binders where needed. Applications of a substituted
// function of types are reduced.
class Substitution {
 public:
  void add(const Var* var, const Term* value);
  const Term* apply(const Term* term);

 private:
  const Term* rebuild(const Term* term);
  Var* bind(Var* var, const Term* let_value = nullptr);
  void bind(Pattern& pattern);

  std::vector<std::pair<const Var*, const Term*>> entries_;
  uint64_t domain_mask_ = 0;
  uint64_t value_mask_ = 0;
};

const Term* substitute(const Term* term, const Var* var, const Term* value);

// `head` applied to `arguments`, with as many of its lambdas as possible reduced.
const Term* beta(const Term* head, std::span<const Term* const> arguments);

// The same term with no filled hole in it. The types of its binders are rewritten in place.
const Term* fill_metas(const Term* term);

// The same term with each constant of its code mapped. The types of its binders stay as they are.
const Term* replace_constants(const Term* term,
                              const std::function<const Declaration*(const Declaration*)>& map);

// Whether `test` holds of some part of `term`, looking through filled holes and at binders' types.
bool any_part(const Term* term, const std::function<bool(const Term*)>& test);
bool mentions(const Term* term, const Var* var);
bool has_holes(const Term* term);

enum class Unfold : uint8_t {
  Nothing,    // only beta, let, and projections and matches of constructors
  Instances,  // also reducible definitions, instances and their projections
  Everything,
};

// Weak head normal form. It gives up, leaving the term as far as it came, after a fixed number of steps.
const Term* whnf(const Term* term, Unfold unfold = Unfold::Everything);

// One step: the head constant replaced by its value. Null if it has none that `unfold` allows.
const Term* unfold_head(const Term* term, Unfold unfold = Unfold::Everything);

// The type of a function of type `type` once it has `arguments`. Null if it takes fewer.
const Term* instantiate_pi(const Term* type, std::span<const Term* const> arguments);

// The type of a well-typed term; null where holes hide it.
const Term* type_of(const Term* term, Prelude& prelude);

// Whether values of `type` are types, propositions, or functions that give such.
bool is_type_former(const Term* type);

// Whether `term` is a type by a case distinction, of the program's own, that cannot be made yet.
bool is_computed_type(const Term* term);

// Whether values of `type` are proofs.
bool is_proposition(const Term* type);

}  // namespace beans::core
