// The C++ types that hold several slots, as a result or as an array's element.
#pragma once

#include <map>
#include <string>

#include "compiler/codegen/text.h"
#include "compiler/lir/lir.h"

namespace beans::codegen {

class Structures {
 public:
  // Unit, the only slot's type, or a structure with the members s0, s1 and so on.
  std::string packed_type(const lir::Slots& slots);
  std::string pack(const lir::Slots& slots, const Expressions& values);
  // Of the structures that were asked for.
  std::string definitions() const;

 private:
  std::map<std::string, lir::Slots> by_name_;
};

}  // namespace beans::codegen
