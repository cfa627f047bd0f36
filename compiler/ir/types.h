// The IR's monomorphic types. They are interned, so equal types have equal handles.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ir/handle.h"

namespace beans::ir {

enum class TypeKind : uint8_t {
  Unit,   // also stands for whatever is erased
  World,  // has no bits; orders effects
  Bool,
  U8,
  U16,
  U32,
  U64,
  F32,
  F64,
  Nat,
  Int,
  String,
  Array,     // args: element
  Task,      // args: result
  Thunk,     // args: result
  Ref,       // args: content
  Opaque,    // another counted object of the runtime, by name: handle, mutex, promise<T>
  Function,  // args: parameter, result (curried)
  Data,      // name, constructors
  Token,     // λRC: the memory of a dead cell, or nothing. args: that cell's type
  Context,   // a value with one hole, for tail recursion modulo constructors. args: its type
};

// A fixed number of bits, or none, and no reference.
constexpr bool is_scalar(TypeKind kind) {
  using enum TypeKind;
  return kind == Unit || kind == World || kind == Bool || kind == U8 || kind == U16 || kind == U32 ||
         kind == U64 || kind == F32 || kind == F64;
}
// Of any size.
constexpr bool is_number(TypeKind kind) { return kind == TypeKind::Nat || kind == TypeKind::Int; }
// Used exactly once on each path.
constexpr bool is_linear(TypeKind kind) { return kind == TypeKind::Token || kind == TypeKind::Context; }

// The types without arguments, which every table holds.
inline constexpr TypeId kUnit{0}, kWorld{1}, kBool{2}, kU8{3}, kU16{4}, kU32{5}, kU64{6}, kF32{7}, kF64{8},
    kNat{9}, kInt{10}, kString{11};

struct Constructor {
  std::string name;  // without the type's name: "cons"
  std::vector<TypeId> fields;
};

struct Type {
  TypeKind kind = TypeKind::Unit;
  std::vector<TypeId> args;
  std::string name;                       // Opaque and Data: any text, such as "List Nat"
  std::vector<Constructor> constructors;  // Data
};

class TypeTable {
 public:
  TypeTable();

  // References stay valid while the table grows.
  const Type& operator[](TypeId type) const { return types_[type.index]; }
  TypeKind kind(TypeId type) const { return types_[type.index].kind; }
  size_t size() const { return types_.size(); }

  // Array, Task, Thunk, Ref, Token or Context of `argument`.
  TypeId applied(TypeKind kind, TypeId argument);
  TypeId array(TypeId element) { return applied(TypeKind::Array, element); }
  TypeId function(TypeId parameter, TypeId result);
  TypeId function(const std::vector<TypeId>& parameters, TypeId result);
  // The type written `name<args>`: "nat", "array", "task" and so on; any other name is Opaque.
  TypeId builtin(std::string_view name, const std::vector<TypeId>& args = {});

  // A new data type, declared before it is defined so that its fields can name it.
  // A name that is taken gets a numeric suffix.
  TypeId declare_data(std::string name);
  void define_data(TypeId type, std::vector<Constructor> constructors);

  // What a function of this type gives for `count` arguments; invalid if it takes fewer.
  TypeId result_after(TypeId function, size_t count) const;
  // Whether values can hold a reference as far as λRC is concerned: all but unit, world, bool,
  // fixed-width numbers, and data types whose constructors have no fields.
  bool is_counted(TypeId type) const;

 private:
  TypeId intern(TypeKind kind, std::vector<TypeId> args, std::string name = {});

  std::deque<Type> types_;
  std::unordered_map<std::string, TypeId> interned_;
  std::unordered_map<std::string, uint32_t> data_name_uses_;
};

// "nat", "array", "token"...; empty for Opaque, Function and Data.
std::string_view builtin_name(TypeKind kind);

}  // namespace beans::ir
