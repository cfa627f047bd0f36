// Reads the IR from text, in the format that docs/lrc.md describes.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::ir {

// Both throw CompileError at the first fault. The program's spans point into `file`, except where an `at`
// gives a position in another file.
Program parse(const SourceFile& file);
// As parse, but the `entry` line may be missing, and it only resolves names: check.h does the rest.
Program parse_fragment(const SourceFile& file);

}  // namespace beans::ir
