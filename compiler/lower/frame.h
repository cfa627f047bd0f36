// The values of the variables in scope.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/lower/value.h"

namespace beans::lower {

struct Frame {
  const core::Declaration* owner = nullptr;  // the definition whose terms are evaluated
  bool defers_fields = false;                // in an instance, whose fields are computed only where used
  std::unordered_map<const core::Var*, const Value*> variables;
};

// Binds variables until it ends. A variable may be bound again inside its own scope.
class Scope {
 public:
  explicit Scope(Frame& frame) : frame_(frame) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    for (auto entry = hidden_.rbegin(); entry != hidden_.rend(); ++entry) *entry->first = entry->second;
  }

  void bind(const core::Var* var, const Value* value) {
    const Value*& slot = frame_.variables[var];
    hidden_.emplace_back(&slot, std::exchange(slot, value));
  }

 private:
  Frame& frame_;
  std::vector<std::pair<const Value**, const Value*>> hidden_;
};

// Gives a variable of the evaluator another value until it ends.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace beans::lower
