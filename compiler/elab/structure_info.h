// What a structure inherits, and its fields' defaults.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/core/declaration.h"

namespace beans::elab {

// Every term here is written over `parameters` and `leaves`.
struct StructureInfo {
  struct Parent {
    const core::Declaration* structure;
    const core::Term* type;
    // `toParent`: a projection, or a function that builds the parent when its fields overlap another's.
    const core::Declaration* conversion;
  };
  struct Default {
    size_t leaf;
    const core::Term* value;
  };

  core::Vars parameters;
  core::Vars leaves;  // all fields, with parents flattened
  std::vector<Parent> parents;

  // The structure's own defaults, then those it inherits. A leaf may have several.
  const std::vector<Default>& defaults() {
    if (elaborate_defaults) known_defaults = std::exchange(elaborate_defaults, nullptr)();
    return known_defaults;
  }
  std::function<std::vector<Default>()> elaborate_defaults;
  std::vector<Default> known_defaults;

  // The index in `leaves`, or their number.
  size_t leaf_named(const std::string& name) const {
    size_t leaf = 0;
    while (leaf < leaves.size() && leaves[leaf]->name != name) ++leaf;
    return leaf;
  }
  bool has_leaf(const std::string& name) const { return leaf_named(name) < leaves.size(); }
};

}  // namespace beans::elab
