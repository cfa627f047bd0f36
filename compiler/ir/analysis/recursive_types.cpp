// Searches the fields of a type.
#include "compiler/ir/analysis/recursive_types.h"

#include <unordered_set>
#include <vector>

namespace beans::ir {

bool is_recursive(const TypeTable& types, TypeId type) {
  std::unordered_set<TypeId> seen;
  std::vector<TypeId> pending{type};
  while (!pending.empty()) {
    const Type& next = types[pending.back()];
    pending.pop_back();
    for (const Constructor& constructor : next.constructors) {
      for (TypeId field : constructor.fields) {
        if (field == type) return true;
        if (types.kind(field) == TypeKind::Data && seen.insert(field).second) pending.push_back(field);
      }
    }
  }
  return false;
}

bool is_record(const TypeTable& types, TypeId type) {
  return types[type].constructors.size() == 1 && !is_recursive(types, type);
}

}  // namespace beans::ir
