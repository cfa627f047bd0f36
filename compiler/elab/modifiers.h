// Keywords and attributes in front of a declaration, and its full name.
#pragma once

#include "compiler/elab/environment.h"

namespace beans::elab {

// The Group of Modifier of a Definition, Inductive, Constructor or Structure.
inline const syntax::Node* modifiers_of(const syntax::Node* declaration) { return (*declaration)[3]; }

// The modifier of that name, or null.
const syntax::Node* find_modifier(const syntax::Node* modifiers, std::string_view name);
inline bool has_modifier(const syntax::Node* declaration, std::string_view name) {
  return find_modifier(modifiers_of(declaration), name) != nullptr;
}

// Sets what needs no look-up. Attributes that only concern proofs are ignored.
void read_attributes(const syntax::Node* modifiers, const Scope& scope, core::Attributes& attributes);

// The same, and also @[implemented_by].
void apply_attributes(Environment& environment, const syntax::Node* modifiers, const Scope& scope,
                      core::Declaration* declaration);

// The priorities and the visibility that the modifiers give an instance.
Instance describe_instance(const syntax::Node* modifiers, const Scope& scope);

std::string full_name_of(const syntax::Node* declaration, const Scope& scope);

// `def A.f` is elaborated inside the namespace A.
const Scope* scope_inside(Environment& environment, const syntax::Node* declaration, const Scope* scope);

}  // namespace beans::elab
