// The commands of one file, in order.
#pragma once

#include "compiler/elab/declaration_group.h"

namespace beans::elab {

// What is done with a Definition, Inductive, Structure or Mutual.
using Declare = std::function<void(const Node* command, const CommandPlace& place)>;

// Keeps track of namespaces, sections, `open` and `variable`. Errors go to `diagnostics`.
void run_commands(Environment& environment, const Scope& start, const Nodes& commands,
                  Diagnostics& diagnostics, const Declare& declare);

// Elaborates the command, and derives the instances that it asks for.
void declare_now(Environment& environment, const Node* command, const CommandPlace& place);

}  // namespace beans::elab
