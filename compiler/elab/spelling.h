// Suggestions for a misspelt name.
#pragma once

#include "compiler/elab/environment.h"

namespace beans::elab {

// "; did you mean 'x'?" for the candidate closest to `name`, or "" if none is close.
std::string suggest(std::string_view name, const std::vector<std::string>& candidates);

// Every way to write a constant in `scope`.
std::vector<std::string> spellings(const Environment& environment, const Scope& scope);

// The last components of the constants directly inside `name_space`.
std::vector<std::string> members_of(const Environment& environment, const Scope& scope,
                                    std::string_view name_space);

}  // namespace beans::elab
