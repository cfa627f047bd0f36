// Local simplification, which inline and join-points also do as they go: constant folding, case of a
// known constructor, application of a known closure, equal reads and arithmetic,
// and join points with one jump. builder.h and rewriter.h describe them.
#include "compiler/opt/passes.h"
#include "compiler/opt/rewriter.h"

namespace beans::opt {

void simplify(Workspace& workspace) {
  rewrite_all(workspace.program, {.keeps_units = workspace.follows_source()});
}

}  // namespace beans::opt
