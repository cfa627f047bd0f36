// For `beans explain`: what keeps each loop over arrays from being vectorised.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compiler/lir/lir.h"

namespace beans::lir {

// Of a program that the passes have finished.
std::vector<std::pair<Span, std::string>> remark_on_loops(const Program& program);

}  // namespace beans::lir
