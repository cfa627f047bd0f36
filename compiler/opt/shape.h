// Tells when two pieces of code are the same but for their names and places.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "compiler/opt/workspace.h"

namespace beans::opt {

// Equal functions count as one, so that `xs.map fun x => f x` is the same wherever it is written.
class Shapes {
 public:
  explicit Shapes(const Program& program) : program_(program) {}

  // Appends what `instr` does, without its arguments.
  void describe(const Instr& instr, TypeId type, Recipe& shape);
  Recipe of(const Function& function);
  // Gives equal values equal numbers.
  struct Numbering {
    std::function<uint32_t(VarId)> of;
    std::function<void(const Instr&)> add;
  };
  // The scope of a join point, which jumps to no outer one. What it computes from outside values alone counts
  // as one of those, since the same scope elsewhere may find it computed already.
  Recipe of_scope(const Function& function, const Exit& join, const Numbering& outside);

 private:
  void spell(const Function& function, const std::vector<Param>& params, const Block& code,
             const Numbering* outside, Recipe& shape);
  FunctionId representative(FunctionId id);

  const Program& program_;
  std::map<FunctionId, FunctionId> representatives_;
  std::map<Recipe, FunctionId> by_shape_;
};

}  // namespace beans::opt
