// Applying a function to arguments: implicit, instance, named, optional and missing ones.
#pragma once

#include "compiler/elab/elaborator.h"

namespace beans::elab {

struct NamedArgument {
  std::string name;
  const Node* value;
};

struct Arguments {
  Nodes positional;
  std::vector<NamedArgument> named;
  // The receiver of dot notation, and the index of its parameter among all of them.
  const Node* receiver = nullptr;
  size_t receiver_index = 0;
  bool all_explicit = false;  // @f
  bool ellipsis = false;      // f ..
  // Whether a result type that an instance determines, as in `a[0]`, may call for default instances.
  bool defaults_for_result = true;
  Span span;

  // Sorts the arguments of an App node by kind.
  void add(std::span<const Node* const> written);
};

Typed apply_arguments(Elaborator& elaborator, Typed function, Arguments arguments,
                      const core::Term* expected);

}  // namespace beans::elab
