// The table of primitives. Each is the function of its name in <beans/abi>.
//
// The rows stand in primitives_*.def. After the name and the signature come those members of Row that apply:
//
//   BEANS_PRIMITIVE(array_get, "(&array<a>, &nat) -> &a", .traits = kConstantTime)
//   BEANS_PRIMITIVE(nat_eq, "(&nat, &nat) -> bool", .traits = kHasSmallForm, .fold = Fold::Equal)
//   BEANS_PRIMITIVE(thunk_pure, "(a) -> thunk<a>", .effects = kAllocates)
//
// A type is a built-in or opaque name with its arguments, `fn<parameters..., result>`, or a variable
// of one letter. `&` marks a borrowed parameter, or a result that is borrowed from the first
// argument. A primitive with a `world` parameter has the effect kActs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/effects.h"
#include "compiler/ir/types.h"

namespace beans::ir {

enum class Prim : uint16_t {
#define BEANS_PRIMITIVE(name, ...) name,
#include "compiler/ir/primitives.def"
#undef BEANS_PRIMITIVE
};

// What else the passes know of a primitive.
enum Trait : uint16_t {
  kFresh = 1U << 0,          // its result is unique and single-threaded
  kHasUniqueForm = 1U << 1,  // NAME_unique does the same for a first argument that is known to be unique
  kHasSmallForm = 1U << 2,   // NAME_small does the same for numbers that fit a word
  kMayOverflow = 1U << 3,    // NAME_small also says whether its result fits one
  kSmallResult = 1U << 4,    // its result is a Nat or Int that always fits a word
  kConstantTime = 1U << 5,   // as do all primitives from scalars to a scalar
  kOneElement = 1U << 6,     // an update that takes constant time, but for a copy and for growth
  kKeepsSize = 1U << 7,      // an update whose result has the size of its first argument
  kTestsCount = 1U << 8,     // looks at its argument's count, which means something only to an owner
  kForces = 1U << 9,         // may run the closure of the task or thunk that it is given
  kAsksIdentity = 1U << 10,  // its result depends on which task runs it
  kWaitsForTask = 1U << 11,
  kSlow = 1U << 12,         // a call of the C library: constant time, but many times that of arithmetic
  kNamesPlace = 1U << 13,   // the report of a panic or a deadlock may have to say where it was called
  kActsWithin = 1U << 14,   // it takes a world, but changes only the values that it is given
  kBriefReport = 1U << 15,  // it writes one line; a poll after it would keep its loop from being vectorised
};

constexpr Trait operator|(Trait a, Trait b) { return static_cast<Trait>(uint16_t{a} | uint16_t{b}); }

// How fold.cpp computes the result from literals. It is then brought into the range of the result's type.
enum class Fold : uint8_t {
  Never,
  Convert,
  Negate,
  NegateSuccessor,
  Magnitude,
  Add,
  Sub,
  Mul,
  Div,
  Mod,
  Power,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Equal,
  Less,
  AtMost,
  Scientific,  // digits, whether the exponent is negative, and the exponent
};

struct Row {
  std::string_view name;
  std::string_view signature;
  Effect effects{};
  Trait traits{};
  Fold fold = Fold::Never;
};

struct TypePattern {
  std::string name;
  std::vector<TypePattern> args;
  bool borrowed = false;

  bool is_variable() const { return name.size() == 1; }
  // A fixed number of bits, or none.
  bool is_scalar() const;
};

struct Primitive : Row {
  std::vector<TypePattern> params;
  TypePattern result;
  std::string variables;  // the signature's type variables, in alphabetical order
  // An import, which a program adds to the table: its name is that of a C function.
  bool is_import = false;
  bool can_fail = false;  // it gives an IO result of <lean/lean.h>, and may raise an error

  bool has(Effect any_of) const { return (effects & any_of) != 0; }
  bool has(Trait any_of) const { return (traits & any_of) != 0; }
  // It only computes a scalar from scalars.
  bool is_on_scalars() const;
};

// In the order of Prim.
const std::vector<Primitive>& all_primitives();
inline const Primitive& primitive(Prim which) { return all_primitives()[static_cast<size_t>(which)]; }
// For names that come from text: a `.lrc` file, or the prelude's `@[extern]`.
std::optional<Prim> find_primitive(std::string_view name);

// See import_of in border.h.
Prim add_import(const std::string& symbol, const std::string& signature, bool can_fail);

// Whether a use with these types fits the signature. If so, `bindings` holds the type of each of
// Primitive::variables.
bool match_signature(const Primitive& primitive, const TypeTable& types, const std::vector<TypeId>& args,
                     TypeId result, std::vector<TypeId>& bindings);

}  // namespace beans::ir
