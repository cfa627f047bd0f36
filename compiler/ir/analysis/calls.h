// Who calls whom, and what follows from that.
#pragma once

#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"

namespace beans::ir {

// The direct call whose result `block` returns at once, or null.
const Instr* tail_call(const Block& block);

// For each function, those that it calls directly.
Graph call_graph(const Program& program);

// Groups of functions that reach each other by tail calls alone. A call within one takes no stack.
Components tail_call_groups(const Program& program);

// As tail_call_groups, but an application in tail position counts too, as a call of any closure of its type.
// A call within one of these cycles takes a bounded stack, if nothing is released after it.
struct TailCycles {
  explicit TailCycles(const Program& program);

  bool are_joined(FunctionId a, FunctionId b) const { return cycle_of[a.index] == cycle_of[b.index]; }

  std::vector<uint32_t> cycle_of;           // by function
  std::vector<bool> is_entered_as_closure;  // by function: by a tail call from its own cycle
};

// For each function, whether it may wait or act on the outside world.
std::vector<bool> find_observers(const Program& program);

bool ever_spawns(const Program& program);

// For each function, whether its first block panics.
std::vector<bool> find_panics(const Program& program);
// Whether the instructions of `block` itself panic.
bool is_panic(const Block& block, const std::vector<bool>& panics);

// Visits the blocks that do not panic.
template <class Visit>
void for_each_normal_block(const Function& function, const std::vector<bool>& panics, Visit visit) {
  for_each_block(function.body, [&](const Block& block) {
    if (!is_panic(block, panics)) visit(block);
  });
}

}  // namespace beans::ir
