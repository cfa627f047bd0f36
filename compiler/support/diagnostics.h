// Errors in the user's program.
#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "compiler/support/source.h"

namespace beans {

// Thrown by any stage, and caught where that stage can go on with the next declaration.
struct CompileError : std::exception {
  CompileError(Span span, std::string message) : span(span), message(std::move(message)) {}
  const char* what() const noexcept override { return message.c_str(); }

  Span span;
  std::string message;  // empty for a consequence of an error that is reported already
};

class Diagnostics {
 public:
  // Drops an error with no message, and a repeat of an earlier one.
  void report(const CompileError& error);
  // Forgets all but the first `count` errors, and says whether there were more.
  bool withdraw_from(size_t count);
  bool failed() const { return !errors_.empty(); }
  const std::vector<CompileError>& errors() const { return errors_; }
  // Each error as "FILE:LINE:COL: error: ...", then its line and a caret, in source order.
  std::string render() const;

 private:
  std::vector<CompileError> errors_;
};

}  // namespace beans
