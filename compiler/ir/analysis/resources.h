// Which types may hold a resource: an object whose death the program can see.
// A promise then resolves its task, and a file is flushed, unlocked and closed.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// By type: whether one of its values may keep a resource alive, also through what a closure has captured.
// The standard streams never die, so a handle counts only in a program that opens a file.
std::vector<bool> find_resource_holders(const Program& program);

// The same for mutable references.
std::vector<bool> find_reference_holders(const Program& program);

}  // namespace beans::ir
