#include "compiler/elab/structures.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/fields.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

// The parent's parameters and leaves, as the child has them.
Substitution parent_in_child(const StructureInfo& parent, const Term* parent_type,
                             const StructureInfo& child) {
  Substitution substitution;
  for (size_t i = 0; i < parent.parameters.size(); ++i)
    substitution.add(parent.parameters[i], parent_type->items[i]);
  for (const Var* leaf : parent.leaves) {
    if (child.has_leaf(leaf->name)) substitution.add(leaf, child.leaves[child.leaf_named(leaf->name)]->term);
  }
  return substitution;
}

std::string conversion_name(const Declaration* parent) {
  return "to" + std::string(last_component(parent->name));
}

// `f (x : A) : B := e` has the default `fun x => e`.
const Node* default_syntax(syntax::Arena& arena, const Node* field, const Vars& bound_automatically) {
  Node* binders = arena.make(Kind::Group, field->span);
  for (const Var* var : bound_automatically) {
    Node* binder = arena.make(Kind::Binder, field->span, var->name, {nullptr, nullptr});
    binder->number = static_cast<int64_t>(BinderStyle::Implicit);
    binders->kids.push_back(binder);
  }
  binders->kids.insert(binders->kids.end(), (*field)[0]->kids.begin(), (*field)[0]->kids.end());
  return binders->kids.empty() ? (*field)[2] : arena.make(Kind::Fun, field->span, "", {binders, (*field)[2]});
}

}  // namespace

std::string constructor_name_of(const Node* structure) {
  return (*structure)[5] == nullptr ? "mk" : (*structure)[5]->text;
}

const Term* construct(const Term* type, const std::function<const Term*(const std::string&)>& value_of) {
  type = whnf(type);
  const Declaration* structure = constant_of(type);
  const Declaration* constructor = structure->constructors[0];
  Terms arguments(arguments_of(type).begin(), arguments_of(type).end());
  for (const Field& field : structure->fields) {
    arguments.push_back(
        field.parent == nullptr
            ? value_of(field.name)
            : construct(resolve(instantiate_pi(constructor->type, arguments))->var->type, value_of));
  }
  return make_app(constructor->term, arguments);
}

StructureBuilder::StructureBuilder(std::shared_ptr<DeclarationGroup> group, const TypeHeader& header)
    : group_(std::move(group)),
      elaborator_(group_->elaborator),
      header_(header),
      info_(elaborator_.environment.structures[header.declaration]) {}

const Term* StructureBuilder::elaborate_fields() {
  for (const Node* parent : (*header_.node)[4]->kids) add_parent(parent);
  for (const Node* field : (*header_.node)[2]->kids) add_field(field);
  inside_fields_ = elaborator_.context;
  for (Var* leaf : info_.leaves) leaf->type = parents_by_leaves_.apply(fill_metas(leaf->type));
  return leaves_by_fields_.apply(make_pi(direct_fields_, header_.self));
}

void StructureBuilder::add_direct_field(Var* var, const Declaration* parent, const Node* node) {
  direct_fields_.push_back(var);
  field_nodes_.push_back(node);
  header_.declaration->fields.push_back({var->name, nullptr, parent});
}

void StructureBuilder::add_parent(const Node* node) {
  const Term* type = elaborator_.infer_type(node).term;
  finish_pending(elaborator_);
  if (is_proposition(type)) return;
  type = whnf(parents_by_leaves_.apply(fill_metas(type)));
  const Declaration* parent = constant_of(type);
  if (parent == nullptr || !parent->is_structure) {
    throw CompileError(node->span, "only a structure can be extended, but this is\n  " + to_string(type));
  }
  const StructureInfo& inherited = elaborator_.environment.structures.at(parent);
  bool overlaps = std::any_of(inherited.leaves.begin(), inherited.leaves.end(),
                              [this](const Var* leaf) { return info_.has_leaf(leaf->name); });
  bool is_instance = header_.declaration->attributes.is_class && parent->attributes.is_class;
  Var* whole =
      make_var(conversion_name(parent), type, is_instance ? BinderStyle::Instance : BinderStyle::Explicit);
  if (!overlaps) add_direct_field(whole, parent, nullptr);
  for (const Var* leaf : inherited.leaves) {
    if (info_.has_leaf(leaf->name)) continue;
    Var* copy = make_var(leaf->name, parent_in_child(inherited, type, info_).apply(leaf->type), leaf->style);
    elaborator_.bind(info_.leaves.emplace_back(copy));
    if (overlaps) add_direct_field(copy, nullptr, nullptr);
    if (!overlaps) leaves_by_fields_.add(copy, project_field({whole->term, type}, leaf->name).term);
  }
  Var* built = make_var(whole->name, type);
  built->let_value =
      construct(type, [this](const std::string& name) { return info_.leaves[info_.leaf_named(name)]->term; });
  elaborator_.bind(built);
  parents_by_leaves_.add(built, built->let_value);
  info_.parents.push_back({parent, type, nullptr});
}

