#include "compiler/elab/inductives.h"

#include "compiler/core/print.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/structures.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

class TypeGroup {
 public:
  TypeGroup(Environment& environment, const CommandPlace& place)
      : environment_(environment),
        group_(std::make_shared<DeclarationGroup>(environment, place)),
        elaborator_(group_->elaborator),
        scope_(*place.scope) {}

  void declare(const Nodes& nodes) {
    Restore strict(elaborator_.recovers, false);
    for (const Node* node : nodes) declare_header(node);
    Terms mentioned;
    for (TypeHeader& header : headers_) {
      Restore context(elaborator_.context, header.context);
      if (header.node->is(Kind::Structure)) {
        add_constructor(header, constructor_name_of(header.node), header.node,
                        structures_.emplace_back(group_, header).elaborate_fields());
      } else {
        elaborate_constructors(header);
      }
      mentioned.push_back(header.declaration->type);
    }
    group_->finish();
    group_->report_errors();
    for (const Declaration* proposition : propositions_) mentioned.push_back(proposition->type);
    for (const auto& [header, constructor] : constructors_) mentioned.push_back(constructor->type);
    group_->choose_section_variables(mentioned, false);
    close();
  }

 private:
  void declare_header(const Node* node) {
    Declaration* declaration =
        environment_.create(DeclarationKind::Inductive, full_name_of(node, scope_), node->span);
    read_attributes(modifiers_of(node), declaration->attributes);
    environment_.add_namespace(declaration->name);
    Restore context(elaborator_.context);
    elaborator_.context.scope = scope_inside(environment_, node, &scope_);
    const Context outside = elaborator_.context;
    Vars parameters;
    const Term* sort = type_sort();
    Vars unknown = group_->with_unknown_names_bound([&] {
      parameters = bind_parameters(elaborator_, (*node)[0]);
      if ((*node)[1] != nullptr) sort = elaborator_.infer_type((*node)[1]).term;
      finish_pending(elaborator_);
    });
    // A variable that only the types of the indices name is an index itself.
    auto is_parameter = [&](const Var* var) {
      return std::any_of(parameters.begin(), parameters.end(),
                         [var](const Var* parameter) { return mentions(parameter->type, var); });
    };
    for (auto var = unknown.rbegin(); var != unknown.rend(); ++var) {
      if (is_parameter(*var)) {
        parameters.insert(parameters.begin(), *var);
      } else {
        sort = make_pi(*var, sort);
      }
    }
    elaborator_.context = outside;
    for (Var* parameter : parameters) elaborator_.bind(parameter);
    const Term* result = whnf(sort);
    while (result->is(TermKind::Pi)) result = whnf(result->body);
    if (result->is(TermKind::Prop)) return declare_proposition(node, declaration, make_pi(parameters, sort));
    if (!result->is(TermKind::Type))
      throw CompileError((*node)[1]->span, "an inductive type must end in Type or Prop");
    Vars indices;
    for (sort = whnf(sort); sort->is(TermKind::Pi); sort = whnf(sort->body)) indices.push_back(sort->var);
    group_->publish_early(declaration, make_pi(joined(parameters, indices), sort), scope_);
    const Term* self = make_app(elaborator_.reference(declaration).term, terms_of(parameters));
    headers_.push_back({node, declaration, elaborator_.context, parameters, self, indices});
  }

  // Its values are proofs, so it needs only a name, and its constructors are theorems.
  void declare_proposition(const Node* node, Declaration* declaration, const Term* type) {
    declaration->kind = DeclarationKind::Opaque;
    group_->publish_early(declaration, type, scope_);
    propositions_.push_back(declaration);
    for (const Node* member : (*node)[2]->kids) {
      std::string name = qualify(declaration->name, member->text);
      Declaration* theorem = environment_.create(DeclarationKind::Theorem, name, member->span);
      theorem->type = elaborator_.some_proof().type;
      environment_.publish(theorem, scope_);
    }
  }

  struct Constructor {
    const Node* node;
    Vars fields;
    const Term* result;
  };

