// Local simplification, which inline and join-points also do as they go: constant folding, case of a
// known constructor, application of a known closure, common subexpressions that cannot cost uniqueness,
// and join points with one jump. builder.h and rewriter.h describe them.
#include "compiler/opt/passes.h"
#include "compiler/opt/rewriter.h"

namespace beans::opt {

void simplify(Workspace& workspace) { rewrite_all(workspace.program, {}); }

}  // namespace beans::opt
