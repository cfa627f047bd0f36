#include "compiler/elab/names.h"

#include <algorithm>

#include "compiler/elab/spelling.h"

namespace beans::elab {
namespace {

using syntax::Node;

class Resolver {
 public:
  Resolver(Environment& environment, const Scope& scope) : environment_(environment), scope_(scope) {}

  std::vector<const core::Declaration*> resolve(std::string_view name) {
    if (name.starts_with(kRootPrefix)) {
      add(std::string(name.substr(kRootPrefix.size())));
      return found_;
    }
    for (std::string_view space = scope_.current_namespace; !space.empty(); space = prefix_of(space)) {
      add_member(space, name);
      if (!found_.empty()) return found_;
    }
    add_member("", name);
    for (const OpenNamespace& open : scope_.opens) {
      bool hidden = std::find(open.hidden.begin(), open.hidden.end(), name) != open.hidden.end();
      if (!open.instances_only && !hidden) add_member(open.name, name);
    }
    for (const Alias& alias : scope_.aliases) {
      if (name == alias.name || name.starts_with(alias.name + ".")) {
        add_member("", alias.target + std::string(name.substr(alias.name.size())));
      }
    }
    return found_;
  }

 private:
  void add(const std::string& full_name) {
    const core::Declaration* declaration = environment_.find(full_name, scope_);
    if (declaration == nullptr && environment_.is_broken(full_name)) throw CompileError({}, "");
    if (declaration != nullptr && std::find(found_.begin(), found_.end(), declaration) == found_.end()) {
      found_.push_back(declaration);
    }
  }

  void add_member(std::string_view space, std::string_view name) {
    std::string full_name = qualify(space, name);
    bool is_atomic = name.find('.') == std::string_view::npos;
    if (space.empty() || !is_atomic || !environment_.is_protected(full_name, scope_)) add(full_name);
    for (const std::string& target : environment_.exports_of(full_name, scope_)) add(target);
  }

  Environment& environment_;
  const Scope& scope_;
  std::vector<const core::Declaration*> found_;
};

}  // namespace

GlobalName resolve_global(Environment& environment, const Scope& scope, std::string_view name) {
  GlobalName result;
  for (; !name.empty(); name = prefix_of(name)) {
    result.candidates = Resolver(environment, scope).resolve(name);
    if (!result.candidates.empty()) break;
    result.fields.insert(result.fields.begin(), std::string(last_component(name)));
  }
  return result;
}

const core::Declaration* resolve_constant(Environment& environment, const Scope& scope,
                                          const Node* identifier) {
  if (identifier->is(syntax::Kind::Global)) return environment.get(identifier->text);
  std::vector<const core::Declaration*> found = Resolver(environment, scope).resolve(identifier->text);
  if (!found.empty()) return found.front();
  throw CompileError(identifier->span, "unknown constant '" + identifier->text + "'" +
                                           suggest(identifier->text, spellings(environment, scope)));
}

std::vector<std::string> resolve_namespace(Environment& environment, const Scope& scope, const Node* name) {
  std::vector<std::string> found;
  auto consider = [&](std::string_view space) {
    std::string full_name = qualify(space, name->text);
    // The prelude's files have no order, so its namespaces may not be known yet.
    if (scope.in_prelude() || environment.is_namespace(full_name)) found.push_back(std::move(full_name));
  };
  if (name->text.starts_with(kRootPrefix) && environment.is_namespace(name->text.substr(kRootPrefix.size())))
    return {name->text.substr(kRootPrefix.size())};
  for (std::string_view space = scope.current_namespace; !space.empty(); space = prefix_of(space)) {
    consider(space);
  }
  consider("");
  for (const OpenNamespace& open : scope.opens) consider(open.name);
  // Lean has these, and programs open them for the sake of proofs.
  bool only_for_proofs = name->text == "Classical" || name->text == "WellFounded" || name->text == "Relation";
  // Programs also open parts of Lean's library of which they use nothing.
  auto is_library = [](const std::string& space) {
    std::string root = components_of(space).front();
    return root == "Lean" || root == "Std";
  };
  bool may_be_of_library =
      is_library(name->text) || std::any_of(scope.opens.begin(), scope.opens.end(),
                                            [&](const OpenNamespace& open) { return is_library(open.name); });
  if (found.empty() && !only_for_proofs && !may_be_of_library)
    throw CompileError(name->span, "unknown namespace '" + name->text + "'");
  return found;
}

Scope with_open(Environment& environment, Scope scope, const Node* open) {
  for (const Node* item : open->kids) {
    auto part = [item](size_t index) { return index < item->kids.size() ? (*item)[index] : nullptr; };
    const Node* only = part(0);
    const Node* hidden = part(1);
    const Node* renamed = part(2);
    for (const std::string& name : resolve_namespace(environment, scope, item)) {
      if (only != nullptr) {
        for (const Node* member : only->kids)
          scope.aliases.push_back({member->text, qualify(name, member->text)});
      } else if (renamed != nullptr) {
        for (const Node* field : renamed->kids) {
          scope.aliases.push_back({(*field)[0]->text, qualify(name, field->text)});
        }
      } else {
        OpenNamespace& opened = scope.opens.emplace_back(OpenNamespace{name, {}, open->number == 1});
        if (hidden == nullptr) continue;
        for (const Node* member : hidden->kids) opened.hidden.push_back(member->text);
      }
    }
  }
  return scope;
}

bool is_namespace_active(const Scope& scope, const std::string& name) {
  return (scope.current_namespace + ".").starts_with(name + ".") ||
         std::any_of(scope.opens.begin(), scope.opens.end(),
                     [&](const OpenNamespace& open) { return open.name == name; });
}

}  // namespace beans::elab
