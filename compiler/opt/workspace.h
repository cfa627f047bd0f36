// The program under optimisation, and what the passes remember between their runs.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// How a function was derived from others: their handles, and numbers that tell the variants apart.
struct Recipe {
  std::vector<FunctionId> inputs;
  std::vector<uint32_t> details;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implicit 0 for a pointer
  auto operator<=>(const Recipe&) const = default;
};

class Workspace {
 public:
  explicit Workspace(Program& optimised);

  // Adds a function under a name of its own, made from the one it has.
  FunctionId add(Function function);

  // Forgets every recipe that involves one of these functions, as its parameters have changed.
  void forget(const std::vector<bool>& changed);
  // Follows a renumbering of the functions, in which the removed ones have invalid handles.
  void renumber(const std::vector<FunctionId>& new_ids);

  Program& program;
  // Callers that are found in different rounds must get the same copy, or the code would multiply.
  std::map<Recipe, FunctionId> derived;
  // How much more code the passes may copy. It bounds the growth of any program.
  size_t copy_budget = 0;
  Horizon horizon = Horizon::Everything;  // of the running pass

  bool follows_source() const { return horizon != Horizon::Everything; }

 private:
  std::unordered_set<std::string> names_;
  size_t copies_ = 0;
};

// Code from the prelude is reported at the place in the user's file that asked for it.
inline Span attribute(Span span, Span site) { return site.is_users() && !span.is_users() ? site : span; }

}  // namespace beans::opt
