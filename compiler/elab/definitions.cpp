#include "compiler/elab/definitions.h"

#include "compiler/core/print.h"
#include "compiler/elab/attributes.h"
#include "compiler/elab/local_functions.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

// The constants of a class application as Lean spells them in an instance's name: ToStringList.
void append_type_names(const Term* type, std::string& name) {
  type = resolve(type);
  if (type->is(TermKind::Pi)) return append_type_names(type->body, name);
  const Declaration* head = constant_of(type);
  if (head == nullptr || head->attributes.is_instance || !is_type_former(head->type)) return;
  std::string_view part = last_component(head->name);
  if (name.find(part) == std::string::npos) name += part;
  for (const Term* argument : arguments_of(type)) append_type_names(argument, name);
}

std::string name_for_instance(Environment& environment, const Term* type, const Scope& scope) {
  // The prelude's instances of the class take their names first.
  if (const Declaration* type_class = class_of(type); type_class != nullptr && !scope.in_prelude())
    environment.instances.of(type_class);
  std::string stem = "inst";
  append_type_names(type, stem);
  stem = qualify(scope.current_namespace, stem);
  std::string name = stem;
  for (int suffix = 1; environment.is_taken(name, scope); ++suffix)
    name = stem + "_" + std::to_string(suffix);
  return name;
}

bool is_equation(const Node* statement) { return statement->is(Kind::Relation) && statement->text == "Eq"; }

struct Member {
  const Node* node;
  Declaration* declaration;
  Context context;  // inside its parameters
  Vars parameters;
  const Term* result_type = nullptr;
  const Term* value = nullptr;
};

class Definitions : public std::enable_shared_from_this<Definitions> {
 public:
  Definitions(Environment& environment, const CommandPlace& place)
      : environment_(environment),
        group_(environment, place),
        elaborator_(group_.elaborator),
        scope_(*place.scope) {}

  void declare(const Nodes& nodes) {
    for (const Node* node : nodes) declare_header(node);
    if (members_.empty()) return group_.report_errors();
    if (scope_.in_prelude() && members_.size() == 1 && (*members_[0].node)[1] != nullptr)
      return defer_value();
    for (Member& member : members_) elaborate_value(member);
    bool is_sound = group_.finish();
    Terms parts;
    for (const Member& member : members_) {
      parts.push_back(member.declaration->type);
      if (member.value != nullptr) parts.push_back(member.value);
    }
    group_.choose_section_variables(parts, false);
    for (Member& member : members_) {
      close_type(member, is_sound);
      if (is_sound) close_value(member);
    }
    group_.report_errors();
    for (const Member& member : members_) register_instance(member);
    for (const Member& member : members_) apply_attributes(member.node, member.declaration);
  }

 private:
  void declare_header(const Node* node) {
    std::string name = full_name_of(node, scope_);
    Declaration* declaration = environment_.create(DeclarationKind::Definition, name, node->span);
    Restore context(elaborator_.context);
    elaborator_.context.scope = scope_inside(environment_, node, &scope_);
    Member member{node, declaration};
    read_attributes(modifiers_of(node), declaration->attributes);
    // What never runs need not be understood.
    bool is_logical =
        has_modifier(node, "theorem") || has_modifier(node, "axiom") || has_modifier(node, "noncomputable");
    std::optional<CompileError> error = elaborator_.attempt([&] {
      const Node* statement = (*node)[1];
      if (!has_modifier(node, "theorem") || (statement != nullptr && !is_equation(statement)))
        elaborate_header(member);
    });
    if (error && !is_logical) {
      elaborator_.errors.push_back(*error);
      if (!node->text.empty()) environment_.mark_broken(name);
    } else if (error || has_modifier(node, "theorem") || is_proposition(member.result_type)) {
      declaration->kind = DeclarationKind::Theorem;
      declaration->type = elaborator_.some_proof().type;
      if (!node->text.empty()) environment_.publish(declaration, scope_);
      if (!error && member.result_type != nullptr && elaborator_.is_named(member.result_type, "Iff"))
        environment_.equivalences[declaration] = fill_metas(make_pi(member.parameters, member.result_type));
      if (const Node* statement = (*node)[1]; statement != nullptr && is_equation(statement))
        environment_.equations[declaration] = {statement, elaborator_.context.scope};
      apply_attributes(node, declaration);
    } else {
      const Term* type = make_pi(member.parameters, member.result_type);
      if (node->text.empty()) declaration->name = name_for_instance(environment_, type, scope_);
      group_.publish_early(declaration, type, scope_);
      members_.push_back(std::move(member));
    }
  }

  void apply_attributes(const Node* node, Declaration* declaration) {
    if (environment_.is_broken(declaration)) return;
    CommandPlace inside = group_.place;
    inside.scope = scope_inside(environment_, node, &scope_);
    apply_own_attributes(environment_, inside, modifiers_of(node), declaration);
  }

  void elaborate_header(Member& member) {
    const Node* type = (*member.node)[1];
    Vars unknown = group_.with_unknown_names_bound([&] {
      member.parameters = bind_parameters(elaborator_, (*member.node)[0]);
      member.result_type = elaborator_.infer_type(type).term;
      type != nullptr ? finish_pending(elaborator_) : solve_pending(elaborator_);
    });
    member.parameters = joined(unknown, member.parameters);
    member.context = elaborator_.context;
  }

  static bool has_value(const Member& member) {
    const Node* node = member.node;
    if (has_modifier(node, "axiom") || has_modifier(node, "noncomputable")) return false;
    const Attributes& attributes = member.declaration->attributes;
    return (*node)[2] != nullptr || (attributes.extern_name.empty() && !is_type_former(member.result_type));
  }

