// `{ source with field := value }`, and the `where` of an instance.
#include "compiler/core/print.h"
#include "compiler/elab/fields.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"
#include "compiler/elab/structures.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

class StructureInstance {
 public:
  StructureInstance(Elaborator& elaborator, const Node* node)
      : elaborator_(elaborator), environment_(elaborator.environment), node_(node), span_(node->span) {}

  Typed elaborate(const Term* expected) {
    Restore context(elaborator_.context);
    for (const Node* source : (*node_)[0]->kids) add_source(source);
    const Term* type = choose_type(expected);
    structure_ = constant_of(type);
    info_ = &environment_.structures.at(structure_);
    for (size_t i = 0; i < info_->parameters.size(); ++i) known_.add(info_->parameters[i], type->items[i]);
    collect_fields();
    if (derives_inhabitant()) add_inhabited_parents();
    give_values();
    apply_defaults();
    const Term* value =
        construct(type, [this](const std::string& name) { return values_[info_->leaf_named(name)]; });
    for (auto let = lets_.rbegin(); let != lets_.rend(); ++let)
      value = make_let(*let, (*let)->let_value, value, span_);
    return {value, type};
  }

 private:
  // A source is evaluated once, however many fields come from it.
  void add_source(Typed source) {
    if (!resolve(source.term)->is(TermKind::Var)) {
      Var* var = lets_.emplace_back(make_var("source✝", source.type));
      var->let_value = source.term;
      source.term = var->term;
    }
    sources_.push_back({source.term, whnf(source.type)});
  }

  void add_source(const Node* node) {
    Typed source = elaborator_.infer(node, nullptr);
    if (is_unknown(source.type)) solve_pending(elaborator_);
    elaborator_.postpone_if_unknown(source.type);
    add_source(source);
  }

  const Term* choose_type(const Term* expected) {
    if ((*node_)[1] != nullptr) expected = elaborator_.infer_type((*node_)[1]).term;
    if (sources_.empty()) elaborator_.postpone_if_unknown(expected);
    const Term* type = expected == nullptr ? nullptr : whnf(expected);
    auto is_structure = [](const Term* term) {
      return constant_of(term) != nullptr && constant_of(term)->is_structure;
    };
    if (!sources_.empty() && (type == nullptr || !is_structure(type))) {
      // With no expected type, the result is of the source's structure, perhaps at other parameters.
      const Term* source = sources_[0].type;
      if (!is_structure(source)) throw not_a_structure(source);
      type = instantiate(constant_of(source)->term, constant_of(source)->type).term;
      fallback_type_ = {type, source};
    }
    if (type == nullptr || !is_structure(type)) throw not_a_structure(type);
    return type;
  }

  CompileError not_a_structure(const Term* type) const {
    if (type == nullptr || is_unknown(type)) {
      return elaborator_.unknown_type_error(span_,
                                            "the type of this structure is not known; add a type annotation");
    }
    return {span_, "{ ... } needs a structure, but the type is\n  " + to_string(type)};
  }

  // `1 := x` sets the first field.
  const Node* with_field_name(const Node* field) {
    for (size_t index = 0; index < structure_->fields.size(); ++index) {
      if (field->text == std::to_string(index + 1))
        return environment_.arena.make(Kind::Field, field->span, structure_->fields[index].name, field->kids);
    }
    return field;
  }

  void collect_fields() {
    written_.resize(info_->leaves.size());
    for (const Node* field : std::span(node_->kids).subspan(2)) {
      if (field->is(Kind::Ellipsis)) continue;
      field = with_field_name(field);
      std::string name = components_of(field->text).front();
      // `toParent.x := v` sets the inherited field `x`.
      while (name != field->text && parent_named(*info_, name) != nullptr) {
        field = environment_.arena.make(Kind::Field, field->span,
                                        std::string(field->text).substr(name.size() + 1), field->kids);
        name = components_of(field->text).front();
      }
      if (const Term* parent = parent_named(*info_, name)) {
        given_parents_.push_back(sources_.size());
        add_source(elaborator_.check((*field)[0], known_.apply(parent)));
        continue;
      }
      if (!info_->has_leaf(name)) {
        std::vector<std::string> names;
        for (const Var* leaf : info_->leaves) names.push_back(leaf->name);
        throw CompileError(field->span, "'" + name + "' is not a field of '" + structure_->name + "'" +
                                            suggest(name, names));
      }
      Nodes& same = written_[info_->leaf_named(name)];
      if (!same.empty() && (name == field->text || name == same[0]->text)) {
        throw CompileError(field->span, "the field '" + name + "' is given twice");
      }
      same.push_back(field);
    }
  }

