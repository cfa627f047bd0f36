// The cells of a function in λpure whose memory a constructor could take over, if the function owned them.
#pragma once

#include <vector>

#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/ir.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

// The cells that one path keeps on offer. Older ones are forgotten, so a long function costs linear time.
inline constexpr size_t kMostOffers = 32;

struct ReuseCandidate {
  ir::VarId cell;
  Span span;  // of the constructor
};

std::vector<ReuseCandidate> find_reuse_candidates(const ir::Program& program, const repr::Layouts& layouts,
                                                  const ir::Function& function);

// How well `cell`, which is known to be `ctor`, suits `construct`: the more of it is in place, the higher.
size_t likeness_of_cell(const ir::Function& function, const ir::Definitions& definitions, ir::VarId cell,
                        uint32_t ctor, const ir::Instr& construct);

}  // namespace beans::rc
