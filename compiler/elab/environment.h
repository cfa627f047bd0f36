// The constants of a program and of the prelude, by name.
//
// The prelude's names are known from its index before they are declared: the first look-up of one elaborates
// its command. The prelude never sees the user's constants, and the user's shadow the prelude's.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "compiler/core/declaration.h"
#include "compiler/elab/instance_table.h"
#include "compiler/elab/prelude_index.h"
#include "compiler/elab/replacements.h"
#include "compiler/elab/scope.h"
#include "compiler/elab/structure_info.h"
#include "compiler/support/diagnostics.h"

namespace beans::elab {

// What a theorem states, unelaborated: a Relation.
struct Equation {
  const syntax::Node* statement = nullptr;
  const Scope* scope = nullptr;
};

class Environment final : public core::Prelude {
 public:
  // `declare` parses and elaborates a command. A later index must extend the earlier one.
  void use_prelude(const PreludeIndex& index, std::function<void(PreludeIndex::CommandNumber)> declare);
  // Does nothing if it is under way or done, and throws again what it threw before.
  void declare_command(PreludeIndex::CommandNumber command);

  const core::Declaration* find(std::string_view name) override;
  // The constant of that full name, as code in `scope` sees it.
  const core::Declaration* find(const std::string& name, const Scope& scope);
  const core::Declaration* find_users(const std::string& name, const SourceFile* root);
  // Whether there is one, without elaborating it.
  bool contains(const std::string& name, const Scope& scope) { return entry_for(name, scope) != nullptr; }
  // The same, in any module.
  bool is_taken(const std::string& name, const Scope& scope) {
    return users_.contains(name) || contains(name, scope);
  }
  bool is_protected(const std::string& name, const Scope& scope);
  // For suggestions. That is slow, so a flood of errors soon gets none.
  std::vector<std::string> visible_names(const Scope& scope) const;

  // A constant that no name leads to yet.
  core::Declaration* create(core::DeclarationKind kind, std::string name, Span span);
  // Every declaration is ours to change, as the `attribute` command does.
  static core::Declaration* edit(const core::Declaration* declaration) {
    return const_cast<core::Declaration*>(declaration);
  }
  // Makes it visible under its name. Throws if the name is taken.
  void publish(const core::Declaration* declaration, const Scope& scope);
  // Any use of the name is an error from now on.
  void set_aside(const std::string& name, Span place) { set_aside_.emplace(name, place); }
  // Uses of a name whose declaration had an error raise no further errors.
  void mark_broken(const std::string& name) { broken_.insert(name); }
  void mark_broken(const core::Declaration* declaration) { broken_declarations_.insert(declaration); }
  bool is_broken(const core::Declaration* declaration) const {
    return broken_declarations_.contains(declaration);
  }
  bool is_broken(const std::string& name) const { return broken_.contains(name); }

  std::deque<core::Declaration>& declarations() { return declarations_; }

  void add_namespace(std::string_view name);
  bool is_namespace(const std::string& name) const;
  void add_export(const std::string& name, std::string target, const Scope& scope);
  std::vector<std::string> exports_of(const std::string& name, const Scope& scope) const;

  const Scope* keep(Scope scope) { return &scopes_.emplace_back(std::move(scope)); }

  // Whether code in `scope` sees what is declared in `file`, if that is private or not.
  bool sees(const Scope& scope, const SourceFile* file, bool is_private) const {
    return file == scope.file ||
           (sight && sight(scope.file, file) >= (is_private ? Sight::Everything : Sight::Public));
  }

  std::function<Sight(const SourceFile* file, const SourceFile* other)> sight;
  syntax::Arena arena;
  std::deque<SourceFile> included_files;  // by `include_str`
  Namespaces namespaces;                  // beside those of the index
  InstanceTable instances;
  Replacements replacements;
  std::unordered_map<const core::Declaration*, Equation> equations;
  std::unordered_map<const core::Declaration*, const core::Term*> equivalences;  // theorems stating `p ↔ q`
  std::unordered_map<const core::Declaration*, StructureInfo> structures;
  std::unordered_map<const syntax::Node*, const Scope*> notation_scopes;
  // A default written `by exact term` is elaborated at each call. A nameless constant stands for it.
  std::unordered_map<const core::Declaration*, const syntax::Node*> call_site_defaults;

 private:
  struct Entry {
    const core::Declaration* declaration = nullptr;
    std::optional<PreludeIndex::CommandNumber> command;
    const SourceFile* file = nullptr;  // null in the prelude
    bool is_private = false;
    bool is_protected = false;
  };

  Entry* entry_for(const std::string& name, const Scope& scope);
  Entry* prelude_entry(const std::string& name);
  const core::Declaration* declaration_of(Entry* entry);

  static inline const PreludeIndex kNoPrelude;
  const PreludeIndex* index_ = &kNoPrelude;
  std::function<void(PreludeIndex::CommandNumber)> declare_;
  // Each with the error that it threw, if any.
  std::unordered_map<PreludeIndex::CommandNumber, std::optional<CompileError>> started_commands_;
  std::unordered_map<std::string, Entry> prelude_;     // those that have been looked up or declared
  std::unordered_multimap<std::string, Entry> users_;  // modules may share a private name

  std::unordered_multimap<std::string, std::pair<std::string, const SourceFile*>> users_exports_;
  std::unordered_map<std::string, Span> set_aside_;
  std::unordered_set<std::string> broken_;
  std::unordered_set<const core::Declaration*> broken_declarations_;
  std::deque<core::Declaration> declarations_;

  std::deque<Scope> scopes_;
  mutable int listings_left_ = 100;
};

}  // namespace beans::elab
