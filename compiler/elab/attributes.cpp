#include "compiler/elab/attributes.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/names.h"

namespace beans::elab {

using namespace core;
using syntax::Reach;

namespace {

bool have_one_type(const Declaration* a, const Declaration* b) {
  return Unifier().can_unify(a->type, b->type);
}

// The name in `f`, `@f` or `(@f)`, or null.
const Node* constant_name(const Node* term) {
  while (term->is(Kind::Paren) || term->is(Kind::Explicit)) term = (*term)[0];
  return term->is(Kind::Ident) ? term : nullptr;
}

// One attribute, given to one declaration.
class GivenAttribute {
 public:
  GivenAttribute(Environment& environment, const CommandPlace& place, const Node* modifier,
                 Declaration* declaration)
      : environment_(environment), place_(place), modifier_(modifier), declaration_(declaration) {}

  void apply_with_declaration() {
    if (is("implemented_by")) {
      if (const Declaration* other = implementation()) declaration_->attributes.implemented_by = other;
    } else if (is("default_instance") && !declaration_->attributes.is_instance) {
      make_default_instance();
    } else {
      apply_at_any_time();
    }
  }

  void apply_later() {
    if (is("instance")) return make_instance();
    if (is("-instance")) return erase_instance();
    if (is("default_instance")) return make_default_instance();
    if (is("implemented_by")) {
      // Lean has unfolded an inline function by the time it looks for implementations.
      const Declaration* other = implementation();
      if (other != nullptr && !declaration_->attributes.is_inline) implement_from_now_on(other);
    } else if (is("never_extract") && declaration_->known_value != nullptr &&
               whnf(declaration_->type)->is(TermKind::Pi)) {
      implement_from_now_on(copy_that_is_never_extracted());
    } else {
      set_flags();
      apply_at_any_time();
    }
  }

 private:
  bool is(std::string_view name) const { return modifier_->text == name; }
  Reach reach() const { return reach_of(modifier_); }

  void apply_at_any_time() {
    if (is("csimp")) add_equation();
    if (is("export")) add_export();
    if (is("init") || is("builtin_init")) add_initializer();
  }

  // The prelude is elaborated on demand, so it must not come to see what a program does to it.
  void set_flags() {
    if (!declaration_->span.is_users()) return;
    Attributes& attributes = declaration_->attributes;
    if (reach() == Reach::Local) {
      place_.at_section_end([&attributes, before = attributes] {
        attributes.reducible = before.reducible;
        attributes.irreducible = before.irreducible;
      });
    }
    read_attribute(modifier_, attributes);
  }

  const Declaration* argument() const {
    if (modifier_->kids.size() != 1 || !(*modifier_)[0]->is(Kind::Ident))
      throw CompileError(modifier_->span, fmt::format("'{}' takes the name of a constant", modifier_->text));
    const Declaration* constant = resolve_constant(environment_, *place_.scope, (*modifier_)[0]);
    if (environment_.is_broken(constant)) throw CompileError({}, "");
    return constant;
  }

  // Null where Lean never calls the declaration, and so neither its implementation.
  const Declaration* implementation() const {
    if (declaration_->span.file != modifier_->span.file) {
      throw CompileError(modifier_->span, fmt::format("'{}' can get an implementation only in its own file",
                                                      declaration_->name));
    }
    const Declaration* other = argument();
    if (other == declaration_) throw CompileError(modifier_->span, "a definition cannot implement itself");
    if (declaration_->kind == DeclarationKind::Theorem) return nullptr;
    if (!have_one_type(declaration_, other)) {
      throw CompileError(
          modifier_->span,
          fmt::format("the implementation '{}' has the type\n  {}\nbut '{}' has the type\n  {}", other->name,
                      to_string(other->type), declaration_->name, to_string(declaration_->type)));
    }
    return declaration_->is_projection() || declaration_->attributes.macro_inline ? nullptr : other;
  }

  void implement_from_now_on(const Declaration* other) {
    environment_.replacements.add({Replacement::Kind::Implementation, declaration_, other, modifier_->span});
  }

  // Earlier code keeps the constants that it has made of calls.
  const Declaration* copy_that_is_never_extracted() {
    Declaration* copy =
        environment_.create(DeclarationKind::Definition, declaration_->name, declaration_->span);
    copy->type = declaration_->type;
    copy->attributes = declaration_->attributes;
    copy->attributes.never_extract = true;
    copy->elaborate_value = [copy, original = declaration_] { copy->known_value = original->value(); };
    return copy;
  }

