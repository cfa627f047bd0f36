// Removes values that are built only to cross a join point: the `Except`, `ForInStep` and tuples of
// monadic code, and the Bool of a compound condition.
//
// A join point that starts with a case is split into one for each arm (case of case, after Maurer,
// Downen, Ariola and Peyton Jones, "Compiling without continuations"), and a parameter whose constructor
// all jumps know is replaced by its fields. Neither copies an arm. It relies on sink to bring the case to
// the top of the body. The work is done in rewriter.cpp and merge.cpp, where all jumps are at hand.
#include "compiler/opt/passes.h"
#include "compiler/opt/rewriter.h"

namespace beans::opt {

void join_points(Workspace& workspace) {
  rewrite_all(workspace.program, {.split_join_points = true, .keeps_units = workspace.follows_source()});
}

}  // namespace beans::opt
