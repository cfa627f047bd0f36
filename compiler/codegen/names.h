// How functions and data are spelt. No name depends on a position in the program, so an edit leaves the text
// of other functions as it was.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/codegen/text.h"
#include "compiler/lir/flow.h"

namespace beans::codegen {

// What the text of a function refers to.
struct Uses {
  std::vector<lir::FunctionId> callees;  // with those that it hands to the runtime
  std::vector<lir::DatumId> data;        // each once
  size_t size = 0;                       // in instructions
  bool is_named_outside = false;         // by static data, or by the part that holds the exports
};

class Names {
 public:
  explicit Names(const lir::Program& program);

  const Uses& uses(lir::FunctionId id) const { return uses_[id.index]; }
  // For the linker and for profiles: Lean's name, and a last component that makes it unique.
  const std::string& symbol(lir::FunctionId id) const { return symbols_[id.index]; }
  // In C++.
  const std::string& function(lir::FunctionId id) const { return identifiers_[id.index]; }
  // Each function has names of its own for its data, which stay the same when the contents change.
  std::string datum(lir::FunctionId user, lir::DatumId id) const;
  // An operand that is no register, as a constant expression.
  std::string constant(lir::FunctionId user, lir::Operand operand) const;

  const lir::Program& program;
  const lir::Needed needed;

 private:
  // By function.
  std::vector<Uses> uses_;
  std::vector<std::string> symbols_;
  std::vector<std::string> identifiers_;
  std::map<std::pair<lir::FunctionId, lir::DatumId>, size_t> ordinals_;
};

}  // namespace beans::codegen
