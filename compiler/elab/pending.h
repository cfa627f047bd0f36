// Working off the agenda.
#pragma once

#include "compiler/elab/elaborator.h"

namespace beans::elab {

// Does all the work that can be done without guessing.
void solve_pending(Elaborator& elaborator);

// Also applies default instances, which give numerals their types.
void solve_pending_with_defaults(Elaborator& elaborator);

// Does all the work, and reports what is left.
void finish_pending(Elaborator& elaborator);

// Whether a default instance of the class takes operands of two different types, one being `type`.
bool has_mixed_default_instance(Elaborator& elaborator, const core::Declaration* type_class,
                                const core::Term* type, size_t position);

CompileError missing_instance(const core::Term* goal, Span span);

}  // namespace beans::elab
