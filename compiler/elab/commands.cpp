#include "compiler/elab/commands.h"

#include <algorithm>

#include "compiler/elab/attributes.h"
#include "compiler/elab/definitions.h"
#include "compiler/elab/deriving.h"
#include "compiler/elab/inductives.h"
#include "compiler/elab/modifiers.h"
#include "compiler/elab/names.h"
#include "compiler/support/budget.h"

namespace beans::elab {

using core::Declaration;

namespace {

using Types = std::vector<const Declaration*>;

void derive_instances(Environment& environment, const CommandPlace& place, const Node* class_name,
                      const Types& types) {
  if (types.empty() || environment.is_broken(types[0])) return;
  if (types[0]->kind == core::DeclarationKind::Definition) {
    return derive_for_synonym(environment, place, types[0], class_name);
  }
  if (!class_name->is(Kind::Ident)) throw CompileError(class_name->span, "the name of a class is expected");
  const Declaration* type_class = resolve_constant(environment, *place.scope, class_name);
  CommandPlace root = place;
  root.scope = environment.keep(
      {.file = place.scope->file, .is_private_by_default = place.scope->is_private_by_default});
  for (const Node* command : derive(environment.arena, type_class->name, types, class_name->span)) {
    declare_now(environment, command, root);
  }
}

class CommandRunner {
 public:
  CommandRunner(Environment& environment, const Scope& start, Diagnostics& diagnostics,
                const Declare& declare)
      : environment_(environment), diagnostics_(diagnostics), declare_(declare) {
    sections_.push_back({"", environment.keep(start)});
  }

  void run_all(const Nodes& commands) {
    run_each(commands);
    while (!sections_.empty()) close_section();
  }

 private:
  struct Section {
    std::string name;
    const Scope* scope;
    std::vector<std::function<void()>> at_end;
  };

  const Scope& scope() const { return *sections_.back().scope; }
  void set_scope(Scope scope) { sections_.back().scope = environment_.keep(std::move(scope)); }
  CommandPlace place() { return {&scope(), &diagnostics_, 0, &sections_.back().at_end}; }

  void run_each(const Nodes& commands) {
    for (const Node* command : commands) {
      budget::renew_for_command(command->span);
      try {
        run(command);
      } catch (const CompileError& error) {
        diagnostics_.report(error);
      }
    }
  }

  void run_in_section(const Nodes& commands) {
    sections_.push_back({"", &scope()});
    run_each(commands);
    if (sections_.size() > 1) close_section();
  }

  void run(const Node* command) {
    switch (command->kind) {
      case Kind::Namespace:
      case Kind::Section: return open_section(command);
      case Kind::End: return end(command);
      case Kind::Open: return set_scope(with_open(environment_, scope(), command));
      case Kind::Export: return export_names(command);
      case Kind::Variable: return add_variables(command);
      case Kind::Attribute: return apply_attribute_command(environment_, place(), command);
      case Kind::Notation: environment_.notation_scopes[command] = &scope(); return;
      case Kind::Deriving: return derive_later(command);
      case Kind::In: return run_in_section(command->kids);
      case Kind::Definition:
      case Kind::Inductive:
      case Kind::Structure:
      case Kind::Mutual: return declare(command);
      default: return;
    }
  }

  void declare(const Node* command) {
    const Nodes members = command->is(Kind::Mutual) ? command->kids : Nodes{command};
    const auto mark = [&](std::string_view name) -> const Node* {
      for (const Node* member : members) {
        const bool has_marks =
            member->is(Kind::Definition) || member->is(Kind::Inductive) || member->is(Kind::Structure);
        if (const Node* found = has_marks ? find_modifier(modifiers_of(member), name) : nullptr) return found;
      }
      return nullptr;
    };
    CommandPlace here = place();
    if (scope().is_private_by_default && mark("public") != nullptr) {
      Scope shown = scope();
      shown.is_private_by_default = false;
      here.scope = environment_.keep(std::move(shown));
    }
    const Node* aside = mark("may be set aside");
    if (aside == nullptr) return declare_(command, here);

    const size_t errors = diagnostics_.errors().size();
    try {
      if (aside->number == 0) declare_(command, here);
    } catch (const CompileError& error) {
      diagnostics_.report(error);
    }
    if (!diagnostics_.withdraw_from(errors) && aside->number == 0) return;
    for (const Node* member : members) environment_.set_aside(full_name_of(member, scope()), member->span);
  }

