// Searches the fields of a type.
#include "compiler/ir/analysis/recursive_types.h"

#include <unordered_set>
#include <utility>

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

std::vector<bool> find_recursive(const TypeTable& types, const std::vector<bool>& cut) {
  Graph contains(types.size());
  for (uint32_t type = 0; type < types.size(); ++type) {
    for (const Constructor& constructor : types[TypeId(type)].constructors) {
      for (TypeId field : constructor.fields) {
        if (!cut[field.index]) contains[type].push_back(field.index);
      }
    }
  }
  return find_components(contains).on_cycle;
}

bool is_record(const TypeTable& types, TypeId type) {
  return types[type].constructors.size() == 1 && !is_recursive(types, type);
}

Graph parts_of_types(const TypeTable& types) {
  Graph parts(types.size());
  for (size_t id = 0; id < parts.size(); ++id) {
    const Type& type = types[TypeId(id)];
    if (type.kind == TypeKind::Function) continue;
    for (TypeId arg : type.args) parts[id].push_back(arg.index);
    for (const Constructor& constructor : type.constructors) {
      for (TypeId field : constructor.fields) parts[id].push_back(field.index);
    }
  }
  return parts;
}

std::vector<bool> types_holding(const TypeTable& types, bool (*is_wanted)(TypeKind)) {
  std::vector<bool> wanted(types.size());
  for (size_t id = 0; id < wanted.size(); ++id) wanted[id] = is_wanted(types.kind(TypeId(id)));
  return reaching(parts_of_types(types), std::move(wanted));
}

}  // namespace beans::ir