  void add_equation() {
    auto stated = environment_.equations.find(declaration_);
    const auto [equation, scope] = stated != environment_.equations.end() ? stated->second : Equation{};
    const Node* left = equation == nullptr ? nullptr : constant_name((*equation)[0]);
    const Node* right = equation == nullptr ? nullptr : constant_name((*equation)[1]);
    if (left == nullptr || right == nullptr)
      throw CompileError(modifier_->span, "a 'csimp' theorem must state '@f = @g' of two constants");
    // What the prelude lacks cannot be called, and so needs no replacement.
    const std::vector<const Declaration*> originals = constants_named(left, *scope);
    if (originals.empty()) return;

    Replacement replacement{Replacement::Kind::Equation, originals[0], nullptr, modifier_->span};
    for (const Declaration* substitute : constants_named(right, *scope)) {
      for (const Declaration* original : originals) {
        if (replacement.substitute != nullptr || !have_one_type(original, substitute)) continue;
        replacement.original = original;
        replacement.substitute = substitute;
      }
    }
    if (replacement.substitute == nullptr) {
      replacement.fault.emplace(
          right->span, fmt::format("'{}' is no known constant of the type of '{}'\n  {}", right->text,
                                   left->text, to_string(originals[0]->type)));
    }
    if (reach() == Reach::Scoped) replacement.scoped_to = place_.scope->current_namespace;
    Replacement* added = environment_.replacements.add(std::move(replacement));
    if (reach() == Reach::Local)
      place_.at_section_end(
          [&replacements = environment_.replacements, added] { replacements.expire(added); });
  }

  std::vector<const Declaration*> constants_named(const Node* name, const Scope& scope) const {
    GlobalName found = resolve_global(environment_, scope, name->text);
    return found.fields.empty() ? found.candidates : std::vector<const Declaration*>();
  }

  void add_export() {
    if (modifier_->kids.size() != 1) throw CompileError(modifier_->span, "'export' takes one name");
    environment_.exports.emplace_back((*modifier_)[0]->text, declaration_);
  }

  // `@[init action]` marks the constant that holds the action's result, and `@[init]` an action alone.
  void add_initializer() {
    const bool holds_result = !modifier_->kids.empty();
    const Declaration* action = holds_result ? argument() : declaration_;
    Declaration* constant = declaration_;
    if (!holds_result) {
      constant = environment_.create(DeclarationKind::Definition, action->name + ".init", action->span);
      constant->type = environment_.get("Unit")->term;
    }
    const Term* action_type = make_app(environment_.get("IO")->term, {constant->type});
    if (!declaration_->span.is_users() || !Unifier().can_unify(action->type, action_type)) {
      throw CompileError(modifier_->span, fmt::format("the initializer '{}' must have the type\n  {}",
                                                      action->name, to_string(action_type)));
    }
    constant->kind = DeclarationKind::Definition;
    constant->attributes.is_inline = false;
    constant->attributes.no_inline = constant->attributes.is_partial = true;
    constant->known_value = make_app(environment_.get("Beans.initialValue")->term,
                                     {constant->type, action->term}, modifier_->span);
    environment_.initializers.push_back(constant);
  }

  Instance* add_instance(Instance instance) {
    instance.declaration = declaration_;
    instance.file = place_.scope->file;
    instance.order = environment_.instances.next_order();
    return environment_.instances.add(std::move(instance));
  }

  void make_instance() {
    if (declaration_->kind == DeclarationKind::Theorem) return;
    if (declaration_->span.is_users()) declaration_->attributes.is_instance = true;
    Instance* instance = add_instance(describe_instance(modifier_, *place_.scope));
    if (reach() == Reach::Local) place_.at_section_end([instance] { instance->expired = true; });
  }

  void make_default_instance() {
    if (declaration_->kind == DeclarationKind::Theorem) return;
    add_instance({.default_priority = priority_of(modifier_), .erased = true});
  }

  void erase_instance() {
    for (Instance* instance : environment_.instances.made_of(declaration_)) {
      if (!std::exchange(instance->erased, true))
        place_.at_section_end([instance] { instance->erased = false; });
    }
  }

  Environment& environment_;
  const CommandPlace& place_;
  const Node* modifier_;
  Declaration* declaration_;
};

// The constant that an Attribute command names, or null if it is unknown and that cannot matter: most
// attributes are about theorems, and Lean's own are unknown here.
const Declaration* find_target(Environment& environment, const Scope& scope, const Node* modifiers,
                               const Node* name) {
  auto is_known = [&] {
    GlobalName found = resolve_global(environment, scope, name->text);
    return !found.candidates.empty() && found.fields.empty();
  };
  constexpr std::string_view kDecisive[] = {"instance", "-instance", "default_instance", "implemented_by",
                                            "init"};
  auto is_given = [modifiers](std::string_view attribute) {
    return find_modifier(modifiers, attribute) != nullptr;
  };
  if (!is_known()) {
    if (std::ranges::none_of(kDecisive, is_given)) return nullptr;
    // The prelude's instances get their names when they are declared.
    environment.instances.declare_all();
    if (!is_known() && name->text.starts_with("Classical.")) return nullptr;
  }
  return resolve_constant(environment, scope, name);
}

}  // namespace

void apply_own_attributes(Environment& environment, const CommandPlace& place, const Node* modifiers,
                          Declaration* declaration) {
  for (const Node* modifier : modifiers->kids)
    GivenAttribute(environment, place, modifier, declaration).apply_with_declaration();
}

void apply_attribute_command(Environment& environment, const CommandPlace& place, const Node* command) {
  const Node* modifiers = (*command)[0];
  for (const Node* name : std::span(command->kids).subspan(1)) {
    const Declaration* target = find_target(environment, *place.scope, modifiers, name);
    if (target == nullptr || environment.is_broken(target)) continue;
    for (const Node* modifier : modifiers->kids)
      GivenAttribute(environment, place, modifier, Environment::edit(target)).apply_later();
  }
}

}  // namespace beans::elab
