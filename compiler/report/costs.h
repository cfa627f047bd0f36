// What a program in λRC costs, in the terms of its source: `beans explain` and `-- beans: in-place`.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/rc/borrowing.h"

namespace beans::report {

// An instruction that takes new memory even when its function's arguments are unique.
struct Allocation {
  const ir::Instr* instr = nullptr;
  std::string text;  // "allocates List.cons"
};

// By function. Paths that panic are left out.
std::vector<std::vector<Allocation>> find_allocations(const ir::Program& program);

// Throws CompileError if a function marked in-place, or one that it may call, has an allocation.
void check_in_place(const ir::Program& program);

// What a later stage has to say of places in the source.
using Remarks = std::vector<std::pair<Span, std::string>>;

// For each of the user's functions: its parameters, reuses, allocations, updates and loops.
std::string explain(const ir::Program& program, const rc::OwnershipReasons& reasons,
                    const Remarks& remarks = {});

// "List.cons"
std::string constructor_name(const ir::TypeTable& types, ir::TypeId type, uint32_t ctor);

}  // namespace beans::report
