// The values of the variables in scope.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/lower/value.h"
#include "compiler/support/restore.h"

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
    const Value*& binding = frame_.variables[var];
    hidden_.emplace_back(&binding, std::exchange(binding, value));
  }

 private:
  Frame& frame_;
  std::vector<std::pair<const Value**, const Value*>> hidden_;
};

}  // namespace beans::lower
