// Reads the IR from text, in the format that docs/lrc.md describes.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::ir {

// Both throw CompileError at the first fault. They only resolve names: check.h does the rest.
// The program's spans point into `file`.
Program parse(const SourceFile& file);
// As parse, but the `entry` line may be missing.
Program parse_fragment(const SourceFile& file);

}  // namespace beans::ir
