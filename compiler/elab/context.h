// The variables in scope at a term.
#pragma once

#include <utility>

#include "compiler/core/term.h"
#include "compiler/elab/scope.h"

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

// Puts a variable's old value back at the end of the block.
template <typename T>
class Restore {
 public:
  explicit Restore(T& place) : place_(place), saved_(place) {}
  Restore(T& place, T value) : place_(place), saved_(std::exchange(place, std::move(value))) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { place_ = std::move(saved_); }

 private:
  T& place_;
  T saved_;
};

}  // namespace beans::elab
