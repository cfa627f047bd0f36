// The syntax tree. The parser expands all sugar that needs no types, so few kinds are left.
//
// Beside each kind stand its `text` and then its children in brackets; `x?` may be null. A name that
// an expansion makes up ends in "✝" and a number, so no identifier of the user's can capture it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "compiler/support/budget.h"
#include "compiler/support/source.h"

namespace beans::syntax {

enum class Kind : uint8_t {
  Group,  // [items...]
  Error,  // stands for something whose error is reported already

  // Terms, which serve as patterns too.
  Ident,          // dotted name without «»; a dot inside «» becomes U+2024
  Global,         // full name of a prelude constant, whatever the user has in scope
  Hole,           // _
  NatLit,         // decimal digits
  ScientificLit,  // decimal mantissa; `number` is the power of ten
  StringLit,      // the UTF-8 value
  CharLit,        // `number` is the code point
  Sort,           // "Type" or "Prop"; `Sort u` is "Type"
  App,            // [function, arguments...]; an argument may be NamedArg or Ellipsis
  NamedArg,       // name [value]
  Ellipsis,       // ..
  Explicit,       // [term]: @f, and the Fun of a definition by equations, which binds implicits too
  Proj,           // one field name, or digits [receiver]
  DotIdent,       // name: .name
  Paren,          // [term]
  Ascription,     // [term, type?]
  Coerce,         // [term]: ↑x
  Binder,         // name or "_" [type?, default?]; `number` is a BinderStyle; one name each
  Fun,            // [Group of Binder, body]; pattern binders have become Match
  Pi,             // [Group of Binder, body]: arrows and ∀
  Let,            // [Definition, body]; `number` is 1 for `have`; a pattern `let` has become Match
  LetDelayed,     // [Definition, body]: the body is elaborated before the value (join points of `do`)
  LetRec,         // [Group of Definition, body]: `let rec` and `where`
  If,             // name of the evidence or "" [condition, then, else]
  Match,          // [Group of Discriminant, Alternative...]; none for `nomatch`
  Discriminant,   // name of the evidence or "" [term]
  Alternative,    // [Group of rows, each a Group of patterns; right-hand side]
  NamedPattern,   // name [pattern]
  AnonymousCtor,  // [arguments...]: ⟨a, b⟩
  StructInst,     // [Group of sources, type?, Field..., Ellipsis if written]; also an instance's `where`;
                  // `number` is 1 in a derived Inhabited, which fills the missing fields with `default`
  Field,          // dotted path [value]; binders have become Fun
  Braces,         // [terms...]: {} and {a, b}, a structure or a collection as the type decides
  ListLit,        // [items...]
  ArrayLit,       // [items...]
  Arithmetic,     // function, such as "HAdd.hAdd" or "Neg.neg" [one or two operands]: Lean's operator trees
  Relation,       // function: "Eq" "Ne" "LT.lt" "LE.le" "GT.gt" "GE.ge" "BEq.beq" "bne" [left, right]
  Proof,          // source text [the term, if it builds one]: a tactic block, `calc`, `‹_›` or an omitted
                  // proof; `number` is 1 if it can give data only by refuting its hypotheses
  Cast,           // [term]: `evidence ▸ term`
  Sorry,          //
  TypeOf,         // [term]
  OpenIn,         // [Open, term]
  Do,             // [elements...]; as an element, a nested block; `number` is 1 for a `doElem` macro
  Choice,         // [terms...]: the readings of an overloaded notation, of which one should have a type
  FileText,       // path from the directory of the source file: `include_str`
  Elaborated,     // `number` indexes a term that the elaborator already has

