// What can be told of terms and declarations without evaluating them. Every answer is cached.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/core/declaration.h"

namespace beans::lower {

// What a type's values are to the evaluator.
enum class Role : uint8_t {
  Value,
  Instance,     // of a class other than Decidable, or a function that gives such
  Polymorphic,  // a function that takes a type
  Type,         // a type or type constructor, or an instance whose fields a type depends on
  Erased,       // a proof, proposition or predicate, or a value that only indexes a type
};

struct Parameter {
  const core::Var* var = nullptr;
  Role role = Role::Value;
};

// The binders that a type spells out, and what follows them.
struct Signature {
  std::vector<Parameter> parameters;
  const core::Term* result = nullptr;
  Role result_role = Role::Erased;
};

struct FreeVariable {
  const core::Var* var = nullptr;
  bool at_run_time = false;  // occurs outside types too
};
using FreeVariables = std::vector<FreeVariable>;  // in the order of their ids

class TermFacts {
 public:
  Role role_of(const core::Term* type);
  const Signature& signature(const core::Declaration* declaration);
  const Signature& signature(const core::Var* var);

  const FreeVariables& free_variables(const core::Term* term);
  // Those of a LetRec's definitions, without its body.
  const FreeVariables& group_variables(const core::Term* let_rec);

  // Whether the term, after its lambdas, is a few applications and nothing else.
  bool is_trivial(const core::Term* term);
  // Whether a structure has a type or a polymorphic function in it, so that it exists only here.
  bool is_static_structure(const core::Declaration* type);
  // Makes such a structure run-time data after all, and tells whether it was one.
  bool make_dynamic(const core::Declaration* type) {
    return is_static_structure(type) && std::exchange(static_structures_[type], false);
  }

 private:
  Role find_role(const core::Term* type);
  Signature read_signature(const core::Term* type);
  bool has_type_field(const core::Declaration* type);
  FreeVariables find_free_variables(const core::Term* term);
  FreeVariables free_in_binders(const core::Term* term);
  size_t count_applications(const core::Term* term);

  std::unordered_map<const core::Term*, Role> roles_;
  std::unordered_map<const void*, Signature> signatures_;
  std::unordered_map<const core::Term*, FreeVariables> free_variables_;
  std::unordered_map<const core::Term*, FreeVariables> group_variables_;
  std::unordered_map<const core::Term*, bool> trivial_;
  std::unordered_map<const core::Declaration*, bool> static_structures_;
};

// The term under its lambdas.
const core::Term* under_lambdas(const core::Term* term);

}  // namespace beans::lower
