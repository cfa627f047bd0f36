// The page of the manual that lists the primitives.
#pragma once

#include <string>

namespace beans::ir {

// As Markdown, with the reserved words.
std::string reference_of_primitives();

}  // namespace beans::ir
