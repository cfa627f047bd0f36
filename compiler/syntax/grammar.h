// The recursive-descent parser of one file. Private to this directory; parser.h is its interface.
//
// Layout follows Lean: a construct may set a column, and what continues it must stand to the right of
// that column (an argument) or not to its left (the next element or alternative). Brackets clear it.
// Choices are made by looking ahead over tokens; only the program's own notations backtrack.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/builder.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/notations.h"

namespace beans::syntax {

class Grammar {
 public:
  Grammar(const SourceFile& file, Arena& arena, Notations& notations, Diagnostics& diagnostics);
  // To read on from a line's start, in the middle of other work and on its budget.
  Grammar(const SourceFile& file, Arena& arena, Notations& notations, Diagnostics& diagnostics,
          uint32_t offset);

  Header header();
  Nodes commands();
  Nodes outline();
  const Node* command();
  const Node* whole_term();

 private:
  using Type = Token::Type;

  // What the enclosing constructs impose.
  struct Context {
    int column = -1;
    std::string_view terminator;  // a keyword that may not start an argument here: the `do` of a loop
    bool in_brackets = false;
    bool in_proof = false;
    bool in_quotation = false;
    Nodes* actions = nullptr;          // receives the DoBind of each `(← e)`
    const char* no_actions = nullptr;  // or else says what forbids one
    size_t nesting = 0;
    size_t chain = 0;
  };

  // Restores the context at the end of a construct.
  class Nested {
   public:
    explicit Nested(Grammar& grammar) : context_(grammar.context_), saved_(context_) {}
    Nested(const Nested&) = delete;
    ~Nested() { context_ = saved_; }

   private:
    Context& context_;
    Context saved_;
  };

  struct Term {
    const Node* node = nullptr;
    int level = precedence::max;
  };

  // A way to start a term.
  struct Opening {
    const Node* (Grammar::*parse)();
    int level;
  };

  // The binders of a function, of which some may be patterns to match in its body.
  struct Parameters {
    Nodes binders;
    std::vector<std::pair<const Node*, const Node*>> patterns;  // variable and pattern
  };

  // Tokens: grammar.cpp.
  bool at(std::string_view symbol) const { return token_.text == symbol; }
  bool at(Type type) const { return token_.type == type; }
  bool at_word(std::string_view word) const { return at(Type::Name) && lexer_.spelling(token_) == word; }
  bool at_name_or_hole() const { return at(Type::Name) || at("_") || at_antiquotation(); }
  bool indented() const { return token_.column > context_.column; }
  bool aligned() const { return token_.column >= context_.column; }
  Token peek() { return lexer_.next(token_); }
  void advance() { token_ = lexer_.next(token_); }
  void seek(uint32_t offset) { token_ = lexer_.read(token_, offset); }
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  std::string name();
  std::string name_or_hole();
  std::string raw_name();
  std::string evidence();
  const Node* identifier();
  Span span_from(uint32_t begin) const { return {&file_, begin, std::max(begin, token_.previous_end)}; }
  Span here() const { return {&file_, token_.begin, token_.end}; }
  // Read a construct's last part before this is called, or its span falls short.
  Builder from(uint32_t begin) const { return {arena_, span_from(begin)}; }
  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void refuse(std::string_view what) const;
  void set_column() { context_.column = token_.column; }
  void enter_brackets();
  void forbid_actions(const char* place);
  // Count one more level of nesting, or one more link of a chain, against limits.h.
  void deepen();
  void lengthen();

  // Literals: literals.cpp.
  const Node* literal();
  int level_sum(std::span<const std::pair<std::string_view, int>> levels, std::string_view what);
  char32_t escape(uint32_t& offset) const;
  std::string string_part(uint32_t& offset, bool interpolated) const;
  const Node* interpolation(const char* append, const char* convert, const char* wrap);
  const Node* interpolated_string();
  const Node* message();

  // Operators and applications: terms.cpp.
  const Node* term(int level = 0);
  const Node* term_before(std::string_view terminator);
  const Node* unnested_term(int level = 0);
  const Node* continuation(int level = 0);
  Nodes terms();
  static const Opening* opening(std::string_view symbol);
  bool at_term(int level = 0) const;
  Term leading(int level);
  bool extend(Term& left, uint32_t begin, int level);
  bool extend_adjacent(Term& left, uint32_t begin);
  bool at_argument() const;
  Nodes arguments();
  const Node* projection(const Node* receiver, uint32_t begin);
  const Node* matches(const Node* subject, uint32_t begin);
  const Node* variable();
  const Node* dotted();
  const Node* placeholder();
  const Node* prefixed();
  const Node* constant();
  const Node* sort();

  // Terms in brackets: brackets.cpp.
  const Node* parenthesized();
  Nodes items(std::string_view closing);
  const Node* sequence_literal();
  const Node* list_or_range();
  const Node* index(const Node* collection, uint32_t begin);
  const Node* braces();
  const Node* subtype(uint32_t begin);
  const Node* structure_instance(uint32_t begin, bool has_sources);
  Nodes field_values(std::string_view separator);
  const Node* field_value();

