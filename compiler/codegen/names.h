// How functions, data and groups of slots are spelt in C++.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/codegen/text.h"
#include "compiler/lir/lir.h"

namespace beans::codegen {

using Expressions = std::vector<std::string>;

class Names {
 public:
  explicit Names(const lir::Program& program) : program(program) {}

  std::string function(lir::FunctionId id) const;
  static std::string datum(uint64_t index) { return fmt::format("data{}", index); }
  // An operand that is no register, as a constant expression.
  std::string constant(lir::Operand operand) const;

  // The type that holds these slots as a result or an array's element: Unit, the only slot's type, or a
  // structure with the members s0, s1 and so on.
  std::string packed_type(const lir::Slots& slots);
  std::string pack(const lir::Slots& slots, const Expressions& values);
  static std::string members(const lir::Slots& slots);
  // The definitions of the structures that were asked for.
  const std::string& structures() const { return structures_.text(); }

  const lir::Program& program;

 private:
  Code structures_;
  std::map<std::string, std::string> by_members_;
};

}  // namespace beans::codegen
