// The elaboration of each kind of term. Any of these may throw Postponement.
#pragma once

#include "compiler/elab/elaborator.h"
#include "compiler/elab/refinement.h"

namespace beans::elab {

inline const Node* without_parentheses(const Node* node) {
  while (node->is(Kind::Paren)) node = (*node)[0];
  return node;
}

// terms.cpp
Typed elaborate_term(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed skip_proof(Elaborator& elaborator, const Node* node, const core::Term* proposition);

// literals.cpp
Typed elaborate_number(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_sequence(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_braces(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_anonymous_constructor(Elaborator& elaborator, const Node* node, const core::Term* expected);
// `{ x, y }` as `{ x := x, y := y }`.
const Node* as_structure_instance(Elaborator& elaborator, const Node* braces);
// What ⟨...⟩ stands for at `type`: the constructor, and its arguments with the surplus nested in the last.
std::pair<const core::Declaration*, Nodes> unpack_anonymous_constructor(Elaborator& elaborator,
                                                                        const Node* node,
                                                                        const core::Term* type);

// identifiers.cpp: a name, field access or any other head, with its arguments.
Typed elaborate_application(Elaborator& elaborator, const Node* node, const core::Term* expected);
// The constant that `.name` stands for at `type`.
const core::Declaration* resolve_dot_identifier(Elaborator& elaborator, const Node* node,
                                                const core::Term* type);
// Whether the term applies a name that is unknown and spelt like one of Lean's theorems: Nat.le_refl.
bool applies_unknown_theorem(Elaborator& elaborator, const Node* node);
CompileError unknown_identifier(Elaborator& elaborator, const Node* identifier);
// The scope in which an identifier was written.
const Scope& scope_of(Elaborator& elaborator, const Node* identifier);

// operators.cpp
Typed elaborate_arithmetic(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_relation(Elaborator& elaborator, const Node* node);

// binders.cpp
core::Var* bind_parameter(Elaborator& elaborator, const Node* binder);
core::Vars bind_parameters(Elaborator& elaborator, const Node* group);
Typed elaborate_fun(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_pi(Elaborator& elaborator, const Node* node);
Typed elaborate_let(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_let_rec(Elaborator& elaborator, const Node* node, const core::Term* expected);

// match.cpp
Typed elaborate_if(Elaborator& elaborator, const Node* node, const core::Term* expected);
Typed elaborate_match(Elaborator& elaborator, const Node* node, const core::Term* expected);
void report_missing_cases(Elaborator& elaborator);

// patterns.cpp: binds the variables of one row of patterns. `types` are those of the subjects, and then
// that of the match.
std::vector<core::Pattern> elaborate_patterns(Elaborator& elaborator, const Node* row,
                                              const core::Terms& subjects, const core::Terms& types,
                                              Refinement& refinement);

// structure_instance.cpp
Typed elaborate_structure_instance(Elaborator& elaborator, const Node* node, const core::Term* expected);

}  // namespace beans::elab
