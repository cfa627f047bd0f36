// Takes the run-time leaves out of static values, to pass them from one function to another.
#pragma once

#include <vector>

#include "compiler/lower/value.h"

namespace beans::lower {

// Numbers the leaves from zero, as the parameters of a specialisation are.
class Renumbering {
 public:
  explicit Renumbering(ValueTable& values) : values_(values) {}

  const Value* parameter(ir::VarId operand, ir::TypeId type, const core::Var* var = nullptr) {
    if (operand.valid()) operands.push_back(operand);
    parameters.push_back({type, var});
    return values_.dynamic(ir::VarId(parameters.size() - 1), type);
  }

  const Value* renumber(const Value* value) {
    return values_.replace_leaves(value, renumbered_, [this](const Value* leaf) {
      return parameter(ir::VarId(leaf->index), leaf->type);
    });
  }

  struct RuntimeParameter {
    ir::TypeId type;
    const core::Var* var;
  };
  std::vector<RuntimeParameter> parameters;
  std::vector<ir::VarId> operands;  // for the first parameters; a closure lacks the others

 private:
  ValueTable& values_;
  ValueTable::Replacements renumbered_;
};

}  // namespace beans::lower
