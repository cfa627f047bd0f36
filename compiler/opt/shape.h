// Tells when two pieces of code are the same but for their names and places.
#pragma once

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

 private:
  FunctionId representative(FunctionId id);

  const Program& program_;
  std::map<FunctionId, FunctionId> representatives_;
  std::map<Recipe, FunctionId> by_shape_;
};

}  // namespace beans::opt
