#include "compiler/elab/prelude_index.h"

#include "compiler/elab/modifiers.h"
#include "compiler/elab/structures.h"

namespace beans::elab {
namespace {

// The last component of the name that a type applies, after its arrows.
std::string head_name(const Node* type) {
  while (type != nullptr && !type->is(Kind::Ident) && !type->is(Kind::Global)) {
    bool leads_on = type->is(Kind::App) || type->is(Kind::Paren) || type->is(Kind::Explicit);
    type = type->is(Kind::Pi) ? (*type)[1] : leads_on ? (*type)[0] : nullptr;
  }
  return type == nullptr ? "" : std::string(last_component(type->text));
}

}  // namespace

void PreludeIndex::add(const Node* command, const CommandPlace& place) {
  CommandPlace later{.scope = place.scope, .instance_order = environment_.instances.next_order()};
  Deferred* work = environment_.defer(
      [&environment = environment_, command, later] { declare_now(environment, command, later); });
  for (const Node* member : command->is(Kind::Mutual) ? command->kids : Nodes{command}) {
    add_member(member, *place.scope, work);
  }
}

void PreludeIndex::add_member(const Node* member, const Scope& scope, Deferred* work) {
  core::Attributes attributes;
  read_attributes(modifiers_of(member), attributes);
  std::string name = full_name_of(member, scope);
  if (!member->text.empty()) environment_.promise(name, attributes, work);
  if (attributes.is_instance) instances_.emplace_back(head_name((*member)[1]), work);
  if (member->is(Kind::Definition)) {
    if (attributes.reducible) abbreviations_.emplace(last_component(name), head_name((*member)[2]));
    return;
  }
  environment_.add_namespace(name);
  core::Attributes inner{.is_private = attributes.is_private};
  for (const Node* part : (*member)[2]->kids) {
    // A field with no type only overrides a parent's default.
    if (member->is(Kind::Structure) && (*part)[1] == nullptr) continue;
    environment_.promise(
        qualify(name, part->text),
        {.is_private = attributes.is_private, .is_protected = has_modifier(part, "protected")}, work);
  }
  if (!member->is(Kind::Structure)) return;
  environment_.promise(qualify(name, constructor_name_of(member)), inner, work);
  for (const Node* parent : (*member)[4]->kids) {
    environment_.promise(qualify(name, "to" + head_name(parent)), inner, work);
    if (attributes.is_class) instances_.emplace_back(head_name(parent), work);
  }
}

void PreludeIndex::promise_instances() {
  for (auto [class_name, work] : std::exchange(instances_, {})) {
    while (true) {
      environment_.instances.promise(class_name, work);
      auto meaning = abbreviations_.find(class_name);
      if (meaning == abbreviations_.end() || meaning->second == class_name) break;
      class_name = meaning->second;
    }
  }
}

}  // namespace beans::elab
