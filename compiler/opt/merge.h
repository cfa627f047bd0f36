// Brings paths of a function under construction together at a join point.
#pragma once

#include <optional>
#include <vector>

#include "compiler/opt/builder.h"

namespace beans::opt {

// An unfinished block, with the values that it hands to the code that follows.
struct Arrival {
  Node* node = nullptr;
  std::vector<Operand> values;
};

// What the code that follows expects of one value.
struct Expectation {
  Variable variable;
  bool inspected = false;  // it is taken apart there
};

// Returns where that code goes, and the values as it sees them. With no path there is no such place,
// and a single path needs no join point. A value on which all paths agree needs no parameter. With
// `unpack`, a cell that the paths build only to be taken apart travels as its fields.
std::optional<Arrival> merge(Builder& builder, std::vector<Arrival> paths,
                             const std::vector<Expectation>& expected, Span span, bool unpack);

// Where the paths, of which there is at least one, part.
Node* common_ancestor(const std::vector<Arrival>& paths);

}  // namespace beans::opt
