// Derives Lean.ToJson and Lean.FromJson. A structure is an object, in which a field `name?` may be absent.
// A constructor is its name, or an object from its name to its fields.
#include <algorithm>

#include "compiler/elab/deriving_subject.h"
#include "compiler/elab/scope.h"

namespace beans::elab {
namespace {

using syntax::Builder;
using syntax::Kind;
using syntax::Node;
using syntax::Nodes;

// Empty unless every field has a name.
const Node* field_names(const Builder& make, const DerivingSubject::Constructor& constructor) {
  Nodes names;
  for (const core::Var* field : constructor.fields) {
    if (field->name == "_") return make.node(Kind::ListLit);
    names.push_back(make.string(field->name));
  }
  return make.node(Kind::ListLit, names);
}

const Node* tag_of(const Builder& make, const DerivingSubject::Constructor& constructor) {
  return make.string(std::string(last_component(constructor.declaration->name)));
}

const Node* key_of(const Builder& make, const std::string& field) {
  return make.string(field.substr(0, field.find_last_not_of('?') + 1));
}

const Node* then(const Builder& make, const Node* action, const Node* variable, const Node* rest) {
  return make.call("Except.bind", {action, make.fun({make.binder(variable->text)}, rest)});
}

// The leaves of a structure, with those of its parents.
std::vector<std::string> leaf_names(const core::Declaration& structure) {
  std::vector<std::string> names;
  for (const core::Field& field : structure.fields) {
    for (std::string& name : field.parent == nullptr ? std::vector{field.name} : leaf_names(*field.parent))
      names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

const Node* to_json(const Builder& make, const DerivingSubject& subject, const Node* value) {
  Nodes parts;
  if (subject.declaration().is_structure) {
    for (const std::string& name : leaf_names(subject.declaration())) {
      parts.push_back(make.call(name.ends_with('?') ? "Lean.Json.opt" : "Lean.Json.member",
                                {key_of(make, name), make.project(value, name)}));
    }
    return make.call("Lean.Json.ofMembers", {make.node(Kind::ListLit, parts)});
  }
  for (const auto& constructor : subject.constructors()) {
    Nodes fields;
    Nodes encoded;
    for (const core::Var* field : constructor.fields)
      encoded.push_back(make.call("Lean.ToJson.toJson", {fields.emplace_back(make.fresh(field->name))}));
    parts.push_back(make.alternative(
        {subject.construct(constructor, fields)},
        make.call("Lean.Json.tagged", {tag_of(make, constructor), field_names(make, constructor),
                                       make.node(Kind::ListLit, encoded)})));
  }
  return make.match({value}, parts);
}

const Node* from_json(const Builder& make, const DerivingSubject& subject, const Node* json) {
  if (subject.declaration().is_structure) {
    const std::vector<std::string> names = leaf_names(subject.declaration());
    Node* whole = make.node(Kind::StructInst, {make.group(), nullptr});
    const Node* result = make.call("Except.ok", {whole});
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      const Node* variable = make.fresh("field");
      whole->kids.push_back(make.named(Kind::Field, *name, {variable}));
      const Node* place = make.string(subject.declaration().name + "." + *name);
      result = then(make, make.call("Lean.Json.field", {json, key_of(make, *name), place}), variable, result);
    }
    return result;
  }
  Nodes cases;
  for (const auto& constructor : subject.constructors()) {
    const Node* encoded = make.fresh("fields");
    Nodes fields;
    for (const core::Var* field : constructor.fields) fields.push_back(make.fresh(field->name));
    const Node* result = make.call("Except.ok", {subject.construct(constructor, fields)});
    for (size_t index = fields.size(); index-- > 0;)
      result =
          then(make, make.call("Lean.Json.fieldAt", {encoded, make.natural(index)}), fields[index], result);
    const Node* tag = tag_of(make, constructor);
    const Node* read = make.call("Lean.Json.fieldsOf",
                                 {json, tag, field_names(make, constructor), make.natural(fields.size())});
    cases.push_back(make.alternative({tag}, then(make, read, encoded, result)));
  }
  cases.push_back(make.alternative(
      {make.hole()}, make.call("Except.error", {make.string("no inductive constructor matched")})));
  const Node* tag = make.fresh("tag");
  return then(make, make.call("Lean.Json.tagOf", {json}), tag, make.match({tag}, cases));
}

}  // namespace beans::elab
