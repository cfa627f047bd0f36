// What declarations that are elaborated together share: section variables, automatically bound
// variables, and the checks at the end.
#pragma once

#include <memory>

#include "compiler/elab/elaborator.h"

namespace beans::elab {

// Where a command stands, and what it adds to its section.
struct CommandPlace {
  const Scope* scope;
  // Null in the prelude, whose first error is thrown.
  Diagnostics* diagnostics = nullptr;
  uint32_t instance_order = 0;                                // reserved for a deferred command; else 0
  std::vector<std::function<void()>>* section_end = nullptr;  // null for a deferred command

  // Takes what ends a `local` attribute.
  void at_section_end(std::function<void()> undo) const {
    if (section_end != nullptr) section_end->push_back(std::move(undo));
  }
};

class DeclarationGroup {
 public:
  // Binds the section variables.
  DeclarationGroup(Environment& environment, const CommandPlace& place);

  // Runs `header`, again after each unknown variable that it names, and gives those variables.
  // What it binds stays in scope.
  core::Vars with_unknown_names_bound(const std::function<void()>& header);

  // Fills the holes of `type` with new implicit variables. Adds those to `ordered`, each after the
  // variables of `unknown` that its type names.
  void generalise_holes(const core::Term* type, const core::Vars& unknown, core::Vars& ordered);

  // Makes a constant visible to its own group, at `type`, which lacks the section variables.
  void publish_early(core::Declaration* declaration, const core::Term* type, const Scope& scope);

  // Finishes all postponed work and checks the result. Tells whether there was no error so far.
  bool finish();
  // Hands the errors over, or throws the first one in the prelude.
  void report_errors();

  // Decides that the section variables which `terms` mention become parameters. With
  // `with_instances`, so does every instance variable that is about those alone.
  void choose_section_variables(const core::Terms& terms, bool with_instances);
  const core::Vars& chosen_variables() const { return chosen_; }
  // The term with its holes filled and the group's constants applied to the chosen variables.
  const core::Term* close(const core::Term* term);

  Instance* add_instance(Instance instance);

  Elaborator elaborator;
  CommandPlace place;

 private:
  void add_after_its_needs(core::Var* var, const core::Vars& unknown, core::Vars& ordered);

  core::Vars section_variables_;
  core::Vars chosen_;
  Nodes bound_automatically_;
  bool has_failed_ = false;
};

// `type`, a Pi over at least `count` parameters, with the explicit ones among those made implicit.
const core::Term* with_implicit_parameters(const core::Term* type, size_t count);

inline core::Vars joined(core::Vars first, const core::Vars& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace beans::elab
