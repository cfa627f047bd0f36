// Strings as the runtime's own code sees them.
#pragma once

#include <beans/abi/text.h>

#include <string_view>

namespace beans {

inline std::string_view view_of(Word string) { return {string_data(string), as_string(string)->size}; }
inline Word make_string(std::string_view bytes) { return make_string(bytes.data(), bytes.size()); }

// For text that is known to be ASCII.
Word make_ascii_string(std::string_view text) noexcept;
// An Array UInt8.
Word make_bytes(std::string_view bytes) noexcept;

inline std::string_view view_of_bytes(Word bytes) {
  check_live(bytes);
  return {array_data<char>(bytes), as_array(bytes)->size};
}

}  // namespace beans
