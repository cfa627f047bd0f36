#include "compiler/elab/environment.h"

namespace beans::elab {

using core::Declaration;

void Deferred::force() {
  if (failure_) throw CompileError(*failure_);
  if (!work_) return;
  try {
    std::exchange(work_, nullptr)();
  } catch (const CompileError& error) {
    failure_ = error;
    throw;
  }
}

const Declaration* Environment::declaration_of(Entry* entry) {
  if (entry == nullptr) return nullptr;
  if (entry->command != nullptr) entry->command->force();
  return entry->declaration;
}

Environment::Entry* Environment::entry_for(const std::string& name, const Scope& scope) {
  Entry* found = nullptr;
  if (!scope.in_prelude()) {
    for (auto [entry, end] = users_.equal_range(name); entry != end; ++entry) {
      if (entry->second.file == scope.file) return &entry->second;
      if (!entry->second.is_private) found = &entry->second;
    }
    if (found != nullptr) return found;
  }
  auto entry = prelude_.find(name);
  if (entry == prelude_.end() || (entry->second.is_private && !scope.in_prelude())) return nullptr;
  return &entry->second;
}

const Declaration* Environment::find(std::string_view name) {
  auto entry = prelude_.find(std::string(name));
  return entry == prelude_.end() ? nullptr : declaration_of(&entry->second);
}

const Declaration* Environment::find(const std::string& name, const Scope& scope) {
  return declaration_of(entry_for(name, scope));
}

const Declaration* Environment::find_users(const std::string& name) const {
  auto entry = users_.find(name);
  return entry == users_.end() ? nullptr : entry->second.declaration;
}

bool Environment::is_protected(const std::string& name, const Scope& scope) {
  const Entry* entry = entry_for(name, scope);
  return entry != nullptr && entry->is_protected;
}

std::vector<std::string> Environment::visible_names(const Scope& scope) const {
  std::vector<std::string> names;
  if (--listings_left_ < 0) return names;
  for (const auto& [name, entry] : prelude_) {
    if (!entry.is_private) names.push_back(name);
  }
  for (const auto& [name, entry] : users_) {
    if (!entry.is_private || entry.file == scope.file) names.push_back(name);
  }
  for (const auto& [name, target] : exports_) names.push_back(name);
  return names;
}

Declaration* Environment::create(core::DeclarationKind kind, std::string name, Span span) {
  Declaration* declaration = &declarations_.emplace_back();
  declaration->kind = kind;
  declaration->name = std::move(name);
  declaration->span = span;
  declaration->term = core::make_const(declaration);
  return declaration;
}

void Environment::publish(const Declaration* declaration, const Scope& scope) {
  const std::string& name = declaration->name;
  const core::Attributes& attributes = declaration->attributes;
  const Entry* taken = entry_for(name, scope);
  if (taken != nullptr && taken->declaration != nullptr && (scope.in_prelude() || taken->file != nullptr)) {
    throw CompileError(declaration->span, "'" + name + "' has already been declared");
  }
  add_namespace(prefix_of(name));
  Entry entry{.declaration = declaration,
              .is_private = attributes.is_private,
              .is_protected = attributes.is_protected};
  if (scope.in_prelude()) {
    prelude_[name] = entry;
  } else {
    entry.file = scope.file;
    users_.emplace(name, entry);
  }
}

void Environment::promise(const std::string& name, const core::Attributes& attributes, Deferred* command) {
  add_namespace(prefix_of(name));
  prelude_.try_emplace(name, Entry{.command = command,
                                   .is_private = attributes.is_private,
                                   .is_protected = attributes.is_protected});
}

void Environment::add_namespace(std::string_view name) {
  while (!name.empty() && namespaces_.emplace(name).second) name = prefix_of(name);
}

void Environment::add_export(const std::string& name, std::string target, const Scope& scope) {
  exports_.emplace(name, Export{std::move(target), scope.in_prelude()});
}

std::vector<std::string> Environment::exports_of(const std::string& name, const Scope& scope) const {
  std::vector<std::string> targets;
  for (auto [entry, end] = exports_.equal_range(name); entry != end; ++entry) {
    if (entry->second.in_prelude || !scope.in_prelude()) targets.push_back(entry->second.target);
  }
  return targets;
}

}  // namespace beans::elab
