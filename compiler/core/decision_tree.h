// The patterns of a match as a tree of simple tests, and the cases that they leave out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/core/term.h"

namespace beans::core {

// A value under test. The first places are the discriminants, and each branch adds its parts.
using Place = uint32_t;

struct Decision;

struct Branch {
  const Declaration* constructor = nullptr;
  std::string text;          // a literal, an array's size, or a lower bound
  std::vector<Place> parts;  // the fields, the elements, or the excess over the bound
  std::unique_ptr<Decision> next;
};

struct Binding {
  const Var* var = nullptr;
  Place place = 0;
};

struct Decision {
  enum class Kind : uint8_t {
    Fail,
    Accept,  // `alternative`, with `bindings` in the order of their variables' ids
    Constructor,
    Number,  // `branches` are literals; those of a Nat lie below `at_least`, if there is one
    String,
    ArraySize,
  };
  Kind kind = Kind::Fail;

  uint32_t alternative = 0;
  std::vector<Binding> bindings;

  Place place = 0;
  const Term* type = nullptr;  // of the value there, as the first row has it; null for a derived pattern
  std::vector<Branch> branches;
  std::unique_ptr<Branch> at_least;
  std::unique_ptr<Decision> otherwise;  // null if the branches leave no value out
};

struct DecisionTrees {
  // Tried in order: Fail goes on with the next. There are several only where one would be huge.
  std::vector<std::unique_ptr<Decision>> attempts;
  uint32_t place_count = 0;
  std::vector<uint32_t> accept_counts;  // by alternative
};

DecisionTrees compile_match(const Term* match);

// Some of the values that no alternative accepts, as patterns. Empty if the match is exhaustive,
// or too intricate to tell.
std::vector<std::string> missing_cases(const Term* match);

}  // namespace beans::core
