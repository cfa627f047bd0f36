// Shorthand for the syntax that expansions make up.
#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/syntax.h"

namespace beans::syntax {

using Nodes = std::vector<const Node*>;

// Makes nodes that all stand at one place in the source.
class Builder {
 public:
  Builder(Arena& arena, Span span) : arena_(&arena), span_(span) {}

  Node* node(Kind kind, Nodes kids = {}) const;
  Node* named(Kind kind, std::string text, Nodes kids = {}) const;
  Node* group(Nodes items = {}) const { return node(Kind::Group, std::move(items)); }
  Node* hole() const { return node(Kind::Hole); }
  Node* proof() const { return node(Kind::Proof); }
  Node* ident(std::string name) const { return named(Kind::Ident, std::move(name)); }
  Node* fresh(const std::string& stem) const { return ident(arena_->fresh_name(stem)); }
  Node* global(std::string name) const { return named(Kind::Global, std::move(name)); }
  Node* unit() const { return global("Unit.unit"); }
  Node* natural(uint64_t value) const { return named(Kind::NatLit, std::to_string(value)); }
  Node* string(std::string value) const { return named(Kind::StringLit, std::move(value)); }
  Node* ascribe(const Node* term, const Node* type) const { return node(Kind::Ascription, {term, type}); }
  Node* argument(std::string name, const Node* value) const;

  // Adds to the arguments of `function` if that is an application already.
  const Node* apply(const Node* function, const Nodes& arguments) const;
  const Node* call(std::string function, const Nodes& arguments) const;
  // `receiver.a.b` for the path "a.b".
  const Node* project(const Node* receiver, std::string_view path) const;
  // Pairs nested to the right, made by `pair`; `empty` stands for no items.
  const Node* nest(const std::string& pair, const Nodes& items, const std::string& empty) const;
  const Node* tuple(const Nodes& items) const { return nest("Prod.mk", items, "Unit.unit"); }

  Node* binder(std::string name, const Node* type = nullptr, BinderStyle style = BinderStyle::Explicit) const;
  // The body itself when there are no binders.
  const Node* fun(Nodes binders, const Node* body) const;
  const Node* thunk(const Node* body) const;
  Node* definition(std::string name, Nodes binders, const Node* type, const Node* value,
                   Nodes modifiers = {}) const;
  Node* let(std::string name, const Node* type, const Node* value, const Node* body) const;
  Node* alternative(Nodes patterns, const Node* body) const;
  Node* match(const Nodes& subjects, const Nodes& alternatives, Kind kind = Kind::Match) const;

 private:
  Arena* arena_;
  Span span_;
};

// Whether `node` is an identifier of one component.
bool is_simple_name(const Node* node);

// The identifiers that a pattern may bind. Only types tell whether one is really a constructor.
Nodes pattern_variables(const Node* pattern);

}  // namespace beans::syntax
