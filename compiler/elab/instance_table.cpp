#include "compiler/elab/instance_table.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/core/reduce.h"

namespace beans::elab {

using namespace core;

namespace {

constexpr char kFunctionKey = 0;

TypeKey key_of(const Term* type) {
  type = unfold_abbreviations(type);
  while (type->is(TermKind::Lambda)) type = unfold_abbreviations(type->body);
  if (type->is(TermKind::Pi)) return &kFunctionKey;
  return constant_of(type);
}

}  // namespace

const Term* expose_binders(const Term* type) {
  type = unfold_abbreviations(type);
  const Declaration* head = constant_of(type);
  return head != nullptr && head->kind == DeclarationKind::Definition && head->span.is_users() ? whnf(type)
                                                                                               : type;
}

const Term* unfold_abbreviations(const Term* type) {
  while (true) {
    type = whnf(type, Unfold::Nothing);
    const Term* head = head_of(type);
    const Term* next = nullptr;
    if (head->is(TermKind::Var) && head->var->let_value != nullptr) {
      next = beta(head->var->let_value, arguments_of(type));
    } else if (head->is(TermKind::Const) && head->declaration->attributes.reducible &&
               !head->declaration->attributes.is_instance) {
      next = unfold_head(type, Unfold::Instances);
    }
    if (next == nullptr || constant_of(next) == constant_of(type)) return next == nullptr ? type : next;
    type = next;
  }
}

const Declaration* class_of(const Term* type) {
  for (type = unfold_abbreviations(type); type->is(TermKind::Pi);) type = unfold_abbreviations(type->body);
  const Declaration* head = constant_of(type);
  return head != nullptr && head->attributes.is_class ? head : nullptr;
}

std::vector<TypeKey> keys_of(const Term* class_application) {
  std::vector<TypeKey> keys;
  const Term* binder = constant_of(class_application)->type;
  for (const Term* argument : arguments_of(class_application)) {
    binder = whnf(binder);
    keys.push_back(is_type_former(binder->var->type) ? key_of(argument) : nullptr);
    binder = binder->body;
  }
  return keys;
}

Instance* InstanceTable::add(Instance instance) {
  const Term* type = instance.declaration->type;
  const Declaration* type_class = class_of(type);
  if (type_class == nullptr) {
    throw CompileError(instance.declaration->span,
                       "the type of an instance must be a class, but is\n  " + to_string(type));
  }
  for (type = unfold_abbreviations(type); type->is(TermKind::Pi);) type = unfold_abbreviations(type->body);
  instance.keys = keys_of(type);
  Instance* added = &instances_.emplace_back(std::move(instance));
  // Kept in reverse, so that the usual newcomer goes to the end.
  std::vector<const Instance*>& list = by_class_[type_class];
  auto tried_later = [](const Instance* a, const Instance* b) {
    return std::pair(a->priority, a->order) < std::pair(b->priority, b->order);
  };
  list.insert(std::upper_bound(list.begin(), list.end(), added, tried_later), added);
  return added;
}

void InstanceTable::use_prelude(const PreludeIndex& index,
                                std::function<void(PreludeIndex::CommandNumber)> declare) {
  index_ = &index;
  declare_ = std::move(declare);
}

template <class Wanted>
std::vector<const Instance*> InstanceTable::select(const Declaration* type_class, const void* selection,
                                                   Wanted wanted) {
  const auto listed = index_->instances.find(std::string(last_component(type_class->name)));
  if (listed != index_->instances.end()) {
    // The header of one instance may need the others, so the list is worked off from any depth.
    for (size_t& begun = begun_[{&listed->first, selection}]; begun < listed->second.size();) {
      const PreludeIndex::Instance& instance = listed->second[listed->second.size() - ++begun];
      if (wanted(instance)) declare_(instance.command);
    }
  }
  const std::vector<const Instance*>& list = by_class_[type_class];
  return {list.rbegin(), list.rend()};
}

std::vector<const Instance*> InstanceTable::of(const Declaration* type_class, TypeKey first) {
  const bool is_constant = first != nullptr && first != &kFunctionKey;
  const std::string_view subject =
      is_constant ? last_component(static_cast<const Declaration*>(first)->name) : "";
  return select(type_class, first, [&](const PreludeIndex::Instance& instance) {
    return first == nullptr || instance.subject.empty() || instance.subject == subject;
  });
}

std::vector<const Instance*> InstanceTable::defaults_of(const Declaration* type_class) {
  return select(type_class, this, [](const PreludeIndex::Instance& instance) { return instance.is_default; });
}

std::vector<Instance*> InstanceTable::made_of(const Declaration* declaration) {
  std::vector<Instance*> found;
  for (Instance& instance : instances_) {
    if (instance.declaration == declaration) found.push_back(&instance);
  }
  return found;
}

void InstanceTable::declare_all() {
  for (const auto& [class_name, listed] : index_->instances) {
    for (const PreludeIndex::Instance& instance : listed) declare_(instance.command);
  }
}

}  // namespace beans::elab
