// How control may leave an element of a `do` block, and which variables it may reassign.
#pragma once

#include <set>
#include <string_view>
#include <unordered_map>

#include "compiler/syntax/syntax.h"

namespace beans::syntax {

struct Effects {
  bool completes = true;  // the next element may run
  bool returns = false;
  bool breaks = false;
  bool continues = false;
  std::set<std::string_view> assigned;
};

// Remembers its answers, so that nested blocks are walked once.
class EffectAnalysis {
 public:
  const Effects& of(const Node* element);

 private:
  Effects analyse(const Node& element);
  Effects sequence(const Node& block);
  // Adds what `branch` may do.
  void include(Effects& effects, const Node* branch);

  std::unordered_map<const Node*, Effects> known_;
};

}  // namespace beans::syntax
