// The tokens of the language, the notations that a program adds, and the scopes in which those hold.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/syntax/operators.h"
#include "compiler/syntax/settings.h"

namespace beans::syntax {

struct Notation {
  struct Part {
    bool is_token = false;
    std::string text;  // the token, or the name of the placeholder
    int level = 0;     // the least precedence of a placeholder's term
  };

  std::vector<Part> parts;
  int level = 0;
  const Node* meaning = nullptr;  // null between `syntax` and its `macro_rules`
  const Node* command = nullptr;
  Reach reach = Reach::Global;
  std::string home;  // the namespace of its declaration
  bool active = true;
  bool is_imported = true;  // by the file that is being read

  bool follows_term() const { return !parts.front().is_token; }
  bool has_shape_of(const Notation& other) const;
};

// A keyword or a piece of punctuation.
struct Symbol {
  std::string spelling;
  std::string_view text;  // the same for all spellings: "→" for "->"
  bool built_in = false;
  bool is_reserved = false;  // by syntax that was set aside
  const Operator* infix = nullptr;
  std::vector<const Notation*> notations;  // that start with it, or with a term and then it
  std::vector<const Notation*> users;      // that hold it anywhere

  bool active() const;
};

class Notations {
 public:
  Notations();

  // The active symbol that is spelt as the identifier `word`.
  const Symbol* keyword(std::string_view word) const;
  // The longest other active symbol at the start of `text`.
  const Symbol* punctuation(std::string_view text) const;

  // Makes the notation hygienic, and active from now on.
  void declare(Arena& arena, Notation notation);
  // Gives a `syntax` its meaning. `use` is what expanding it gave while it had none, with a variable for
  // each argument. Tells whether it was such a use.
  bool define(Arena& arena, const Node* use, const Node* meaning);
  // The notation's meaning with `arguments` for its placeholders.
  const Node* expand(Arena& arena, const Notation& notation, const Nodes& arguments, Span span);

  // Makes `word` a token that means nothing. Says whether it was no other token.
  bool reserve(std::string_view word);
  void reserve_category(std::string_view name) { categories_.emplace(name); }
  bool is_reserved(std::string_view word) const;

  // Hides the notations of the files that `sees` rejects, from the next `start_file` on.
  void hide_unless(const std::function<bool(const SourceFile*)>& sees);
  void start_file();
  // Scopes come one to a component of the name; a section without a name has one.
  void enter(std::string_view name, bool is_namespace);
  void leave(std::string_view name);
  void open(std::string_view name);
  const std::string& current_namespace() const { return scopes_.back().name_space; }
  Options& options() { return scopes_.back().options; }
  size_t depth() const { return scopes_.size(); }

 private:
  struct Scope {
    std::string name_space;
    Options options;
    std::vector<std::string> opened;
    std::vector<const Notation*> locals;
  };

  Symbol& intern(std::string_view spelling);
  void refresh();

  std::deque<Symbol> symbols_;
  std::unordered_map<std::string_view, Symbol*> by_spelling_;
  std::array<std::vector<const Symbol*>, 256> by_first_byte_;  // punctuation, longest first
  std::deque<Notation> notations_;
  std::vector<Scope> scopes_;
  std::set<std::string, std::less<>> categories_;  // of syntax that was set aside
};

// The scope of `open ... in` and its like.
class TemporaryScope {
 public:
  explicit TemporaryScope(Notations& notations) : notations_(notations) { notations_.enter("", false); }
  TemporaryScope(const TemporaryScope&) = delete;
  ~TemporaryScope() { notations_.leave(""); }

 private:
  Notations& notations_;
};

}  // namespace beans::syntax