void StructureBuilder::add_field(const Node* node) {
  syntax::Arena& arena = elaborator_.environment.arena;
  bool has_default = (*node)[2] != nullptr && !((*node)[2]->is(Kind::Proof) && (*node)[2]->kids.empty());
  if (info_.has_leaf(node->text)) {
    if (!has_default)
      throw CompileError(node->span, "the field '" + node->text + "' has already been declared");
    defaults_.push_back({info_.leaf_named(node->text), default_syntax(arena, node, {})});
    return;
  }
  const Term* type = nullptr;
  Vars unknown;
  {
    Restore context(elaborator_.context);
    Vars parameters;
    unknown = group_->with_unknown_names_bound([&] {
      parameters = bind_parameters(elaborator_, (*node)[0]);
      type = elaborator_.infer_type((*node)[1]).term;
      if ((*node)[1] == nullptr && has_default) elaborator_.check((*node)[2], type);
      finish_pending(elaborator_);
    });
    type = make_pi(joined(unknown, parameters), type);
    if (is_unknown(type)) throw CompileError(node->span, "the field '" + node->text + "' needs a type");
  }
  if (has_default && !is_proposition(type)) {
    defaults_.push_back({info_.leaves.size(), default_syntax(arena, node, unknown)});
  }
  Var* var = make_var(node->text, type, static_cast<BinderStyle>(node->number));
  elaborator_.bind(info_.leaves.emplace_back(var));
  add_direct_field(var, nullptr, node);
}

Declaration* StructureBuilder::declare_function(const std::string& name, Var* self, Typed result, Span span) {
  Environment& environment = elaborator_.environment;
  const Declaration* structure = header_.declaration;
  Declaration* function =
      environment.create(DeclarationKind::Definition, qualify(structure->name, name), span);
  function->attributes = {
      .is_inline = true, .reducible = true, .is_private = structure->attributes.is_private};
  Vars parameters = joined(info_.parameters, {self});
  function->type = with_implicit_parameters(make_pi(parameters, result.type), info_.parameters.size());
  if (self->style == BinderStyle::Instance) {
    // A class's parameter that the field's type does not determine stays explicit.
    const Term* pi = function->type;
    for (const Var* parameter : info_.parameters) {
      if (!is_out_parameter(parameter->type) && !mentions(result.type, parameter))
        pi->var->style = parameter->style;
      pi = pi->body;
    }
  }
  function->known_value = make_lambda(parameters, result.term);
  return function;
}

void StructureBuilder::declare_projections() {
  Environment& environment = elaborator_.environment;
  Declaration* structure = header_.declaration;
  const Scope& scope = *group_->place.scope;
  structure->is_structure = true;
  info_.parameters = joined(group_->chosen_variables(), header_.parameters);
  for (Var* leaf : info_.leaves) leaf->type = group_->close(leaf->type);
  bool is_class = structure->attributes.is_class;
  Var* self = make_var("self", make_app(structure->term, terms_of(info_.parameters)),
                       is_class ? BinderStyle::Instance : BinderStyle::Explicit);
  const Term* pi = instantiate_pi(structure->constructors[0]->type, terms_of(info_.parameters));
  for (uint32_t index = 0; index < structure->fields.size(); ++index) {
    const Term* value = make_proj(structure, index, self->term);
    const Node* node = field_nodes_[index];
    Declaration* projection = declare_function(structure->fields[index].name, self, {value, pi->var->type},
                                               node != nullptr ? node->span : structure->span);
    projection->attributes.reducible = false;
    projection->attributes.is_protected = node != nullptr && has_modifier(node, "protected");
    projection->owner = structure;
    projection->index = index;
    structure->fields[index].projection = projection;
    environment.publish(projection, scope);
    pi = substitute(pi->body, pi->var, value);
  }
  for (StructureInfo::Parent& parent : info_.parents) {
    std::string name = conversion_name(parent.structure);
    auto holds_parent = [&](const Field& field) { return field.parent == parent.structure; };
    auto field = std::find_if(structure->fields.begin(), structure->fields.end(), holds_parent);
    if (field != structure->fields.end()) {
      parent.conversion = field->projection;
    } else {
      auto leaf_of_self = [self](const std::string& leaf) {
        return project_field({self->term, self->type}, leaf).term;
      };
      parent.conversion =
          declare_function(name, self, {construct(parent.type, leaf_of_self), parent.type}, structure->span);
      environment.publish(parent.conversion, scope);
    }
    if (!is_class || !parent.structure->attributes.is_class) continue;
    Environment::edit(parent.conversion)->attributes.is_instance = true;
    group_->add_instance({.declaration = parent.conversion, .is_parent_projection = true});
  }
  if (has_modifier(header_.node, "class abbrev"))
    group_->add_instance({.declaration = structure->constructors[0]});
  defer_defaults();
}

void StructureBuilder::defer_defaults() {
  info_.elaborate_defaults = [group = group_, &info = info_, written = defaults_, context = inside_fields_,
                              parents = parents_by_leaves_]() mutable {
    Elaborator& elaborator = group->elaborator;
    Restore inside(elaborator.context, context);
    std::vector<StructureInfo::Default> defaults;
    defaults.reserve(written.size());
    for (const WrittenDefault& entry : written) {
      defaults.push_back({entry.leaf, elaborator.check(entry.value, info.leaves[entry.leaf]->type).term});
    }
    group->finish();
    group->report_errors();
    for (StructureInfo::Default& entry : defaults) entry.value = parents.apply(fill_metas(entry.value));
    for (const StructureInfo::Parent& parent : info.parents) {
      StructureInfo& inherited = elaborator.environment.structures.at(parent.structure);
      Substitution renaming = parent_in_child(inherited, parent.type, info);
      for (const StructureInfo::Default& entry : inherited.defaults()) {
        defaults.push_back(
            {info.leaf_named(inherited.leaves[entry.leaf]->name), renaming.apply(entry.value)});
      }
    }
    return defaults;
  };
}

}  // namespace beans::elab