  // The implicit field that the constructor gives as the type's first index, and that every mention of
  // the type in its fields has there too; or null.
  static Var* fixed_index(const TypeHeader& header, const Constructor& constructor) {
    const size_t position = header.parameters.size();
    const Term* index = resolve(constructor.result->items[position]);
    auto field = std::find_if(constructor.fields.begin(), constructor.fields.end(), [index](const Var* var) {
      return var->term == index && var->style == BinderStyle::Implicit;
    });
    auto varies = [&](const Term* part) {
      return part->is(TermKind::App) && resolve(part->head) == head_of(header.self) &&
             part->items.size() > position && resolve(part->items[position]) != index;
    };
    if (field == constructor.fields.end() ||
        any_part(make_pi(constructor.fields, constructor.result), varies))
      return nullptr;
    return *field;
  }

  // In `inductive List : Type → Type | nil : List α | ...`, the index is a parameter, and α is no field.
  static void promote_indices(TypeHeader& header, std::vector<Constructor>& constructors) {
    auto is_fixed = [&](const Constructor& constructor) {
      return fixed_index(header, constructor) != nullptr;
    };
    while (!header.indices.empty() && std::all_of(constructors.begin(), constructors.end(), is_fixed)) {
      Var* parameter = header.indices.front();
      for (Constructor& constructor : constructors) {
        Var* field = fixed_index(header, constructor);
        std::erase(constructor.fields, field);
        set_type(constructor,
                 substitute(make_pi(constructor.fields, constructor.result), field, parameter->term));
      }
      header.parameters.push_back(parameter);
      header.indices.erase(header.indices.begin());
      header.self = make_app(header.self, {parameter->term});
    }
  }

  static void set_type(Constructor& constructor, const Term* type) {
    constructor.fields.clear();
    for (type = resolve(type); type->is(TermKind::Pi); type = resolve(type->body))
      constructor.fields.push_back(type->var);
    constructor.result = type;
  }

  Constructor elaborate_constructor(const TypeHeader& header, const Node* node) {
    Restore context(elaborator_.context);
    Vars fields;
    const Term* result = header.self;
    Vars unknown = group_->with_unknown_names_bound([&] {
      fields = bind_parameters(elaborator_, (*node)[0]);
      if ((*node)[1] != nullptr) result = elaborator_.infer_type((*node)[1]).term;
      finish_pending(elaborator_);
    });
    if (!header.indices.empty()) group_->generalise_holes(make_pi(fields, result), {}, unknown);
    Constructor constructor{node};
    set_type(constructor, make_pi(joined(unknown, fields), result));
    result = constructor.result;
    const size_t count = header.parameters.size();
    const bool is_complete = arguments_of(result).size() == count + header.indices.size();
    Restore exact(elaborator_.unifier.mode, {Unfold::Instances});
    if (!elaborator_.unifier.unify(
            is_complete ? make_app(head_of(result), arguments_of(result).first(count)) : result,
            header.self) ||
        (!is_complete && !header.indices.empty())) {
      throw CompileError(node->span,
                         "a constructor must give its type at the type's own parameters, but this gives\n  " +
                             to_string(result));
    }
    return constructor;
  }

  void elaborate_constructors(TypeHeader& header) {
    std::vector<Constructor> constructors;
    for (const Node* node : (*header.node)[2]->kids)
      constructors.push_back(elaborate_constructor(header, node));
    promote_indices(header, constructors);
    header.declaration->index_count = header.indices.size();
    for (const auto& [node, fields, result] : constructors)
      add_constructor(header, node->text, node, make_pi(fields, result));
  }

  void add_constructor(const TypeHeader& header, const std::string& name, const Node* node,
                       const Term* type) {
    Declaration* owner = header.declaration;
    Declaration* constructor =
        environment_.create(DeclarationKind::Constructor, qualify(owner->name, name), node->span);
    constructor->attributes.is_private = owner->attributes.is_private;
    constructor->attributes.is_protected = node != header.node && has_modifier(node, "protected");
    constructor->owner = owner;
    constructor->index = owner->constructors.size();
    constructor->type = type;
    for (; type->is(TermKind::Pi); type = type->body) ++constructor->field_count;
    owner->constructors.push_back(constructor);
    constructors_.emplace_back(&header, constructor);
  }

