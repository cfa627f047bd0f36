// The least set of facts that is closed under implications, with the reason why each holds.
#pragma once

#include <utility>
#include <vector>

#include "compiler/ir/handle.h"
#include "compiler/support/source.h"

namespace beans::rc {

struct Cause {
  const char* text = nullptr;
  Span span;
  ir::FunctionId callee;  // named after the text, if valid
};

// Facts, and which follow from which.
class Implications {
 public:
  explicit Implications(size_t count) : consequences_(count), causes_(count), holds_(count) {}

  uint32_t add_fact() {
    consequences_.emplace_back();
    causes_.emplace_back();
    holds_.push_back(false);
    return holds_.size() - 1;
  }

  bool holds(uint32_t fact) const { return holds_[fact]; }
  const Cause& cause(uint32_t fact) const { return causes_[fact]; }

  // With no text of its own, `cause` is that of the premise.
  void imply(uint32_t premise, uint32_t consequence, const Cause& cause = {}) {
    if (holds_[premise]) {
      establish(consequence, cause.text != nullptr ? cause : causes_[premise]);
    } else {
      consequences_[premise].emplace_back(consequence, cause);
    }
  }

  void establish(uint32_t first, const Cause& first_cause) {
    std::vector<std::pair<uint32_t, Cause>> pending{{first, first_cause}};
    while (!pending.empty()) {
      const auto [fact, cause] = pending.back();
      pending.pop_back();
      if (holds_[fact]) continue;
      holds_[fact] = true;
      causes_[fact] = cause;
      for (const auto& [next, own] : consequences_[fact])
        pending.emplace_back(next, own.text != nullptr ? own : cause);
    }
  }

 private:
  std::vector<std::vector<std::pair<uint32_t, Cause>>> consequences_;
  std::vector<Cause> causes_;
  std::vector<bool> holds_;
};

}  // namespace beans::rc
