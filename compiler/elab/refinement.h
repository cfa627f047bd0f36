// What the patterns of one alternative say about variables outside it.
//
// Matching `e : Expr t` against a constructor of `Expr .nat` shows that `t` is `.nat`, and matching a
// variable shows its value. Only types that need it are rewritten: the sizes of `Fin` and `Vector` are
// taken on trust anyway.
#pragma once

#include "compiler/elab/elaborator.h"

namespace beans::elab {

class Refinement {
 public:
  explicit Refinement(Elaborator& elaborator) : elaborator_(elaborator) {}

  // The value's type has the index `actual`, where the constructor, over `fields`, has `own`.
  void equate(const core::Term* actual, const core::Term* own, const core::Vars& fields);
  // The pattern matches `subject`. Names its parts if that is a variable on which `types` depend.
  void learn(const core::Term* subject, core::Pattern& pattern, const core::Terms& types);

  // The type as it is inside the alternative; itself if that makes no difference.
  const core::Term* refine(const core::Term* type);
  // Binds the variables in scope again, at their refined types.
  void rebind_locals();
  // `body`, of type `refine(type)` under those variables, as a term of `type`.
  const core::Term* close(const core::Term* body, const core::Term* type, Span span);

  // Whether the patterns met an indexed family, or changed a type.
  bool is_dependent = false;

 private:
  const core::Term* term_of(core::Pattern& pattern);

  Elaborator& elaborator_;
  std::vector<std::pair<core::Var*, const core::Term*>> equations_;
  std::vector<std::pair<core::Var*, const core::Term*>> rebound_;  // with their values
};

}  // namespace beans::elab
