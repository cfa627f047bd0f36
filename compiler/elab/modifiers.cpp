#include "compiler/elab/modifiers.h"

#include <array>

#include "compiler/elab/names.h"

namespace beans::elab {
namespace {

using core::Attributes;
using syntax::Kind;
using syntax::Node;

constexpr auto kFlags = std::to_array<std::pair<std::string_view, bool Attributes::*>>({
    {"inline", &Attributes::is_inline},
    {"abbrev", &Attributes::is_inline},
    {"abbrev", &Attributes::reducible},
    {"noinline", &Attributes::no_inline},
    {"macro_inline", &Attributes::macro_inline},
    {"specialize", &Attributes::specialize},
    {"reducible", &Attributes::reducible},
    {"irreducible", &Attributes::irreducible},
    {"in_place", &Attributes::in_place},
    {"instance", &Attributes::is_instance},
    {"class", &Attributes::is_class},
    {"private", &Attributes::is_private},
    {"protected", &Attributes::is_protected},
    {"partial", &Attributes::is_partial},
    {"opaque", &Attributes::is_partial},
    {"match_pattern", &Attributes::match_pattern},
});

int priority_of(const Node* modifier) {
  return modifier->kids.empty() ? kDefaultPriority : std::stoi((*modifier)[0]->text);
}

}  // namespace

const Node* find_modifier(const Node* modifiers, std::string_view name) {
  for (const Node* modifier : modifiers->kids) {
    if (modifier->text == name) return modifier;
  }
  return nullptr;
}

void read_attributes(const Node* modifiers, const Scope& scope, Attributes& attributes) {
  for (const Node* modifier : modifiers->kids) {
    for (const auto& [name, flag] : kFlags) attributes.*flag |= modifier->text == name;
    if (!scope.in_prelude() || modifier->kids.empty()) continue;
    if (modifier->text == "extern") attributes.extern_name = (*modifier)[0]->text;
    if (modifier->text == "builtin") attributes.builtin = (*modifier)[0]->text;
  }
}

void apply_attributes(Environment& environment, const Node* modifiers, const Scope& scope,
                      core::Declaration* declaration) {
  read_attributes(modifiers, scope, declaration->attributes);
  if (const Node* foreign = find_modifier(modifiers, "extern"); foreign != nullptr && !scope.in_prelude()) {
    throw CompileError(foreign->span, "foreign functions (@[extern]) are outside the fragment");
  }
  if (const Node* other = find_modifier(modifiers, "implemented_by");
      other != nullptr && !other->kids.empty()) {
    declaration->attributes.implemented_by = resolve_constant(environment, scope, (*other)[0]);
  }
}

Instance describe_instance(const Node* modifiers, const Scope& scope) {
  Instance instance{.in_prelude = scope.in_prelude()};
  if (const Node* keyword = find_modifier(modifiers, "instance")) instance.priority = priority_of(keyword);
  if (const Node* mark = find_modifier(modifiers, "default_instance"))
    instance.default_priority = priority_of(mark);
  if (find_modifier(modifiers, "scoped") != nullptr) instance.scoped_to = scope.current_namespace;
  return instance;
}

std::string full_name_of(const Node* declaration, const Scope& scope) {
  const std::string& name = declaration->text;
  return name.starts_with(kRootPrefix) ? name.substr(kRootPrefix.size())
                                       : qualify(scope.current_namespace, name);
}

const Scope* scope_inside(Environment& environment, const Node* declaration, const Scope* scope) {
  std::string_view prefix = prefix_of(declaration->text);
  if (prefix.empty() || declaration->text.starts_with(kRootPrefix)) return scope;
  Scope inside = *scope;
  inside.current_namespace = qualify(scope->current_namespace, prefix);
  return environment.keep(std::move(inside));
}

}  // namespace beans::elab
