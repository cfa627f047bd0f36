// The one list of passes from λpure to λRC. It drives running, dumping, disabling and checking.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::pipeline {

struct PassOptions {
  std::vector<std::string> disabled;    // names from pass_names(), or "all"
  std::vector<std::string> dump_after;  // likewise: print the program to standard error after these
  bool check = false;                   // check types and ownership after every pass
};

// The passes that can be turned off, in order. They include "reuse" and "borrow".
std::vector<std::string> pass_names();

// Whether the code generator is to give arithmetic a version for small numbers, the list's last step.
bool assumes_small_numbers(const PassOptions& options);

// Takes `program` to the optimised form of the stage `until`; a program in λRC is left as it is.
// Throws CompileError if a function marked `-- beans: in-place` allocates, and std::logic_error,
// naming the pass, if a check fails.
void run_passes(ir::Program& program, ir::Stage until, const PassOptions& options);

// Runs the passes on a program in λpure, and reports by source line what it borrows, reuses and allocates.
std::string explain(ir::Program& program, const PassOptions& options);

}  // namespace beans::pipeline
