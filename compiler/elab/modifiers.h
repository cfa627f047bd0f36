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

inline syntax::Reach reach_of(const syntax::Node* modifier) {
  return static_cast<syntax::Reach>(modifier->number);
}

// Sets what needs no look-up. attributes.h has the rest.
void read_attribute(const syntax::Node* modifier, core::Attributes& attributes);
void read_attributes(const syntax::Node* modifiers, core::Attributes& attributes);

// Of the modifier "instance" or "default_instance".
int priority_of(const syntax::Node* modifier);
// The priority and the visibility that the modifier "instance" gives.
Instance describe_instance(const syntax::Node* modifier, const Scope& scope);

std::string full_name_of(const syntax::Node* declaration, const Scope& scope);

// `def A.f` is elaborated inside the namespace A.
const Scope* scope_inside(Environment& environment, const syntax::Node* declaration, const Scope* scope);

}  // namespace beans::elab
