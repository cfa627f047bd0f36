#include "compiler/elab/modifiers.h"

#include <array>

namespace beans::elab {
namespace {

using core::Attributes;
using syntax::Node;

constexpr auto kFlags = std::to_array<std::pair<std::string_view, bool Attributes::*>>({
    {"inline", &Attributes::is_inline},
    {"abbrev", &Attributes::is_inline},
    {"abbrev", &Attributes::reducible},
    {"noinline", &Attributes::no_inline},
    {"macro_inline", &Attributes::macro_inline},
    {"specialize", &Attributes::specialize},
    {"never_extract", &Attributes::never_extract},
    {"elab_without_expected_type", &Attributes::ignores_expected_type},
    {"reducible", &Attributes::reducible},
    {"irreducible", &Attributes::irreducible},
    {"in_place", &Attributes::in_place},
    {"cold code", &Attributes::is_cold},
    {"instance", &Attributes::is_instance},
    {"class", &Attributes::is_class},
    {"private", &Attributes::is_private},
    {"protected", &Attributes::is_protected},
    {"partial", &Attributes::is_partial},
    {"opaque", &Attributes::is_partial},
    {"match_pattern", &Attributes::match_pattern},
});

}  // namespace

const Node* find_modifier(const Node* modifiers, std::string_view name) {
  for (const Node* modifier : modifiers->kids) {
    if (modifier->text == name) return modifier;
  }
  return nullptr;
}

void read_attribute(const Node* modifier, Attributes& attributes) {
  const std::string& text = modifier->text;
  if (text == "reducible" || text == "semireducible" || text == "irreducible")
    attributes.reducible = attributes.irreducible = false;
  for (const auto& [name, flag] : kFlags) attributes.*flag |= text == name;
  if (text == "no_extraction") attributes.extracts_closed = false;
  if (modifier->kids.empty()) return;
  if (text == "extern") attributes.extern_name = modifier->kids.back()->text;
  if (text == "builtin") attributes.builtin = (*modifier)[0]->text;
}

void read_attributes(const Node* modifiers, Attributes& attributes) {
  for (const Node* modifier : modifiers->kids) read_attribute(modifier, attributes);
}

int priority_of(const Node* modifier) {
  return modifier->kids.empty() ? kDefaultPriority : std::stoi((*modifier)[0]->text);
}

Instance describe_instance(const Node* modifier, const Scope& scope) {
  Instance instance{.priority = priority_of(modifier), .in_prelude = scope.in_prelude()};
  if (reach_of(modifier) == syntax::Reach::Scoped) instance.scoped_to = scope.current_namespace;
  return instance;
}

std::string full_name_of(const Node* declaration, const Scope& scope) {
  const std::string& name = declaration->text;
  return name.starts_with(kRootPrefix) ? name.substr(kRootPrefix.size())
                                       : qualify(scope.current_namespace, name);
}

const Scope* scope_inside(Environment& environment, const Node* declaration, const Scope* scope) {
  std::string_view prefix = prefix_of(declaration->text);
  if (prefix.empty()) return scope;
  Scope inside = *scope;
  if (declaration->text.starts_with(kRootPrefix)) {
    inside.aliases.push_back(
        {std::string(last_component(declaration->text)), full_name_of(declaration, *scope)});
  } else {
    inside.current_namespace = qualify(scope->current_namespace, prefix);
  }
  return environment.keep(std::move(inside));
}

}  // namespace beans::elab
