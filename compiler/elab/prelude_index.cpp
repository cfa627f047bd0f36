#include "compiler/elab/prelude_index.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>

#include "compiler/elab/commands.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/modules.h"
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

std::vector<std::string> files_of(const std::string& directory, bool in_lean) {
  const std::string lean = (std::filesystem::path(directory) / "Lean" / "").string();
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    std::string path = entry.path().string();
    if (path.ends_with(".lean") && path.starts_with(lean) == in_lean) paths.push_back(std::move(path));
  }
  std::ranges::sort(paths);
  return paths;
}

// Builds the indexes of one directory, and owns the files and scopes that they point to.
class Indexer {
 public:
  explicit Indexer(const std::string& directory) : directory_(directory) { add_files(without_lean_, false); }

  const PreludeIndex& index(bool with_lean) {
    if (with_lean && with_lean_.commands.empty()) add_files(with_lean_ = without_lean_, true);
    return with_lean ? with_lean_ : without_lean_;
  }

 private:
  void add_files(PreludeIndex& index, bool in_lean) {
    index_ = &index;
    Diagnostics diagnostics;
    syntax::Parser parser(scopes_.arena, diagnostics);
    std::swap(scopes_.namespaces, index.namespaces);
    for (const std::string& path : files_of(directory_, in_lean)) {
      const SourceFile& file = files_.emplace_back(path, read_source(path, {}), true);
      run_commands(scopes_, {.file = &file}, parser.outline(file), diagnostics,
                   [this](const Node* command, const CommandPlace& place) { add(command, *place.scope); });
    }
    std::swap(scopes_.namespaces, index.namespaces);
    if (diagnostics.failed()) throw std::runtime_error("the prelude is damaged\n" + diagnostics.render());
    add_instances();
  }

  void add(const Node* command, const Scope& scope) {
    for (const Node* member : command->is(Kind::Mutual) ? command->kids : Nodes{command})
      add_member(member, scope);
    index_->commands.push_back({&scope, command->span.begin});
  }

  PreludeIndex::CommandNumber current() const { return index_->commands.size(); }

  void add_name(std::string name, bool is_private, bool is_protected = false) {
    scopes_.add_namespace(prefix_of(name));
    index_->names.try_emplace(std::move(name), PreludeIndex::Name{current(), is_private, is_protected});
  }

  void add_member(const Node* member, const Scope& scope) {
    core::Attributes attributes;
    read_attributes(modifiers_of(member), attributes);
    const std::string name = full_name_of(member, scope);
    if (!member->text.empty()) add_name(name, attributes.is_private, attributes.is_protected);
    if (attributes.is_instance) {
      const Node* type = (*member)[1];
      const bool is_simple =
          type->is(Kind::App) && (*type)[0]->is(Kind::Ident) && (*type)[1]->is(Kind::Ident);
      instances_.push_back(
          {head_name(type),
           {current(), is_simple ? head_name((*type)[1]) : "", has_modifier(member, "default_instance")}});
    }
    if (member->is(Kind::Definition)) {
      if (attributes.reducible) abbreviations_.emplace(last_component(name), head_name((*member)[2]));
      return;
    }
    scopes_.add_namespace(name);
    types_.emplace(last_component(name));
    for (const Node* part : (*member)[2]->kids) {
      // A field with no type only overrides a parent's default.
      if (member->is(Kind::Structure) && (*part)[1] == nullptr) continue;
      add_name(qualify(name, part->text), attributes.is_private, has_modifier(part, "protected"));
    }
    if (!member->is(Kind::Structure)) return;
    add_name(qualify(name, constructor_name_of(member)), attributes.is_private);
    for (const Node* parent : (*member)[4]->kids) {
      add_name(qualify(name, "to" + head_name(parent)), attributes.is_private);
      if (attributes.is_class) instances_.push_back({head_name(parent), {current()}});
    }
  }

  // Lists each instance under its class, and under what that abbreviates: DecidableEq stands for Decidable.
  void add_instances() {
    for (auto [class_name, instance] : std::exchange(instances_, {})) {
      if (!types_.contains(instance.subject) || abbreviations_.contains(instance.subject))
        instance.subject.clear();
      while (true) {
        index_->instances[class_name].push_back(instance);
        instance.subject.clear();
        auto meaning = abbreviations_.find(class_name);
        if (meaning == abbreviations_.end() || meaning->second == class_name) break;
        class_name = meaning->second;
      }
    }
  }

  std::string directory_;
  std::deque<SourceFile> files_;
  Environment scopes_;  // it declares nothing
  PreludeIndex without_lean_;
  PreludeIndex with_lean_;
  PreludeIndex* index_ = nullptr;  // the one that grows
  std::vector<std::pair<std::string, PreludeIndex::Instance>> instances_;
  // By the last components of their names.
  std::unordered_set<std::string> types_;
  std::unordered_map<std::string, std::string> abbreviations_;
};

}  // namespace

const PreludeIndex& PreludeIndex::of(const std::string& directory, bool with_lean) {
  static auto& indexers = *new std::map<std::string, Indexer>;  // to free it would only delay the exit
  return indexers.try_emplace(directory, directory).first->second.index(with_lean);
}

}  // namespace beans::elab