  void close() {
    const Vars& section = group_->chosen_variables();
    for (Declaration* proposition : propositions_)
      proposition->type = fill_metas(make_pi(section, proposition->type));
    for (const TypeHeader& header : headers_) {
      header.declaration->type = fill_metas(make_pi(section, group_->close(header.declaration->type)));
      header.declaration->parameter_count = section.size() + header.parameters.size();
      for (const TypeHeader& member : headers_)
        header.declaration->mutual_types.push_back(member.declaration);
    }
    for (const auto& [header, constructor] : constructors_) {
      const Term* type =
          fill_metas(make_pi(joined(section, header->parameters), group_->close(constructor->type)));
      constructor->type = with_implicit_parameters(type, header->declaration->parameter_count);
      environment_.publish(constructor, scope_);
    }
    for (StructureBuilder& structure : structures_) structure.declare_projections();
    elaborator_.being_defined.clear();
    for (const TypeHeader& header : headers_) {
      if (!header.declaration->is_structure && header.declaration->attributes.builtin.empty())
        declare_constructor_index(header);
    }
    if (scope_.in_prelude()) return;
    for (StructureBuilder& structure : structures_) structure.info().defaults();
  }

  void declare_constructor_index(const TypeHeader& header) {
    const Declaration* owner = header.declaration;
    Vars parameters = joined(joined(group_->chosen_variables(), header.parameters), header.indices);
    Var* value = make_var("x", make_app(owner->term, terms_of(parameters)));
    std::vector<Alternative> alternatives;
    for (const Declaration* constructor : owner->constructors) {
      Pattern pattern{.kind = Pattern::Kind::Constructor, .type = value->type, .constructor = constructor};
      const Term* pi =
          instantiate_pi(constructor->type, arguments_of(value->type).first(owner->parameter_count));
      for (; pi->is(TermKind::Pi); pi = pi->body)
        pattern.parts.push_back({.type = pi->var->type, .bound = {pi->var}});
      alternatives.push_back(
          {{std::move(pattern)}, make_literal(TermKind::NatLit, std::to_string(constructor->index))});
    }
    const Term* nat = elaborator_.apply("Nat");
    const Term* body = make_match({value->term}, std::move(alternatives), nat, owner->span);
    for (const char* name : {"ctorIdx", "toCtorIdx"}) {
      Declaration* function =
          environment_.create(DeclarationKind::Definition, qualify(owner->name, name), owner->span);
      function->attributes = {.is_private = owner->attributes.is_private, .is_protected = true};
      function->type = with_implicit_parameters(make_pi(joined(parameters, {value}), nat), parameters.size());
      function->known_value = make_lambda(joined(parameters, {value}), body);
      environment_.publish(function, scope_);
    }
  }

  Environment& environment_;
  std::shared_ptr<DeclarationGroup> group_;
  Elaborator& elaborator_;
  const Scope& scope_;
  std::vector<TypeHeader> headers_;
  std::vector<Declaration*> propositions_;
  std::vector<std::pair<const TypeHeader*, Declaration*>> constructors_;
  std::deque<StructureBuilder> structures_;
};

}  // namespace

void declare_types(Environment& environment, const CommandPlace& place, const Nodes& nodes) {
  try {
    TypeGroup(environment, place).declare(nodes);
  } catch (const CompileError&) {
    for (const Node* node : nodes) {
      std::string name = full_name_of(node, *place.scope);
      environment.mark_broken(name);
      // A type that was published before the error is of no use without its constructors.
      const Declaration* published = environment.find_users(name, place.scope->file);
      if (published != nullptr && published->span.begin == node->span.begin) {
        environment.mark_broken(published);
        Declaration* emptied = Environment::edit(published);
        emptied->is_structure = false;
        emptied->fields.clear();
        emptied->constructors.clear();
      }
      for (const Node* member : (*node)[2]->kids) environment.mark_broken(qualify(name, member->text));
    }
    throw;
  }
}

}  // namespace beans::elab
