// Copies a closed term, with all that it depends on, into a constant.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// An instruction whose arguments are all closed.
struct ClosedTerm {
  Instr instr;
  Variable variable;
  std::vector<const ClosedTerm*> args;
  bool is_heavy = false;  // it is costly, or holds a constant that may be large
  bool has_work = false;  // a part of it is costly, is not small, and is not a constant yet
  size_t size = 0;        // its instructions; only the library's work on short literals counts as small
  size_t copied = 1;      // the instructions that a constant would get for it, up to a bound
};

class ConstantWriter {
 public:
  // The constant is named after `owner`.
  ConstantWriter(const Function& owner, TypeId type, Span span);

  Function returning(const ClosedTerm& term);
  // For the scope of `join`, in the owner. `closed` has the term of each variable from outside the scope.
  Function returning(const Exit& join, const std::vector<const ClosedTerm*>& closed);

 private:
  VarId copy(const ClosedTerm& term);

  const Function& owner_;
  Function constant_;
  std::unordered_map<const ClosedTerm*, VarId> copied_;
};

}  // namespace beans::opt
