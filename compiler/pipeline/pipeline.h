// Runs the table of passes (passes.cpp), and dumps, disables and checks them by name.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/lir/passes.h"

namespace beans::pipeline {

// What a pass works towards: λpure that says all that its Lean source meant, optimised λpure, λRC, or the
// low-level IR that a back end takes.
enum class Stage : uint8_t { Lowered, Pure, Rc, Low };

struct PassOptions {
  std::vector<std::string> disabled;    // names from pass_names(), or "all"
  std::vector<std::string> dump_after;  // print the program to standard error after these, or "all"
  bool check = false;                   // check types and ownership after every pass
  bool is_for_debugger = false;         // the user's definitions stay functions, with all their parameters
  std::function<void(std::string_view pass)> after;  // if set, called after every pass

  bool enables(std::string_view pass) const;
};

// The passes that can be turned off, in the order of their first runs. They include "reuse" and "borrow".
std::vector<std::string> pass_names();
std::vector<std::string> pass_names(Stage stage);

// For a program that has just come from Lean. One from a .lrc file means what it says.
void finish_lowering(ir::Program& program, const PassOptions& options);

// Takes `program` to the optimised form of the stage `until`; a program in λRC only gets its polls.
// Functions that the entry does not reach are removed; in a program without an entry, all are kept.
// Throws CompileError if a function marked `-- beans: in-place` allocates, and std::logic_error,
// naming the pass, if a check fails.
void run_passes(ir::Program& program, ir::Stage until, const PassOptions& options);

// Runs the passes on a program in λpure, and reports by source line what it borrows, reuses and allocates.
std::string explain(ir::Program& program, const PassOptions& options);

// Takes a program that run_passes has taken to λRC on to what a back end takes.
lir::Program to_low_level(ir::Program& program, const PassOptions& options, lir::Options checks);

}  // namespace beans::pipeline
