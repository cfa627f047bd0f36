// The variables in scope at a term.
#pragma once

#include "compiler/core/term.h"
#include "compiler/elab/scope.h"
#include "compiler/support/restore.h"

namespace beans::elab {

// A list that shares its tail, so that postponed work keeps its context for free.
struct Local {
  core::Var* var;
  const Local* outer;
};

struct Context {
  const Scope* scope = nullptr;
  const Local* locals = nullptr;
  const Local* instances = nullptr;  // those of the locals whose type is a class
};

struct Typed {
  const core::Term* term = nullptr;
  const core::Term* type = nullptr;
};

}  // namespace beans::elab
