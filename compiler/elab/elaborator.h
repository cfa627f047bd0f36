// The elaborator of one declaration: its state, and the services that every kind of term uses.
//
// It follows Lean's order of elaboration, since that order decides the types of numerals and the
// places of coercions. A term that needs a type that is not known yet is postponed to the agenda.
#pragma once

#include <unordered_set>

#include "compiler/elab/agenda.h"
#include "compiler/elab/environment.h"
#include "compiler/elab/instance_search.h"
#include "compiler/elab/unifier.h"

namespace beans::elab {

using syntax::Kind;
using syntax::Node;
using Nodes = std::vector<const Node*>;

// Thrown to the innermost term, which is tried again later.
struct Postponement {};

// Thrown where a header names an unknown variable, which is then bound implicitly.
struct UnboundVariable {
  const Node* identifier;
  bool is_applied;
};

class Elaborator {
 public:
  using Term = core::Term;
  using Resume = std::function<Typed(const Term* expected)>;

  Elaborator(Environment& environment, const Scope* scope) : environment(environment), context{scope} {}

  // `expected` may be null, and is only a hint.
  Typed infer(const Node* node, const Term* expected);
  // Converts the result to `expected` unless that is null.
  Typed check(const Node* node, const Term* expected);
  // A type or a proposition, with its sort.
  Typed infer_type(const Node* node);

  // Runs `work` now, or later if it throws Postponement. Records its error if `recovers`.
  Typed run_or_postpone(Span span, const Term* expected, const Resume& work);
  // Throws Postponement if that is allowed and `type` is null or unknown.
  void postpone_if_unknown(const Term* type);
  const Term* instance_later(const Term* goal, Span span);
  const Term* instance_now_or_later(const Term* goal, Span span);
  SearchResult find_instance(const Term* goal, Span span);
  InstanceSearch start_search(Span span);

  void bind(core::Var* var);
  core::Var* find_local(const std::string& name);
  // A constant as a term. One that is being defined stands there without its section variables.
  Typed reference(const core::Declaration* declaration);
  // A proof of which nothing is known, not even what it proves.
  Typed some_proof();
  // The prelude's constant, applied to all of `arguments`, implicit ones included.
  const Term* apply(std::string_view name, std::initializer_list<const Term*> arguments = {}, Span span = {});
  bool is_named(const Term* type, std::string_view name);
  static const Term* fresh_type() { return core::make_meta(core::type_sort()); }
  // A hole that unification must fill by the end of the declaration.
  const Term* fresh_value(const Term* type, Span span, std::string description);

  // Syntax that stands for a term at hand.
  const Node* quote(Typed value, Span span);
  Typed unquote(const Node* node);

  struct Mark {
    size_t trail;
    Agenda::Mark agenda;
    size_t errors;
    size_t required;
    size_t matches;
  };
  Mark mark() const {
    return {unifier.mark(), agenda.mark(), errors.size(), required.size(), matches.size()};
  }
  void undo(const Mark& mark);
  // Runs `work`; if that throws CompileError, undoes it and gives the error.
  std::optional<CompileError> attempt(const std::function<void()>& work);
  // An error about an unknown type, which is silent if an earlier error may be its cause.
  CompileError unknown_type_error(Span span, const std::string& message) const;

  Environment& environment;
  Context context;
  Unifier unifier;
  Agenda agenda{unifier};
  std::vector<CompileError> errors;
  bool may_postpone = true;
  bool recovers = true;
  bool binds_unknown_names = false;
  // The instance whose body this is, which must not find itself.
  const Instance* current_instance = nullptr;
  std::vector<std::pair<const core::Declaration*, core::Var*>> being_defined;
  // The types with holes that elaboration has looked at: what a postponed term waits for.
  core::Terms consulted;

  struct Required {
    const Term* hole;
    Span span;
    std::string description;
  };
  std::vector<Required> required;

  // A match without its right-hand sides, to be checked for missing cases once its types are known.
  struct MatchShape {
    const Term* shape;
    const Local* locals;
  };
  std::vector<MatchShape> matches;

 private:
  std::deque<Local> locals_;
  std::unordered_set<std::string> local_names_;
  std::vector<Typed> quoted_;
};

}  // namespace beans::elab
