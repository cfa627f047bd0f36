// Copies a function through a Builder, from the top down, following what becomes known on the way.
//
// It selects the arm of a case on a known constructor, turns the application of a known closure into a
// call, and dissolves join points that one jump reaches. With a policy it also inlines. A body is
// inlined together with the arguments that its result still awaits, so a chain of binds of any length
// unfolds in a single walk.
#pragma once

#include <vector>

#include "compiler/opt/summary.h"

namespace beans::opt {

struct CallSite {
  FunctionId callee;
  const Function& caller;        // whose text holds the call
  uint32_t original_calls = 0;   // how many of the program's references to the callee this site uses up
  bool through_closure = false;  // it was the application of a closure
  std::vector<bool> known;       // by argument: its constructor or its function is known
  size_t size_so_far = 0;        // of all that this rewrite has taken in
};

struct Inlining {
  const Summary* callee = nullptr;  // null to leave the call
  bool copy = false;                // the body stays in use elsewhere
};

class InliningPolicy {
 public:
  virtual ~InliningPolicy() = default;

  // The body, if these are the callee's only references and it may move here.
  virtual const Summary* adopt(const CallSite& site) = 0;
  virtual Inlining choose(const CallSite& site) = 0;
  // A function that does what `callee` does and applies the result to `extra` more arguments; or none.
  virtual FunctionId with_more_parameters(FunctionId callee, size_t extra) = 0;
};

struct RewriteOptions {
  InliningPolicy* policy = nullptr;
  bool split_join_points = false;  // as join_points.cpp describes
  // A unit is a value like any other: what depends on a unit parameter is no closed term, and a `get` that
  // gives one is needed if that is.
  bool keeps_units = false;
};

Function rewrite(Program& program, const Summary& original, const RewriteOptions& options);
// Rewrites every function in place.
void rewrite_all(Program& program, const RewriteOptions& options);

}  // namespace beans::opt
