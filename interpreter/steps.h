// The functions of compiler/bytecode/steps.def that generated C++ has no need of.
#pragma once

#include "interpreter/machine.h"

namespace beans::interpreter {

BEANS_INLINE uint64_t move(uint64_t bits) { return bits; }
BEANS_INLINE uint64_t mask(uint64_t bits, uint64_t kept) { return bits & kept; }
BEANS_INLINE bool are_equal(uint64_t a, uint64_t b) { return a == b; }
BEANS_INLINE bool is_set(uint64_t bits) { return bits != 0; }

template <class T>
BEANS_INLINE uint64_t load(const char* address, Literally offset) {
  return *reinterpret_cast<const T*>(address + static_cast<uint32_t>(offset.code));
}

template <class T>
BEANS_INLINE void store(char* address, Literally offset, T value) {
  *reinterpret_cast<T*>(address + static_cast<uint32_t>(offset.code)) = value;
}

// NOLINTBEGIN(readability-identifier-naming): they stand for functions
inline constexpr auto load_1 = load<uint8_t>;
inline constexpr auto load_2 = load<uint16_t>;
inline constexpr auto load_4 = load<uint32_t>;
inline constexpr auto load_8 = load<uint64_t>;
inline constexpr auto store_1 = store<uint8_t>;
inline constexpr auto store_2 = store<uint16_t>;
inline constexpr auto store_4 = store<uint32_t>;
inline constexpr auto store_8 = store<uint64_t>;
// Neither looks at the elements.
inline constexpr auto size_of_array = beans::array_size<Word>;
inline constexpr auto has_element = beans::array_has<Word>;
inline constexpr auto word_element = beans::array_get<uint64_t>;
// NOLINTEND(readability-identifier-naming)

BEANS_INLINE char* address_after(char* address, size_t bytes) { return address + bytes; }
BEANS_INLINE const uint64_t* address_of_register(InPlace which) { return which.words; }

BEANS_INLINE Word copy_cell(Word copy, Word cell, size_t words) {
  __builtin_memcpy(copy + 1, cell + 1, (words - 1) * 8);
  return copy;
}

BEANS_INLINE Word new_array(size_t size, ElementLayout layout) {
  Word array = alloc_array(size, layout);
  as_array(array)->size = size;
  return array;
}

BEANS_INLINE char* unchecked_element(Word array, size_t index, size_t bytes) {
  return array_data<char>(array) + index * bytes;
}

BEANS_INLINE char* element_address(Word array, Word index, size_t bytes) {
  return array_data<char>(array) + detail::checked_index(array, index) * bytes;
}

BEANS_INLINE void note_reuse(uint64_t hit) { count_reuse(hit != 0); }

}  // namespace beans::interpreter
