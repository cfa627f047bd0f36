// Typed terms: Lean's dependent terms without universes and without proofs. Types are terms too.
//
// A variable is a `Var` object, and a binder points at it: there are no indices. One `Var` may be
// bound in several places, even inside itself, and the innermost binder wins. Terms are immutable
// and form a DAG. They live until `release_terms`, and one thread at a time may make them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/support/source.h"

namespace beans::core {

struct Declaration;
struct Term;
using Terms = std::vector<const Term*>;

enum class BinderStyle : uint8_t { Explicit, Implicit, Instance };

struct Var {
  std::string name;
  const Term* type = nullptr;
  const Term* term = nullptr;           // this variable as a term
  const Term* default_value = nullptr;  // of an optional parameter
  const Term* let_value = nullptr;      // what a `let` binds it to, which types may unfold
  uint32_t id = 0;                      // grows with each variable and hole made
  BinderStyle style = BinderStyle::Explicit;
  bool borrowed = false;       // marked @&
  bool never_extract = false;  // a local function with that attribute
};
using Vars = std::vector<Var*>;

// A hole that elaboration fills. In a finished definition only types and propositions that nothing
// determined are still holes.
struct Meta {
  const Term* type = nullptr;
  const Term* value = nullptr;
  uint32_t id = 0;
  bool reserved = false;  // stands for postponed syntax, so unification must not fill it
};

struct Pattern {
  enum class Kind : uint8_t {
    Any,
    Constructor,  // `constructor`, with one pattern in `parts` for each field, proofs included
    Number,       // decimal `text`, perhaps negative, of type Nat, Int, Char or a fixed-width integer
    String,       // `text`
    Offset,       // a Nat of at least `text`; parts[0] matches what is left
    Array,        // exactly the elements in `parts`
  };
  // Nat, Int and Char never use Constructor, but for Int.ofNat and Int.negSucc.
  Kind kind = Kind::Any;
  const Term* type = nullptr;
  Vars bound;  // the variables that name the whole value
  const Declaration* constructor = nullptr;
  std::string text;
  std::vector<Pattern> parts;
};

// One row of a match. `| a | b => e` has become two, each with its own copy of `e`.
struct Alternative {
  std::vector<Pattern> patterns;
  const Term* body = nullptr;
  bool is_dependent = false;  // earlier patterns decide the types of later ones, so tests go in order
};

enum class TermKind : uint8_t {
  Type,       // the sort of types
  Prop,       // the sort of propositions
  Var,        // var
  Meta,       // meta
  Const,      // declaration
  App,        // head applied to items; the head is no App
  Lambda,     // var, body
  Pi,         // var, body
  Let,        // var, head (the value), body
  LetRec,     // items (Var terms, then as many values), body; a value may be polymorphic
  Proj,       // field `index` of head, whose type is the structure `declaration`
  Match,      // items (discriminants), alternatives; head is the type of the result
  NatLit,     // decimal text
  StringLit,  // UTF-8 text
  CharLit,    // index is the code point
  ListLit,    // items; head is the type of an element
  ArrayLit,   // items; head is the type of an element
  Erased,     // a proof; head is the proposition
  Sorry,      // ends the program when evaluated; head is its type
};

struct Term {
  TermKind kind = TermKind::Type;
  bool has_meta = false;  // filled or not
  uint32_t index = 0;
  // Bit `id % 64` of every variable that may occur, free or bound, outside holes.
  uint64_t var_mask = 0;
  Span span;  // set on App, Match, Lambda and literals that the source spells out
  union {
    Var* var = nullptr;
    Meta* meta;
    const Declaration* declaration;
    const std::string* text;
    const std::vector<Alternative>* alternatives;
  };
  const Term* head = nullptr;
  const Term* body = nullptr;
  std::span<const Term* const> items;

  bool is(TermKind other) const { return kind == other; }
};

inline uint64_t mask_of(const Var* var) { return uint64_t{1} << (var->id % 64); }

Var* make_var(std::string name, const Term* type, BinderStyle style = BinderStyle::Explicit);
// The id that the next variable or hole will have.
uint32_t next_id();
const Term* type_sort();
const Term* prop_sort();
const Term* make_meta(const Term* type);
const Term* make_const(const Declaration* declaration);
// Flattens nested applications, and does not reduce. With no arguments it gives `head`.
const Term* make_app(const Term* head, std::span<const Term* const> arguments, Span span = {});
const Term* make_app(const Term* head, std::initializer_list<const Term*> arguments, Span span = {});
const Term* make_lambda(Var* var, const Term* body, Span span = {});
const Term* make_lambda(const Vars& vars, const Term* body, Span span = {});
const Term* make_pi(Var* var, const Term* body);
const Term* make_pi(const Vars& vars, const Term* body);
const Term* make_arrow(const Term* from, const Term* to);
const Term* make_let(Var* var, const Term* value, const Term* body, Span span = {});
const Term* make_let_rec(const Vars& vars, const Terms& values, const Term* body, Span span = {});
const Term* make_proj(const Declaration* structure, uint32_t index, const Term* value);
const Term* make_match(const Terms& discriminants, std::vector<Alternative> alternatives, const Term* type,
                       Span span);
const Term* make_literal(TermKind kind, std::string text, Span span = {});  // NatLit or StringLit
const Term* make_char(uint32_t code_point);
const Term* make_sequence(TermKind kind, const Term* element_type, const Terms& items, Span span);
const Term* make_erased(const Term* proposition);
const Term* make_sorry(const Term* type, Span span);
Terms terms_of(const Vars& vars);

// The term behind filled holes at the top.
inline const Term* resolve(const Term* term) {
  while (term->is(TermKind::Meta) && term->meta->value != nullptr) term = term->meta->value;
  return term;
}
inline const Term* head_of(const Term* term) { return term->is(TermKind::App) ? term->head : term; }
inline std::span<const Term* const> arguments_of(const Term* term) {
  return term->is(TermKind::App) ? term->items : std::span<const Term* const>{};
}
// `f a` of the App `f a b`.
inline const Term* without_last_argument(const Term* application) {
  return make_app(application->head, application->items.first(application->items.size() - 1));
}
// `[b, c]` of the ListLit `[a, b, c]`, which must not be empty.
inline const Term* without_first_item(const Term* list) {
  return make_sequence(list->kind, list->head, {list->items.begin() + 1, list->items.end()}, list->span);
}
// The constant that `term` is or applies, else null.
inline const Declaration* constant_of(const Term* term) {
  const Term* head = head_of(term);
  return head->is(TermKind::Const) ? head->declaration : nullptr;
}

// Frees every term, variable and hole, for a process that compiles many programs.
void release_terms();

}  // namespace beans::core
