// Constants that compiled code calls in the place of others: `csimp` and `implemented_by`.
//
// Lean compiles each definition as it is declared, so a replacement holds only for what comes after it.
// That is why a replacement may call what it replaces. Types go on seeing the original, so no value is
// rewritten until the whole program is elaborated.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "compiler/core/declaration.h"
#include "compiler/elab/scope.h"
#include "compiler/support/diagnostics.h"

namespace beans::elab {

struct Replacement {
  // An equation applies once, and then implementations for as long as there is one.
  enum class Kind : uint8_t { Equation, Implementation };

  Kind kind;
  const core::Declaration* original;
  const core::Declaration* substitute;
  Span span;                          // of the attribute
  std::string scoped_to;              // the namespace that must be open
  std::optional<CompileError> fault;  // why it cannot be made; reported only if code needs it
  // The definitions that it holds for, by their places in the program.
  size_t begin = 0;
  size_t end = SIZE_MAX;
};

class Replacements {
 public:
  // Whether the second file is the first, or one that it imports by some path.
  using Sees = std::function<bool(const SourceFile*, const SourceFile*)>;

  void add_definition(core::Declaration* definition, const Scope* scope) {
    definitions_.push_back({definition, scope, definitions_.size()});
  }
  // Holds for the definitions that are added from now on, until `expire`.
  Replacement* add(Replacement replacement);
  void expire(Replacement* replacement) const { replacement->end = definitions_.size(); }

  // Rewrites the value of every definition. Throws CompileError.
  void carry_out(Sees sees);

 private:
  using Declaration = core::Declaration;

  struct Definition {
    Declaration* declaration;
    const Scope* scope;
    size_t place;
  };

  const Declaration* replace(const Declaration* constant, const Definition& user);
  const Declaration* substitute_for(const Declaration* constant, Replacement::Kind kind,
                                    const Definition& user);
  bool holds(const Replacement& replacement, const Definition& user);
  const std::unordered_set<const Declaration*>& reached_from(const Declaration* start);

  std::vector<Definition> definitions_;
  std::unordered_map<const Declaration*, std::deque<Replacement>> by_original_;
  std::unordered_map<const Declaration*, std::unordered_set<const Declaration*>> reached_;
  Sees sees_;
};

}  // namespace beans::elab
