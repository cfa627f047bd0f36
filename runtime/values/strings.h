// Strings as the runtime's own code sees them.
#pragma once

#include <beans/abi/text.h>

#include <string_view>

namespace beans {

inline std::string_view view_of(Word string) { return {string_data(string), as_string(string)->size}; }
inline Word make_string(std::string_view bytes) { return make_string(bytes.data(), bytes.size()); }

// Empty, with as much room as its size class has.
BEANS_INLINE Word alloc_string(size_t capacity) {
  const size_t bytes = words_for(sizeof(String) + (capacity < 8 ? 8 : capacity)) * 8;
  auto* string = static_cast<String*>(alloc_object(kStringTag, bytes));
  string->size = 0;
  string->capacity = bytes - sizeof(String);
  string->length = 0;
  return string;
}

// For text that is known to be ASCII.
Word make_ascii_string(std::string_view text) noexcept;
// An Array UInt8.
Word make_bytes(std::string_view bytes) noexcept;

inline std::string_view view_of_bytes(Word bytes) {
  check_live(bytes);
  return {array_data<char>(bytes), as_array(bytes)->size};
}

}  // namespace beans