  // The type of the ancestor that `toName` stands for, over the parameters of `info`.
  const Term* parent_named(const StructureInfo& info, const std::string& name) {
    for (const StructureInfo::Parent& parent : info.parents) {
      if (last_component(parent.conversion->name) == name) return parent.type;
      if (const Term* ancestor = parent_named(environment_.structures.at(parent.structure), name)) {
        return at_parameters(parent, ancestor);
      }
    }
    return nullptr;
  }

  const Term* at_parameters(const StructureInfo::Parent& parent, const Term* term) {
    return beta(make_lambda(environment_.structures.at(parent.structure).parameters, term),
                arguments_of(parent.type));
  }

  Typed from_sources(const std::string& name) const {
    for (size_t parent : given_parents_) {
      if (Typed field = project_field(sources_[parent], name); field.term != nullptr) return field;
    }
    for (const Typed& source : sources_) {
      if (Typed field = project_field(source, name); field.term != nullptr) return field;
    }
    return {};
  }

  // `a.b := x` is `a := { source.a with b := x }`.
  const Node* value_syntax(const std::string& name, const Nodes& fields) {
    if (fields[0]->text == name) return (*fields[0])[0];
    syntax::Arena& arena = environment_.arena;
    Node* sources = arena.make(Kind::Group, span_);
    if (Typed source = from_sources(name); source.term != nullptr)
      sources->kids.push_back(elaborator_.quote(source, span_));
    Node* inner = arena.make(Kind::StructInst, fields[0]->span, "", {sources, nullptr});
    for (const Node* field : fields) {
      inner->kids.push_back(
          arena.make(Kind::Field, field->span, field->text.substr(name.size() + 1), field->kids));
    }
    return inner;
  }

  // A class takes the fields that are not written from instances of its ancestors.
  Typed from_instances(const StructureInfo& info, const std::function<const Term*(const Term*)>& place,
                       const std::string& name) {
    for (const StructureInfo::Parent& parent : info.parents) {
      const StructureInfo& parent_info = environment_.structures.at(parent.structure);
      if (!parent.structure->attributes.is_class || !parent_info.has_leaf(name)) continue;
      const Term* type = place(parent.type);
      InstanceSearch search = elaborator_.start_search(span_);
      if (const Instance* self = elaborator_.current_instance) {
        // The prelude has no order of declaration to keep two instances from leaning on each other.
        search.admits = [self](const Instance& other) {
          return other.is_parent_projection || other.order < self->order;
        };
      }
      if (const Term* instance = search.find(type).term) return project_field({instance, type}, name);
      auto place_ancestor = [&](const Term* ancestor) { return place(at_parameters(parent, ancestor)); };
      if (Typed field = from_instances(parent_info, place_ancestor, name); field.term != nullptr)
        return field;
    }
    return {};
  }

  const Term* value_of(size_t index, const Term* type) {
    const Var* leaf = info_->leaves[index];
    if (!written_[index].empty())
      return elaborator_.check(value_syntax(leaf->name, written_[index]), type).term;
    if (is_proposition(type)) return make_erased(type);
    Typed found = from_sources(leaf->name);
    if (found.term == nullptr && structure_->attributes.is_class) {
      found = from_instances(
          *info_, [this](const Term* parent) { return known_.apply(parent); }, leaf->name);
    }
    if (found.term != nullptr) return elaborator_.check(elaborator_.quote(found, span_), type).term;
    if (leaf->style == BinderStyle::Instance) return elaborator_.instance_later(type, span_);
    missing_.push_back(index);
    return make_meta(type);
  }

