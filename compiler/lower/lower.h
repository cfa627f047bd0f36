// From typed terms to monomorphic, lambda-lifted λpure.
#pragma once

#include <functional>
#include <string>

#include "compiler/core/declaration.h"
#include "compiler/ir/ir.h"

namespace beans::lower {

// What lies on the other side of `@[extern]` and `@[export]`.
struct Border {
  enum class Exports : uint8_t { None, ThoseThatFit, All };

  Exports exports = Exports::None;
  std::function<bool(const std::string& symbol)> is_linked = [](const std::string& /*symbol*/) {
    return false;
  };
};

// The program that runs `main`, with all that it reaches. Without a `main` its entry only runs the
// initializers. Throws CompileError for what has no monomorphic form even with boxes, such as a type that
// holds itself at ever larger parameters.
ir::Program lower_program(const core::Declaration* main, core::Prelude& prelude, const Border& border = {});

}  // namespace beans::lower
