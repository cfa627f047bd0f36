// The values of a function's variables along the path that is being written.
//
// A projection is not loaded where it stands. It remains a place in its cell until something could
// free or overwrite that, so each branch loads only what it uses. The fields of a cell that is to be
// reused remain places in its token even across calls, and then take no register there.
#pragma once

#include "compiler/codegen/statements.h"

namespace beans::codegen {

class Values {
 public:
  Values(Statements& out, const ir::Function& function)
      : out_(out), function_(function), values_(function.vars.size()) {}

  const Value& operator[](ir::VarId var) const { return values_[var.index]; }
  void define(ir::VarId var, Value value);
  // From here on the variable is read from the memory of `token`.
  void move_into(ir::VarId token, ir::VarId var, Value places);

  // These load places into C++ variables, and say whether there were any.
  bool load_from_cells() { return load(ir::VarId(), false); }
  bool load_from(ir::VarId token) { return load(token, false); }
  bool load_all() { return load(ir::VarId(), true); }

  struct Unloaded {
    ir::VarId var;
    ir::VarId token;  // invalid if it lies in a live cell
  };
  struct State {
    size_t changes = 0;
    std::vector<Unloaded> unloaded;
  };
  size_t change_count() const { return changes_.size(); }
  State save() const { return {changes_.size(), unloaded_}; }
  void restore(State state);

 private:
  void change(ir::VarId var, Value value);
  bool load(ir::VarId token, bool all);

  Statements& out_;
  const ir::Function& function_;
  std::vector<Value> values_;
  std::vector<Unloaded> unloaded_;
  std::vector<std::pair<ir::VarId, Value>> changes_;  // with the value before
};

}  // namespace beans::codegen
