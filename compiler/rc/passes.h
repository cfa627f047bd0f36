// The passes from optimised λpure to λRC, in the order in which compiler/pipeline runs them.
// Each is described at the top of its own file.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/rc/layout.h"

namespace beans::rc {

// Why a parameter is not borrowed.
struct OwnershipReason {
  std::string text;  // empty if it is borrowed, or holds no reference
  Span span;
};

// By function, then by parameter.
using OwnershipReasons = std::vector<std::vector<OwnershipReason>>;

void release_elements(ir::Program& program);
void find_forks(ir::Program& program);
void hoist_literals(ir::Program& program);
void split_by_ownership(ir::Program& program, bool will_reuse);
void loop_under_constructors(ir::Program& program);
void hoist_projections(ir::Program& program);
OwnershipReasons infer_borrowing(ir::Program& program, bool will_reuse);
// Stands in for infer_borrowing when that is off.
void own_all_parameters(ir::Program& program);
void insert_counts(ir::Program& program);
void reuse_cells(ir::Program& program);
void specialise_drops(ir::Program& program);
void specialise_reuse(ir::Program& program);
void reserve_parents(ir::Program& program);
void prove_uniqueness(ir::Program& program);
void peel_base_cases(ir::Program& program);
void insert_polls(ir::Program& program);

// The same for one function, which may be a copy.
void insert_counts(const ir::Program& program, const Layouts& layouts, ir::Function& function);
void reuse_cells(ir::TypeTable& types, const Layouts& layouts, ir::Function& function);

}  // namespace beans::rc