  // Elements of a Do. Nested actions `(← e)` have become DoBind, and all loops DoFor.
  DoAction,    // [term]
  DoDefine,    // [Let, LetRec or OpenIn without its body]
  DoLet,       // [pattern, type?, value, Do for `| else`?]; `number` is 1 for `mut`
  DoBind,      // name or "_" [type?, element]; `number` is 1 for `mut`
  DoAssign,    // [pattern, type?, value]
  DoIf,        // name of the evidence or "" [condition, Do, Do]
  DoMatch,     // as Match, with a Do on each right-hand side
  DoFor,       // name of the evidence or "" [pattern, collection, Do]; `number` is 1 if only a jump ends it
  DoTry,       // [Do, Do for `finally`?, DoCatch...]
  DoCatch,     // name [type?, Do]
  DoReturn,    // [term]
  DoBreak,     //
  DoContinue,  //
  DoAssert,    // [condition, the panic]
  DoTrace,     // [message]

  // Commands. Theorems leave only their name, and a statement `@f = @g` or `p ↔ q` as their type.
  // Examples, #eval, options and universes leave nothing.
  Import,       // module name
  Namespace,    // dotted name
  Section,      // name or ""
  End,          // name or ""
  Open,         // [OpenItem...]; `open scoped` concerns only the parser and instances: `number` is 1
  OpenItem,     // namespace [Group of the only Ident?, Group of hidden Ident?, Group of Field renamings?]
  Export,       // namespace [Ident...]
  Variable,     // [Binder...]
  In,           // [Open, Variable or Attribute, command]
  Attribute,    // [Group of Modifier, Ident...]
  Notation,     // marks the scope in which identifiers with this `origin` are resolved;
                // as a term, [arguments...] of a use of a `syntax` that has no `macro_rules` yet
  Mutual,       // [commands...]
  Modifier,     // keyword or attribute, such as "private", "partial", "inline", "extern" [arguments...];
                // `number` is the Reach of an attribute or of "instance". "-instance" erases, and
                // "no_extraction" stands for the option `compiler.extract_closed false`.
                // "cold code" marks a derived function that shows or reads a value. "may be set aside"
                // marks what set_aside.cpp picks out; its `number` is 1 if that could not be parsed.
  Definition,   // name, "" for an unnamed instance [Group of Binder, type?, value?, Group of Modifier]
                // The keyword is a Modifier: "def" "abbrev" "instance" [priority?] "opaque" "axiom"
                // "theorem"; local definitions have none. `deriving C` is the Modifier "deriving" [Ident...].
  Inductive,    // name [Group of Binder, type?, Group of Constructor, Group of Modifier]
  Constructor,  // name [Group of Binder, type?, null, Group of Modifier]
  Structure,    // name [Group of Binder, type?, Group of Definition (fields), Group of Modifier,
                //       Group of parent types, Ident of the constructor?]
                // A class has the Modifier "class". A field's `number` is a BinderStyle, its value is its
                // default, and one with no type may override the default of a parent's field.
  Deriving,     // [Group of class Ident, Group of type Ident]: `deriving instance`
};

enum class BinderStyle : uint8_t { Explicit, Implicit, Instance };

// Where an attribute or a notation holds: everywhere, where its namespace is open, or in its section.
enum class Reach : uint8_t { Global, Scoped, Local };

struct Node {
  Kind kind = Kind::Error;
  bool borrowed = false;  // a Binder whose type is marked @&
  Span span;
  int64_t number = 0;
  std::string text;
  std::vector<const Node*> kids;
  // For an Ident from the right-hand side of a notation, that Notation command.
  const Node* origin = nullptr;

  const Node* operator[](size_t index) const { return kids[index]; }
  bool is(Kind other) const { return kind == other; }
};

// Owns nodes, which never move.
class Arena {
 public:
  Node* make(Kind kind, Span span, std::string text = {}, std::vector<const Node*> kids = {}) {
    budget::spend(budget::kMaking);
    return &nodes_.emplace_back(Node{kind, false, span, 0, std::move(text), std::move(kids)});
  }
  std::string fresh_name(const std::string& stem) { return stem + "✝" + std::to_string(++names_); }

 private:
  std::deque<Node> nodes_;
  uint64_t names_ = 0;
};

// What stands before the first command of a file.
struct Header {
  struct Import {
    const Node* name;
    bool is_public = false;
    bool is_all = false;
  };

  bool is_module = false;  // it keeps to itself what it does not call `public`
  std::vector<Import> imports;
};

}  // namespace beans::syntax
