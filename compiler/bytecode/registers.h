// Lets registers that are never needed together share a word, so that deep recursion takes little stack.
#pragma once

#include <vector>

#include "compiler/bytecode/format.h"
#include "compiler/lir/flow.h"

namespace beans::bytecode {

struct RegisterPlaces {
  // By register. The parameters come first, and an instruction's results lie apart from its arguments.
  std::vector<Code> place;
  Code count = 0;
};

RegisterPlaces place_registers(const lir::Function& function, const lir::Flow& flow,
                               const lir::Liveness& liveness);

}  // namespace beans::bytecode
