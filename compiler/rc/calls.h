// Who calls whom, and what an instruction may do.
#pragma once

#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"

namespace beans::rc {

// The direct call whose result `block` returns at once, or null.
const ir::Instr* tail_call(const ir::Block& block);

// For each function, those that it calls directly.
ir::Graph call_graph(const ir::Program& program);

// Groups of functions that reach each other by tail calls alone. A call within one takes no stack.
ir::Components tail_call_groups(const ir::Program& program);

// For each function, whether it may wait or act on the outside world.
std::vector<bool> find_observers(const ir::Program& program);

bool ever_spawns(const ir::Program& program);

// For each function, whether its first block panics.
std::vector<bool> find_panics(const ir::Program& program);
// Whether the instructions of `block` itself panic.
bool is_panic(const ir::Block& block, const std::vector<bool>& panics);

// Visits the blocks that do not panic.
template <class Visit>
void for_each_normal_block(const ir::Function& function, const std::vector<bool>& panics, Visit visit) {
  for_each_block(function.body, [&](const ir::Block& block) {
    if (!is_panic(block, panics)) visit(block);
  });
}

// For each join point, whether its own body jumps to it.
std::vector<bool> find_loops(const ir::Function& function);

// Whether `instr` is a primitive with any of the properties in `mask`, or a Fork or Await that acts as one.
bool has_property(const ir::Instr& instr, uint32_t mask);

// Whether `instr` only computes: it runs no other code, changes nothing and waits for nobody.
bool is_plain(const ir::Instr& instr);

}  // namespace beans::rc
