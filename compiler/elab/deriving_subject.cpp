// A type whose instances are being derived, seen as syntax.
#include "compiler/elab/deriving_subject.h"

#include <algorithm>

#include "compiler/core/reduce.h"

namespace beans::elab {

using syntax::Kind;
using syntax::Node;
using syntax::Nodes;

std::vector<const core::Var*> binders_of(const core::Term* type,
                                         std::span<const core::Term* const> arguments) {
  std::vector<const core::Var*> variables;
  for (type = core::resolve(core::instantiate_pi(type, arguments)); type->is(core::TermKind::Pi);
       type = core::resolve(type->body)) {
    variables.push_back(type->var);
  }
  return variables;
}

DerivingSubject::DerivingSubject(syntax::Builder make, const core::Declaration* type, Nodes& parameter_names)
    : make_(make), type_(type), parameters_(binders_of(type->type, {})) {
  while (parameter_names.size() < parameters_.size()) {
    parameter_names.push_back(make.fresh(parameters_[parameter_names.size()]->name));
  }
  parameter_names_.assign(parameter_names.begin(), parameter_names.begin() + parameters_.size());
  core::Terms arguments;
  for (size_t index = 0; index < type->parameter_count; ++index)
    arguments.push_back(parameters_[index]->term);
  for (const core::Declaration* constructor : type->constructors) {
    constructors_.push_back({constructor, binders_of(constructor->type, arguments)});
  }
}

bool DerivingSubject::is_enumeration() const {
  return parameters_.empty() && !type_->is_structure && !constructors_.empty() &&
         std::all_of(constructors_.begin(), constructors_.end(),
                     [](const Constructor& c) { return c.fields.empty(); });
}

const Node* DerivingSubject::type() const {
  const Node* head = constant(type_->name);
  return parameters_.empty() ? head : make_.apply(make_.node(Kind::Explicit, {head}), parameter_names_);
}

Nodes DerivingSubject::binders(const std::string& class_name, const std::vector<bool>& constrained) const {
  Nodes result;
  Nodes instances;
  for (size_t index = 0; index < parameters_.size(); ++index) {
    const Node* name = parameter_names_[index];
    const bool is_type = core::whnf(parameters_[index]->type)->is(core::TermKind::Type);
    const Node* type = is_type ? make_.named(Kind::Sort, "Type") : nullptr;  // others follow from `type()`
    result.push_back(make_.binder(name->text, type, syntax::BinderStyle::Implicit));
    if (is_type && constrained[index]) {
      instances.push_back(make_.binder("_", make_.call(class_name, {name}), syntax::BinderStyle::Instance));
    }
  }
  result.insert(result.end(), instances.begin(), instances.end());
  return result;
}

Nodes DerivingSubject::binders(const std::string& class_name) const {
  return binders(class_name, std::vector<bool>(parameters_.size(), true));
}

const Node* DerivingSubject::construct(const Constructor& constructor, const Nodes& fields) const {
  Nodes arguments(type_->parameter_count, make_.hole());
  arguments.insert(arguments.end(), fields.begin(), fields.end());
  const Node* head = constant(constructor.declaration->name);
  return arguments.empty() ? head : make_.apply(make_.node(Kind::Explicit, {head}), arguments);
}

const Node* DerivingSubject::instance(const std::string& class_name, Nodes binders, const Node* value) const {
  return make_.definition("", std::move(binders), make_.call(class_name, {type()}), value,
                          {make_.named(Kind::Modifier, "instance")});
}

}  // namespace beans::elab
