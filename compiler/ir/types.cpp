// Interning of types.
#include "compiler/ir/types.h"

#include <algorithm>
#include <array>
#include <utility>

namespace beans::ir {
namespace {

constexpr std::array<std::string_view, 21> kBuiltinNames = {
    "unit",   "world", "bool", "u8",    "u16", "u32", "u64", "f32", "f64",   "nat",    "int",
    "string", "array", "task", "thunk", "ref", "",    "",    "",    "token", "context"};

}  // namespace

std::string_view builtin_name(TypeKind kind) { return kBuiltinNames.at(static_cast<size_t>(kind)); }

TypeTable::TypeTable() {
  for (uint32_t kind = 0; kind <= kString.index; ++kind) intern(static_cast<TypeKind>(kind), {});
}

TypeId TypeTable::intern(TypeKind kind, std::vector<TypeId> args, std::string name) {
  std::string key = std::to_string(static_cast<int>(kind));
  for (TypeId arg : args) key += ',' + std::to_string(arg.index);
  key += ':' + name;
  auto [entry, is_new] = interned_.try_emplace(std::move(key), TypeId(types_.size()));
  if (is_new) types_.push_back({kind, std::move(args), std::move(name), {}});
  return entry->second;
}

TypeId TypeTable::applied(TypeKind kind, TypeId argument) { return intern(kind, {argument}); }

TypeId TypeTable::function(TypeId parameter, TypeId result) {
  return intern(TypeKind::Function, {parameter, result});
}

TypeId TypeTable::function(const std::vector<TypeId>& parameters, TypeId result) {
  for (size_t i = parameters.size(); i-- > 0;) result = function(parameters[i], result);
  return result;
}

TypeId TypeTable::builtin(std::string_view name, const std::vector<TypeId>& args) {
  const auto* found = std::find(kBuiltinNames.begin(), kBuiltinNames.end(), name);
  if (name.empty() || found == kBuiltinNames.end()) return intern(TypeKind::Opaque, args, std::string(name));
  return intern(static_cast<TypeKind>(found - kBuiltinNames.begin()), args);
}

TypeId TypeTable::declare_data(std::string name) {
  while (uint32_t earlier = data_name_uses_[name]++) name += '#' + std::to_string(earlier + 1);
  types_.push_back({TypeKind::Data, {}, std::move(name), {}});
  return TypeId(types_.size() - 1);
}

void TypeTable::define_data(TypeId type, std::vector<Constructor> constructors) {
  types_[type.index].constructors = std::move(constructors);
}

TypeId TypeTable::result_after(TypeId function, size_t count) const {
  for (; count > 0; --count) {
    if (kind(function) != TypeKind::Function) return {};
    function = types_[function.index].args[1];
  }
  return function;
}

bool TypeTable::is_counted(TypeId type) const {
  if (kind(type) != TypeKind::Data) return !is_scalar(kind(type));
  const auto& constructors = types_[type.index].constructors;
  return std::any_of(constructors.begin(), constructors.end(),
                     [](const Constructor& constructor) { return !constructor.fields.empty(); });
}

}  // namespace beans::ir
