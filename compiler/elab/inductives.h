// `inductive`, `structure` and `class`.
#pragma once

#include "compiler/elab/declaration_group.h"

namespace beans::elab {

// A type whose header is elaborated, and whose constructors are not yet.
struct TypeHeader {
  const Node* node;
  core::Declaration* declaration;
  Context context;         // inside its parameters
  core::Vars parameters;   // without the section variables
  const core::Term* self;  // the type applied to `parameters`
  core::Vars indices;
};

// One type, or a mutual group.
void declare_types(Environment& environment, const CommandPlace& place, const Nodes& nodes);

}  // namespace beans::elab
