// Named constants: definitions, types and constructors.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/core/term.h"

namespace beans::core {

enum class DeclarationKind : uint8_t {
  Definition,  // has a value; recursion is by name, through Const
  Opaque,      // has none: a primitive, a built-in type, an axiom, a proposition
  Inductive,   // structures and classes too
  Constructor,
  Theorem,  // only the name is known
};

struct Attributes {
  bool is_inline = false;  // also `abbrev`
  bool no_inline = false;
  bool macro_inline = false;
  bool specialize = false;
  bool reducible = false;    // instance search sees through it
  bool irreducible = false;  // unifies with no other irreducible constant
  bool in_place = false;     // -- beans: in-place
  bool is_instance = false;
  bool is_class = false;
  bool is_private = false;
  bool is_protected = false;
  bool is_partial = false;  // never unfolded in types
  bool match_pattern = false;
  bool ignores_expected_type = false;  // elab_without_expected_type
  bool never_extract = false;
  bool is_cold = false;         // derived, to show or read a value
  bool extracts_closed = true;  // the option `compiler.extract_closed`, where it was declared
  std::string extern_name;
  std::string builtin;
  const Declaration* implemented_by = nullptr;  // if given with the declaration, and so for all its uses
};

struct Field {
  std::string name;
  const Declaration* projection = nullptr;
  const Declaration* parent = nullptr;  // the structure that this field holds whole, for `extends`
};

struct Declaration {
  DeclarationKind kind = DeclarationKind::Definition;
  std::string name;  // in full; the user's may repeat one of the prelude or of another module
  Span span;
  const Term* type = nullptr;
  const Term* term = nullptr;  // this constant as a term
  Attributes attributes;
  std::string refusal;  // why an Opaque one has no code, for a program that reaches it

  // Inductive. A constructor's type is Pi over the parameters and then over its fields.
  uint32_t parameter_count = 0;
  uint32_t index_count = 0;  // the arguments after the parameters, which each constructor chooses
  std::vector<const Declaration*> mutual_types;  // those declared together with it, itself included
  std::vector<const Declaration*> constructors;
  bool is_structure = false;
  std::vector<Field> fields;

  // A constructor or projection: its type, and its place among the constructors or the fields.
  // A projection is a Definition, `fun parameters self => Proj`.
  const Declaration* owner = nullptr;
  uint32_t index = 0;
  uint32_t field_count = 0;  // of a constructor

  bool is_projection() const { return kind == DeclarationKind::Definition && owner != nullptr; }

  // The value of a Definition, with its holes filled in. The prelude's are elaborated at the first
  // call, which throws CompileError for a faulty one. Null while it is being elaborated.
  const Term* value() const {
    if (elaborate_value) std::exchange(elaborate_value, nullptr)();
    return known_value;
  }
  mutable std::function<void()> elaborate_value;
  const Term* known_value = nullptr;
};

// The prelude, as later stages see it.
class Prelude {
 public:
  virtual ~Prelude() = default;
  // The prelude's constant of that full name, or null.
  virtual const Declaration* find(std::string_view name) = 0;
  // The same, but throws CompileError if there is none.
  const Declaration* get(std::string_view name);

  // The program's `initialize` constants, which are computed in this order before `main` starts.
  std::vector<const Declaration*> initializers;
  // What it marks with `@[export]`, each after its C name.
  std::vector<std::pair<std::string, const Declaration*>> exports;
};

}  // namespace beans::core
