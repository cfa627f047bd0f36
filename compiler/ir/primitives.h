// The table of primitives: operations that the runtime's headers implement under the same name.
//
// The rows stand in primitives_*.def, as BEANS_PRIMITIVE(name, signature, properties):
//
//   BEANS_PRIMITIVE(nat_add, "(&nat, &nat) -> nat", kPure)
//   BEANS_PRIMITIVE(array_get, "(&array<a>, &nat) -> &a", kPure)
//   BEANS_PRIMITIVE(array_push, "(array<a>, a) -> array<a>", kUpdates | kFresh)
//   BEANS_PRIMITIVE(task_spawn, "(fn<unit, a>, &nat) -> task<a>", kSpawns | kAllocates)
//
// A type is a built-in or opaque name with its arguments, `fn<parameters..., result>`, or a variable
// of one letter. `&` marks a borrowed parameter, or a result that is borrowed from the first
// argument. A primitive with a `world` parameter is an effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/types.h"

namespace beans::ir {

enum PrimitiveProperty : uint32_t {
  kPure = 0,
  kAllocates = 1U << 0,  // allocates even when its arguments are unique; big numbers and growth aside
  kUpdates = 1U << 1,    // updates its first argument in place if that is unique, and else copies it
  kFresh = 1U << 2,      // its result is unique and single-threaded
  kSpawns = 1U << 3,     // may create a task
  kShares = 1U << 4,     // may mark values multi-threaded or persistent, or run a closure
  kBlocks = 1U << 5,     // may wait for another task or for the outside world
  kKeep = 1U << 6,       // has no world, yet is never dropped, merged or moved: panic, trace
  kNoReturn = 1U << 7,
  kHasUniqueForm = 1U << 8,  // NAME_unique does the same for a first argument that is known to be unique
  kSmallResult = 1U << 9,    // its result is a Nat or Int that always fits a word
  kTestsCount = 1U << 10,    // looks at its argument's count, which means something only to an owner
};

struct TypePattern {
  std::string name;
  std::vector<TypePattern> args;
  bool borrowed = false;

  bool is_variable() const { return name.size() == 1; }
};

struct Primitive {
  std::string_view name;
  std::string_view signature;
  uint32_t properties = kPure;
  std::vector<TypePattern> params;
  TypePattern result;
  std::string variables;  // the signature's type variables, in alphabetical order
  bool takes_world = false;

  // Whether it has any of the properties in `mask`.
  bool has(uint32_t mask) const { return (properties & mask) != 0; }
};

const std::vector<Primitive>& all_primitives();
inline const Primitive& primitive(PrimitiveId id) { return all_primitives()[id.index]; }
// Invalid if there is none of this name.
PrimitiveId find_primitive(std::string_view name);

// Whether a use with these types fits the signature. If so, `bindings` holds the type of each of
// Primitive::variables.
bool match_signature(const Primitive& primitive, const TypeTable& types, const std::vector<TypeId>& args,
                     TypeId result, std::vector<TypeId>& bindings);

}  // namespace beans::ir
