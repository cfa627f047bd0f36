// What every way out of a program has in common.
#pragma once

#include <initializer_list>
#include <string_view>

namespace beans::detail {

// Of several threads that end the program at once, one returns from this, and the others wait for the end.
void claim_exit();
// Makes the calls that call_before_exit was given, and flushes the C library's streams.
void flush_everything();

// Writes to standard error without allocating, so it works in a signal handler and without memory.
void write_error(std::initializer_list<std::string_view> parts);

}  // namespace beans::detail
