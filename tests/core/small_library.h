// A few declarations made by hand, so that terms are tested without the elaborator.
#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <string>

#include "compiler/core/declaration.h"
#include "compiler/core/print.h"
#include "compiler/core/reduce.h"

namespace beans::core {

class SmallLibrary : public testing::Test, public Prelude {
 public:
  const Declaration* find(std::string_view name) override {
    for (const Declaration& declaration : declarations_) {
      if (declaration.name == name) return &declaration;
    }
    return nullptr;
  }

 protected:
  SmallLibrary() {
    declare(DeclarationKind::Opaque, "Nat.add", make_arrow(nat_, make_arrow(nat_, nat_)));
    declare(DeclarationKind::Opaque, "Nat.sub", make_arrow(nat_, make_arrow(nat_, nat_)));
    inductive("Empty");
    Declaration& boolean = inductive("Bool");
    constructor(boolean, "false", {});
    constructor(boolean, "true", {});
    Declaration& tree = inductive("Tree");
    constructor(tree, "tip", {});
    constructor(tree, "node", {tree.term, nat_, tree.term});
    Declaration& sure = inductive("Sure");
    constructor(sure, "ok", {nat_});
    constructor(sure, "never", {named("Empty")});
  }

  Declaration& declare(DeclarationKind kind, std::string name, const Term* type) {
    Declaration& declaration = declarations_.emplace_back();
    declaration.kind = kind;
    declaration.name = std::move(name);
    declaration.type = type;
    declaration.term = make_const(&declaration);
    return declaration;
  }

  Declaration& define(std::string name, const Term* value) {
    Declaration& definition = declare(DeclarationKind::Definition, std::move(name), nat_);
    definition.known_value = value;
    return definition;
  }

  Declaration& inductive(std::string name) {
    return declare(DeclarationKind::Inductive, std::move(name), type_sort());
  }

  void constructor(Declaration& owner, const std::string& name, const Terms& fields) {
    const Term* type = owner.term;
    for (size_t i = fields.size(); i-- > 0;) type = make_arrow(fields[i], type);
    Declaration& made = declare(DeclarationKind::Constructor, owner.name + "." + name, type);
    made.owner = &owner;
    made.index = owner.constructors.size();
    made.field_count = fields.size();
    owner.constructors.push_back(&made);
  }

  const Term* named(std::string_view name) { return get(name)->term; }
  const Term* call(std::string_view name, std::initializer_list<const Term*> arguments) {
    return make_app(named(name), arguments);
  }
  static const Term* number(int value) { return make_literal(TermKind::NatLit, std::to_string(value)); }

  static Pattern any(const Term* type, Vars bound = {}) { return {.type = type, .bound = std::move(bound)}; }
  Pattern is(std::string_view name, std::vector<Pattern> parts = {}) {
    const Declaration* made = get(name);
    return {.kind = Pattern::Kind::Constructor,
            .type = made->owner->term,
            .constructor = made,
            .parts = std::move(parts)};
  }
  Pattern exactly(int value) {
    return {.kind = Pattern::Kind::Number, .type = nat_, .text = std::to_string(value)};
  }
  Pattern at_least(int value, Vars excess = {}) {
    return {.kind = Pattern::Kind::Offset,
            .type = nat_,
            .text = std::to_string(value),
            .parts = {any(nat_, std::move(excess))}};
  }

  // A match of variables, whose arms give their own numbers.
  const Term* match_of(const std::vector<std::vector<Pattern>>& rows) {
    Terms subjects;
    for (const Pattern& column : rows[0]) subjects.push_back(make_var("subject", column.type)->term);
    std::vector<Alternative> alternatives;
    alternatives.reserve(rows.size());
    for (const auto& row : rows) alternatives.push_back({row, number(static_cast<int>(alternatives.size()))});
    return make_match(subjects, std::move(alternatives), nat_, {});
  }

  std::deque<Declaration> declarations_;
  const Term* nat_ = declare(DeclarationKind::Opaque, "Nat", type_sort()).term;
  Var* x_ = make_var("x", nat_);
  Var* y_ = make_var("y", nat_);
};

}  // namespace beans::core
