// Reads the small text files of /proc and /sys.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace beans::detail {

// Empty if the file cannot be read.
std::string read_kernel_file(const std::string& path);

// Removes the text up to the first separator, and that too, and gives the text.
std::string_view take_field(std::string_view& text, char separator);

// The number that the text starts with, after spaces. Nothing for "max" or "-1".
std::optional<size_t> leading_number(std::string_view text);

// The number after `key`, in the line whose first word that is.
std::optional<size_t> keyed_number(std::string_view text, std::string_view key);

}  // namespace beans::detail