  // Terms that start with a keyword: keyword_terms.cpp.
  const Node* function();
  const Node* quantifier();
  const Node* let();
  const Node* conditional();
  const Node* match();
  Node* discriminants();
  Nodes alternatives(const Node* (Grammar::*right_side)());
  const Node* any_term() { return term(); }
  const Node* show();
  const Node* absurdity();
  const Node* panic();
  const Node* panic_call(uint32_t begin, const Node* text);
  std::pair<const Node*, const Node*> assertion();
  const Node* guarded_term();
  const Node* open_term();
  const Node* name_literal();

  // Binders and local definitions: binders.cpp.
  bool at_bracketed_binder() const { return at("(") || at("{") || at("[") || at("⦃"); }
  Token after_names(Token token);
  bool opens_binder(const Token& bracket);
  bool at_dependent_type(int level);
  const Node* dependent_type();
  void bracketed_binder(Nodes& binders);
  Nodes binders();
  Nodes typed_binders();
  const Node* optional_type();
  Parameters parameters();
  const Node* abstract(uint32_t begin, const Parameters& parameters, const Node* body);
  const Node* equations(bool binds_implicits, bool takes_where = false);
  bool at_named_definition();
  Node* local_definition(bool is_have = false);
  const Node* recursive_definition();
  const Node* recursive_group();
  const Node* with_where(const Node* body);

  // Elements of `do`: do_elements.cpp.
  const Node* do_term();
  const Node* element_term();
  const Node* nested_action();
  const Node* block();
  bool at_element() const;
  void element(Nodes& elements);
  const Node* sole_element();
  const Node* bare_element();
  void emit(const Node* element) { context_.actions->push_back(element); }
  const Node* do_let();
  bool at_let_else();
  const Node* do_pattern_let(uint32_t begin, bool is_mutable);
  const Node* do_if();
  const Node* do_branch(uint32_t begin, const Node* (Grammar::*otherwise)(), std::string_view keyword);
  const Node* do_else();
  const Node* do_break();
  const Node* do_unless();
  const Node* do_for();
  const Node* do_loop();
  const Node* do_try();
  const Node* do_catch();
  const Node* action_or_assignment();

  // What is not looked into: skipping.cpp.
  Token after(const Token& token);
  Token after_group(Token token);
  const Node* proof();
  void skip_tactics(int column);
  void skip_termination_hints();
  bool starts_command() const;
  bool at_command(int column) const;
  void skip_command(int column);
  void skip_to_margin();

  // Tactic blocks that stand for data: tactics.cpp.
  const Node* term_of_tactics(const Token& first);
  const Node* tactics(uint32_t end);
  bool only_refutes(Token token);

  // Commands: commands.cpp.
  void recovering_command(Nodes& commands);
  const Node* scope_command(const Nodes& modifiers);
  const Node* open();
  const Node* open_item();
  const Node* scoped_to_next(const Node* setting);
  const Node* mutual();
  void unsupported_command(int column);

  // Modifiers, attributes and options: attributes.cpp.
  Nodes modifiers();
  static Reach reach_of(const Nodes& modifiers);
  void attributes(Nodes& modifiers);
  const Node* attribute();
  const Node* priority();
  const Node* attribute_command();
  Options changed_options();
  const Node* option_command();
  const Node* equation_of_constants();

  // What serves only proofs or metaprograms: set_aside.cpp.
  bool serves_only_lean(const Nodes& modifiers);
  const Node* guarded_command();
  void syntax_extension(int column);

  // Declarations: declarations.cpp.
  const Node* declaration(uint32_t begin, int column, Nodes modifiers);
  void equivalence(Node& theorem);
  std::string declared_name();
  void outline_definition(Node& result, const Nodes& modifiers);
  void definition(Node& result, bool value_is_optional);
  const Node* initializer(Nodes modifiers);
  void inductive(Node& result);
  void structure(Node& result, bool is_class_abbrev);
  void structure_fields(Nodes& fields);
  Nodes class_names();
  const Node* deriving_instance();

  // The program's own notations: user_notation.cpp.
  const Node* notation_command(const Nodes& modifiers);
  void complete_notation(Notation& notation, int level, uint32_t begin);
  int notation_level(int absent);
  std::string notation_token();
  bool starts_notation(int level) const;
  bool use_notation(Term& left, uint32_t begin, int level);
  Nodes notation_arguments(const Notation& notation, const Node* left);
  const Node* readings(const Symbol& symbol, const Notation& notation, const Nodes& arguments,
                       uint32_t begin);

  // Macros that are only notation: macros.cpp.
  const Node* macro_command(const Nodes& modifiers);
  Notation macro_syntax(const Nodes& modifiers);
  void macro_rule();
  const Node* quotation();
  bool at_antiquotation() const;
  const Node* antiquotation();

  const SourceFile& file_;
  Arena& arena_;
  Notations& notations_;
  Diagnostics& diagnostics_;
  Lexer lexer_;
  Token token_;
  size_t errors_before_command_ = 0;
  bool outlines_ = false;
  bool expects_errors_ = false;  // under `#guard_msgs`
  Context context_;
  Nodes placeholders_;                    // a Binder for each `·` that no parenthesis has bound yet
  std::string declaration_;               // the name of the one being read, for panics and `decl_name%`
  std::map<uint32_t, Token> group_ends_;  // so that looking ahead passes over nested groups once
  std::set<std::pair<uint32_t, const Notation*>> failed_notations_;  // so that none is tried twice in a place
};

}  // namespace beans::syntax
