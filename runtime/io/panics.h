// Where panics and traces go.
#pragma once

#include <string_view>

namespace beans::detail {

// Writes a line on standard error. A panic then ends the program if LEAN_ABORT_ON_PANIC is set.
void write_report(std::string_view text, bool is_panic);

// If it is set, before the runtime starts, it is called instead.
inline void (*divert_report)(std::string_view text, bool is_panic) = nullptr;

}  // namespace beans::detail
