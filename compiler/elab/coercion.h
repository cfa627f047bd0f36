// Making a value fit the type that is expected of it.
#pragma once

#include "compiler/elab/elaborator.h"

namespace beans::elab {

// Unifies, or inserts a coercion or a monad lift, now or once the types are known. Throws on a mismatch.
Typed convert(Elaborator& elaborator, Typed value, const core::Term* expected, Span span);

// The same, but null where `convert` would wait. With `guesses` it fills open holes instead of waiting.
const core::Term* try_convert(Elaborator& elaborator, Typed value, const core::Term* expected, Span span,
                              bool guesses);

// Whether a value of one known type can be coerced to another.
bool has_coercion(Elaborator& elaborator, const core::Term* from, const core::Term* to, Span span);

// The value as a type or a proposition.
Typed convert_to_sort(Elaborator& elaborator, Typed value, Span span);

// The value as a function, by CoeFun; no term if there is no such instance.
Typed convert_to_function(Elaborator& elaborator, Typed value, Span span);

}  // namespace beans::elab
