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

// Whether the class has several default instances, and one of them takes `type` as its argument at
// `position`. The other operand may then be of another type.
bool has_mixed_default_instance(Elaborator& elaborator, const core::Declaration* type_class,
                                const core::Term* type, size_t position);

CompileError missing_instance(const core::Term* goal, Span span);

}  // namespace beans::elab
