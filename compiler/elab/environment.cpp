#include "compiler/elab/environment.h"

#include <algorithm>

#include "compiler/support/budget.h"

namespace beans::elab {

using core::Declaration;

void Environment::use_prelude(const PreludeIndex& index,
                              std::function<void(PreludeIndex::CommandNumber)> declare) {
  index_ = &index;
  declare_ = std::move(declare);
  instances.use_prelude(index, std::bind_front(&Environment::declare_command, this));
}

void Environment::declare_command(PreludeIndex::CommandNumber command) {
  const auto [entry, is_new] = started_commands_.try_emplace(command);
  std::optional<CompileError>& failure = entry->second;
  if (failure) throw CompileError(*failure);
  if (!is_new) return;
  try {
    declare_(command);
  } catch (const CompileError& error) {
    failure = error;
    throw;
  }
}

const Declaration* Environment::declaration_of(Entry* entry) {
  if (entry == nullptr) return nullptr;
  if (entry->command) declare_command(*entry->command);
  return entry->declaration;
}

Environment::Entry* Environment::prelude_entry(const std::string& name) {
  if (const auto known = prelude_.find(name); known != prelude_.end()) return &known->second;
  const auto listed = index_->names.find(name);
  if (listed == index_->names.end()) return nullptr;
  const auto [command, is_private, is_protected] = listed->second;
  return &(prelude_[name] = {.command = command, .is_private = is_private, .is_protected = is_protected});
}

Environment::Entry* Environment::entry_for(const std::string& name, const Scope& scope) {
  Entry* found = nullptr;
  if (!scope.in_prelude()) {
    for (auto [entry, end] = users_.equal_range(name); entry != end; ++entry) {
      if (entry->second.file == scope.file) return &entry->second;
      if (sees(scope, entry->second.file, entry->second.is_private)) found = &entry->second;
    }
    if (found != nullptr) return found;
  }
  Entry* entry = prelude_entry(name);
  return entry != nullptr && entry->is_private && !scope.in_prelude() ? nullptr : entry;
}

const Declaration* Environment::find(std::string_view name) {
  return declaration_of(prelude_entry(std::string(name)));
}

const Declaration* Environment::find(const std::string& name, const Scope& scope) {
  if (const auto aside = set_aside_.find(name);
      aside != set_aside_.end() && sees(scope, aside->second.file, false)) {
    throw CompileError(budget::place(), "'" + name + "' is used here, but its definition at " +
                                            aside->second.location() + " has an error or is not supported");
  }
  return declaration_of(entry_for(name, scope));
}

const Declaration* Environment::find_users(const std::string& name, const SourceFile* root) {
  const Entry* entry = entry_for(name, {.file = root});
  return entry != nullptr && entry->file != nullptr ? entry->declaration : nullptr;
}

bool Environment::is_protected(const std::string& name, const Scope& scope) {
  const Entry* entry = entry_for(name, scope);
  return entry != nullptr && entry->is_protected;
}

std::vector<std::string> Environment::visible_names(const Scope& scope) const {
  std::vector<std::string> names;
  if (--listings_left_ < 0) return names;
  for (const auto& [name, entry] : index_->names) {
    if (!entry.is_private) names.push_back(name);
  }
  for (const auto& [name, entry] : users_) {
    if (sees(scope, entry.file, entry.is_private)) names.push_back(name);
  }
  for (const auto& [name, target] : index_->namespaces.exports) names.push_back(name);
  for (const auto& [name, target] : users_exports_) names.push_back(name);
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
  const bool is_private = attributes.is_private || scope.is_private_by_default;
  // Lean cannot import two modules that have one public name, even if neither sees the other.
  const auto [first, last] = users_.equal_range(name);
  const bool clashes = !scope.in_prelude() && !is_private &&
                       std::any_of(first, last, [](const auto& other) { return !other.second.is_private; });
  if (clashes ||
      (taken != nullptr && taken->declaration != nullptr && (scope.in_prelude() || taken->file != nullptr))) {
    throw CompileError(declaration->span, "'" + name + "' has already been declared");
  }
  add_namespace(prefix_of(name));
  Entry entry{.declaration = declaration, .is_private = is_private, .is_protected = attributes.is_protected};
  if (scope.in_prelude()) {
    prelude_[name] = entry;
  } else {
    entry.file = scope.file;
    users_.emplace(name, entry);
  }
}

void Environment::add_namespace(std::string_view name) {
  while (!name.empty() && namespaces.names.emplace(name).second) name = prefix_of(name);
}

bool Environment::is_namespace(const std::string& name) const {
  return namespaces.names.contains(name) || index_->namespaces.names.contains(name);
}

void Environment::add_export(const std::string& name, std::string target, const Scope& scope) {
  if (scope.in_prelude()) {
    namespaces.exports.emplace(name, std::move(target));
  } else {
    users_exports_.emplace(name, std::pair(std::move(target), scope.file));
  }
}

std::vector<std::string> Environment::exports_of(const std::string& name, const Scope& scope) const {
  std::vector<std::string> targets;
  for (auto [entry, end] = users_exports_.equal_range(name); entry != end; ++entry) {
    if (sees(scope, entry->second.second, false)) targets.push_back(entry->second.first);
  }
  for (auto [entry, end] = index_->namespaces.exports.equal_range(name); entry != end; ++entry)
    targets.push_back(entry->second);
  return targets;
}

}  // namespace beans::elab
