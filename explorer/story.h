// Tells a failed run as the steps that matter.
#pragma once

#include <span>
#include <string>

#include "explorer/schedule.h"

namespace beans::explorer {

// One line for each step. In C++, a step's place is its innermost caller below `source_directory`.
std::string tell(std::span<const Event> events, const std::string& source_directory);

}  // namespace beans::explorer