  void elaborate_value(Member& member) {
    if (!has_value(member)) {
      member.declaration->kind = DeclarationKind::Opaque;
      return;
    }
    Restore context(elaborator_.context, member.context);
    const Node* value = (*member.node)[2];
    if (value == nullptr)
      value = environment_.arena.make(Kind::Global, member.node->span, "Inhabited.default");
    member.value =
        make_lambda(member.parameters, elaborator_.check(value, member.result_type).term, member.node->span);
  }

  void close_type(const Member& member, bool is_sound) {
    Declaration* declaration = member.declaration;
    declaration->type = fill_metas(make_pi(group_.chosen_variables(), group_.close(declaration->type)));
    auto is_open_type = [](const Term* part) {
      return part->is(TermKind::Meta) && whnf(part->meta->type)->is(TermKind::Type);
    };
    if (!any_part(declaration->type, is_open_type)) return;
    if (is_sound) {
      elaborator_.errors.emplace_back(declaration->span, "cannot infer the type of '" + declaration->name +
                                                             "'; add a type annotation\n  " +
                                                             to_string(declaration->type));
    }
    environment_.mark_broken(declaration);
  }

  void close_value(const Member& member) {
    if (member.value == nullptr) return;
    member.declaration->known_value =
        fill_metas(make_lambda(group_.chosen_variables(), group_.close(member.value), member.node->span));
    if (has_modifier(member.node, "initialize")) environment_.initializers.push_back(member.declaration);
    if (scope_.in_prelude()) return;
    environment_.replacements.add_definition(member.declaration, member.context.scope);
    publish_local_functions(environment_, member.declaration, member.context.scope);
  }

  void defer_value() {
    Member& member = members_[0];
    group_.choose_section_variables({member.declaration->type}, true);
    close_type(member, true);
    group_.report_errors();
    elaborator_.current_instance = register_instance(member);
    apply_attributes(member.node, member.declaration);
    if (!has_value(member)) return elaborate_value(member);
    member.declaration->elaborate_value = [self = shared_from_this(), &member] {
      self->elaborate_value(member);
      self->group_.finish();
      self->group_.report_errors();
      self->close_value(member);
    };
  }

  Instance* register_instance(const Member& member) {
    if (!member.declaration->attributes.is_instance || environment_.is_broken(member.declaration))
      return nullptr;
    const Node* keyword = find_modifier(modifiers_of(member.node), "instance");
    Instance description = describe_instance(keyword, scope_);
    description.declaration = member.declaration;
    if (const Node* mark = find_modifier(modifiers_of(member.node), "default_instance"))
      description.default_priority = priority_of(mark);
    Instance* instance = group_.add_instance(std::move(description));
    if (reach_of(keyword) == syntax::Reach::Local)
      group_.place.at_section_end([instance] { instance->expired = true; });
    return instance;
  }

  Environment& environment_;
  DeclarationGroup group_;
  Elaborator& elaborator_;
  const Scope& scope_;
  std::vector<Member> members_;
};

}  // namespace

void declare_definitions(Environment& environment, const CommandPlace& place, const Nodes& nodes) {
  std::make_shared<Definitions>(environment, place)->declare(nodes);
}

void derive_for_synonym(Environment& environment, const CommandPlace& place, const Declaration* synonym,
                        const Node* class_syntax) {
  DeclarationGroup group(environment, place);
  Elaborator& elaborator = group.elaborator;
  Span span = class_syntax->span;
  Typed type_class = elaborator.infer(class_syntax, nullptr);  // perhaps applied, as in `MonadState Nat`
  if (!whnf(type_class.type)->is(TermKind::Pi)) throw CompileError(span, "this is not a class of types");
  // The class may have more parameters after the type, as `OfNat` has.
  Vars later;
  for (const Term* kind = whnf(whnf(type_class.type)->body); kind->is(TermKind::Pi); kind = whnf(kind->body))
    later.push_back(make_var(kind->var->name, kind->var->type, BinderStyle::Implicit));
  auto goal_for = [&](const Term* type) {
    return make_app(make_app(type_class.term, {type}), terms_of(later));
  };
  const Term* wanted_kind = whnf(type_class.type)->var->type;
  Vars parameters;
  for (const Term* kind = whnf(synonym->type);
       kind->is(TermKind::Pi) && !elaborator.unifier.unify(kind, wanted_kind); kind = whnf(kind->body)) {
    parameters.push_back(kind->var);
  }
  const Term* type = make_app(synonym->term, terms_of(parameters));
  Vars assumptions;
  for (Var* parameter : parameters) {
    elaborator.bind(parameter);
    if (!elaborator.unifier.unify(parameter->type, wanted_kind)) continue;
    elaborator.bind(
        assumptions.emplace_back(make_var("_", goal_for(parameter->term), BinderStyle::Instance)));
  }
  const Term* unfolded = unfold_head(type);
  const Term* found = unfolded == nullptr ? nullptr : elaborator.find_instance(goal_for(unfolded), span).term;
  if (found == nullptr) throw missing_instance(goal_for(unfolded == nullptr ? type : unfolded), span);
  std::erase_if(assumptions, [found](const Var* assumption) { return !mentions(found, assumption); });
  Declaration* instance = environment.create(
      DeclarationKind::Definition, name_for_instance(environment, goal_for(type), *place.scope), span);
  instance->attributes.is_instance = true;
  const Vars all = joined(joined(parameters, later), assumptions);
  instance->type = with_implicit_parameters(make_pi(all, goal_for(type)), parameters.size());
  instance->known_value = fill_metas(make_lambda(all, found, span));
  environment.publish(instance, *place.scope);
  group.add_instance({.declaration = instance});
}

}  // namespace beans::elab