  void open_section(const Node* command) {
    for (const std::string& name : components_of(command->text)) {
      Scope inside = scope();
      if (find_modifier(command, "public") != nullptr) inside.is_private_by_default = false;
      if (command->is(Kind::Namespace)) {
        inside.current_namespace = qualify(inside.current_namespace, name);
        environment_.add_namespace(inside.current_namespace);
      }
      sections_.push_back({name, environment_.keep(std::move(inside))});
    }
  }

  void close_section() {
    for (auto& undos = sections_.back().at_end; !undos.empty(); undos.pop_back()) undos.back()();
    sections_.pop_back();
  }

  void end(const Node* command) {
    std::vector<std::string> names = components_of(command->text);
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      if (sections_.size() == 1)
        throw CompileError(command->span, "this 'end' closes no namespace or section");
      std::string open_name = sections_.back().name;
      close_section();
      if (open_name != *name) {
        throw CompileError(command->span, "expected 'end" + (open_name.empty() ? "" : " " + open_name) + "'");
      }
    }
  }

  void export_names(const Node* command) {
    for (const std::string& source : resolve_namespace(environment_, scope(), command)) {
      for (const Node* name : command->kids) {
        environment_.add_export(qualify(scope().current_namespace, name->text), qualify(source, name->text),
                                scope());
      }
    }
  }

  void add_variables(const Node* command) {
    Scope wider = scope();
    wider.variables.insert(wider.variables.end(), command->kids.begin(), command->kids.end());
    // A faulty variable is reported here, once, and not at every declaration.
    if (!wider.in_prelude()) DeclarationGroup check(environment_, {&wider, &diagnostics_});
    set_scope(std::move(wider));
  }

  void derive_later(const Node* command) {
    std::vector<Types> groups;
    for (const Node* type_name : (*command)[1]->kids) {
      const Declaration* type = resolve_constant(environment_, scope(), type_name);
      Types group = type->mutual_types.empty() ? Types{type} : type->mutual_types;
      if (std::find(groups.begin(), groups.end(), group) == groups.end()) groups.push_back(std::move(group));
    }
    for (const Node* class_name : (*command)[0]->kids) {
      for (const Types& group : groups) derive_instances(environment_, place(), class_name, group);
    }
  }

  Environment& environment_;
  Diagnostics& diagnostics_;
  const Declare& declare_;
  std::deque<Section> sections_;
};

// Each class is derived once, for all the members that ask for it.
void derive_requested(Environment& environment, const CommandPlace& place, const Nodes& members) {
  std::vector<std::pair<const Node*, Types>> requests;
  for (const Node* member : members) {
    const Node* clause = find_modifier(modifiers_of(member), "deriving");
    if (clause == nullptr) continue;
    const Declaration* type = environment.find(full_name_of(member, *place.scope), *place.scope);
    if (type == nullptr || type->kind == core::DeclarationKind::Opaque) continue;
    for (const Node* class_name : clause->kids) {
      auto same = std::find_if(requests.begin(), requests.end(), [&](const auto& request) {
        return class_name->is(Kind::Ident) && request.first->text == class_name->text;
      });
      (same != requests.end() ? *same : requests.emplace_back(class_name, Types())).second.push_back(type);
    }
  }
  for (const auto& [class_name, types] : requests) {
    try {
      derive_instances(environment, place, class_name, types);
    } catch (const CompileError& error) {
      if (place.diagnostics == nullptr) throw;
      place.diagnostics->report(error);
    }
  }
}

}  // namespace

void run_commands(Environment& environment, const Scope& start, const Nodes& commands,
                  Diagnostics& diagnostics, const Declare& declare) {
  CommandRunner(environment, start, diagnostics, declare).run_all(commands);
}

void declare_now(Environment& environment, const Node* command, const CommandPlace& place) {
  Nodes members = command->is(Kind::Mutual) ? command->kids : Nodes{command};
  auto is_definition = [](const Node* member) { return member->is(Kind::Definition); };
  auto is_type = [](const Node* member) {
    return member->is(Kind::Inductive) || member->is(Kind::Structure);
  };
  std::erase_if(members, [](const Node* member) { return member->is(Kind::Error); });
  if (std::all_of(members.begin(), members.end(), is_definition)) {
    declare_definitions(environment, place, members);
  } else if (std::all_of(members.begin(), members.end(), is_type)) {
    declare_types(environment, place, members);
  } else {
    throw CompileError(command->span, "a mutual block holds either definitions or types, and nothing else");
  }
  derive_requested(environment, place, members);
}

}  // namespace beans::elab
