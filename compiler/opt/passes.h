// The passes over λpure. Each is described at the top of the file of its name, and
// compiler/pipeline/passes.cpp orders them.
//
// All of them keep order: effects stay as they are, no `get` moves above earlier work, no spawn below
// later work, no read below an update, and nothing is evaluated on a path that did not evaluate it.
#pragma once

#include "compiler/opt/workspace.h"

namespace beans::opt {

void dead_code(Workspace& workspace);
void dead_arms(Workspace& workspace);
void unwrap(Workspace& workspace);
void simplify(Workspace& workspace);
void arity(Workspace& workspace);
void inline_calls(Workspace& workspace);
void push_apply(Workspace& workspace);
void specialize(Workspace& workspace);
void sink(Workspace& workspace);
void join_points(Workspace& workspace);
void parameters(Workspace& workspace);
void unpack(Workspace& workspace);
void cse(Workspace& workspace);
void lazy_lets(Workspace& workspace);
void closed_terms(Workspace& workspace);
void single_use(Workspace& workspace);
void word_arithmetic(Workspace& workspace);
void keep_waits(Workspace& workspace);

// The part of dead_code that works inside one function.
void remove_dead_code(Function& function);
// Gives a function that returns a closure `count` more parameters, and applies the closure to them.
void add_parameters(const TypeTable& types, Function& function, size_t count);

}  // namespace beans::opt
