// Lowering lifts each lambda out of the function that wrote it. This finds that function again.
#pragma once

#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// By function: whether it is a lambda that one instruction alone names, which so knows all its captures.
inline std::vector<bool> find_nested_lambdas(const Program& program) {
  const std::vector<uint32_t> references = count_references(program);
  std::vector<bool> is_nested(references.size());
  for (size_t id = 0; id < is_nested.size(); ++id) {
    const Function& function = program.functions[id];
    is_nested[id] = function.is_lambda && !function.is_constant() && references[id] == 1;
  }
  for (FunctionId root : roots(program)) is_nested[root.index] = false;
  return is_nested;
}

}  // namespace beans::opt