  void give_values() {
    for (size_t index = 0; index < info_->leaves.size(); ++index) {
      const Var* leaf = info_->leaves[index];
      values_.push_back(value_of(index, known_.apply(leaf->type)));
      known_.add(leaf, values_.back());
    }
    if (fallback_type_.first != nullptr)
      elaborator_.unifier.unify(fallback_type_.first, fallback_type_.second);
  }

  // The structure's own defaults come first, so an inherited one is used only when those cannot be.
  bool apply_a_default() {
    for (const StructureInfo::Default& fallback : info_->defaults()) {
      auto is_needed = [&](size_t leaf) { return mentions(fallback.value, info_->leaves[leaf]); };
      if (std::find(missing_.begin(), missing_.end(), fallback.leaf) == missing_.end()) continue;
      if (std::any_of(missing_.begin(), missing_.end(), is_needed)) continue;
      elaborator_.unifier.assign(values_[fallback.leaf]->meta, known_.apply(fallback.value));
      std::erase(missing_, fallback.leaf);
      return true;
    }
    return false;
  }

  bool derives_inhabitant() const { return node_->number == 1; }

  // As in Lean, a parent's own inhabitant outranks the defaults that the child gives its fields.
  void add_inhabited_parents() {
    for (const StructureInfo::Parent& parent : info_->parents) {
      const Term* type = known_.apply(parent.type);
      const Term* instance = elaborator_.find_instance(elaborator_.apply("Inhabited", {type}), span_).term;
      if (instance != nullptr)
        add_source({elaborator_.apply("Inhabited.default", {type, instance}, span_), type});
    }
  }

  // A derived Inhabited asks for `default` in the fields that have no default of their own.
  bool apply_inhabitant() {
    if (!derives_inhabitant()) return false;
    const std::vector<StructureInfo::Default>& defaults = info_->defaults();
    auto leaf = std::find_if(missing_.begin(), missing_.end(), [&](size_t index) {
      return std::none_of(defaults.begin(), defaults.end(),
                          [&](const auto& entry) { return entry.leaf == index; });
    });
    if (leaf == missing_.end()) leaf = missing_.begin();
    Meta* hole = values_[*leaf]->meta;
    const Node* inhabitant = environment_.arena.make(Kind::Global, span_, "Inhabited.default");
    elaborator_.unifier.assign(hole, elaborator_.check(inhabitant, hole->type).term);
    missing_.erase(leaf);
    return true;
  }

  void apply_defaults() {
    std::erase_if(missing_, [this](size_t leaf) { return values_[leaf]->meta->value != nullptr; });
    while (!missing_.empty() && (apply_a_default() || apply_inhabitant())) {
    }
    if (missing_.empty()) return;
    std::string names;
    for (size_t leaf : missing_) names += (names.empty() ? "'" : ", '") + info_->leaves[leaf]->name + "'";
    throw CompileError(span_, "fields of '" + structure_->name + "' are missing: " + names);
  }

  Elaborator& elaborator_;
  Environment& environment_;
  const Node* node_;
  Span span_;
  const Declaration* structure_ = nullptr;
  StructureInfo* info_ = nullptr;
  std::vector<Typed> sources_;
  std::vector<size_t> given_parents_;  // the sources that were written `toParent := ...`
  Vars lets_;
  // The result's type and its source's, unified after the fields to fill the parameters that are still open.
  std::pair<const Term*, const Term*> fallback_type_;
  Substitution known_;          // the structure's parameters and the fields so far
  std::vector<Nodes> written_;  // by leaf
  Terms values_;                // by leaf
  std::vector<size_t> missing_;
};

}  // namespace

Typed elaborate_structure_instance(Elaborator& elaborator, const Node* node, const Term* expected) {
  return StructureInstance(elaborator, node).elaborate(expected);
}

}  // namespace beans::elab
