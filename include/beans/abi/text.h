// Strings: valid UTF-8, extended in place when unique. Positions are byte offsets, as borrowed Nats. Any
// position is safe: one that is out of range or inside a character gives a string that is still valid.
#pragma once

#include <beans/abi/array.h>

namespace beans {

// The bytes follow directly, without a terminator, in at least eight bytes of room.
struct String : Object {
  size_t size;
  size_t capacity;
  size_t length;  // in characters
};

BEANS_INLINE String* as_string(Word string) {
  check_live(string);
  return static_cast<String*>(string);
}

BEANS_INLINE char* string_data(Word string) { return reinterpret_cast<char*>(as_string(string) + 1); }

// Whatever is not UTF-8 among the bytes becomes U+FFFD.
Word make_string(const char* bytes, size_t size) noexcept;

namespace detail {
Word push_character(Word string, uint32_t character) noexcept;
[[gnu::pure]] uint32_t decode_character(Word string, size_t position) noexcept;

BEANS_INLINE uint8_t byte_at(Word string, size_t position) {
  return static_cast<uint8_t>(string_data(string)[position]);
}

BEANS_INLINE bool is_continuation(uint8_t byte) { return (byte & 0xC0U) == 0x80; }

// The first eight bytes as a big-endian number, padded with zeros. It settles most comparisons.
BEANS_INLINE uint64_t leading_bytes(Word string) {
  uint64_t bytes = 0;
  __builtin_memcpy(&bytes, string_data(string), 8);
  if constexpr (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) bytes = __builtin_bswap64(bytes);
  const size_t size = as_string(string)->size;
  return size < 8 ? bytes & ~(UINT64_MAX >> (8 * size)) : bytes;
}

[[gnu::pure]] int compare_strings(Word a, Word b) noexcept;

// What reading where no character starts gives: Lean's default character.
inline constexpr uint32_t kNoCharacter = 'A';
}  // namespace detail

BEANS_INLINE Word string_length(Word string) { return to_small(as_string(string)->length); }
BEANS_INLINE Word string_byte_size(Word string) { return to_small(as_string(string)->size); }

// These consume their first argument.
Word string_append(Word string, Word tail) noexcept;
Word string_append_range(Word string, Word source, Word start, Word stop) noexcept;
Word string_set(Word string, Word position, uint32_t character) noexcept;

BEANS_INLINE Word string_push(Word string, uint32_t character) {
  String* text = as_string(string);
  if (character >= 0x80 || !is_unique(string) || text->size == text->capacity) {
    return detail::push_character(string, character);
  }
  string_data(string)[text->size++] = static_cast<char>(character);
  ++text->length;
  return string;
}

// An empty string with room for `capacity` bytes.
Word string_with_capacity(Word capacity) noexcept;
// Empty if no character starts at `start`. Goes to the end if none starts at `stop`.
Word string_extract(Word string, Word start, Word stop) noexcept;

BEANS_INLINE bool string_eq(Word a, Word b) {
  const size_t size = as_string(a)->size;
  if (size != as_string(b)->size || detail::leading_bytes(a) != detail::leading_bytes(b)) return false;
  return size <= 8 || detail::compare_strings(a, b) == 0;
}

// 0, 1 or 2 for less, equal or greater.
inline uint8_t string_compare(Word a, Word b) {
  const uint64_t left = detail::leading_bytes(a);
  const uint64_t right = detail::leading_bytes(b);
  if (left != right) return left < right ? 0 : 2;
  if (as_string(a)->size == as_string(b)->size && as_string(a)->size <= 8) return 1;
  const int order = detail::compare_strings(a, b);
  return order < 0 ? 0 : (order == 0 ? 1 : 2);
}

BEANS_INLINE bool string_lt(Word a, Word b) { return string_compare(a, b) == 0; }

// Of the bytes in a range. The values are Lean's.
[[gnu::pure]] uint64_t string_hash(Word string, Word start, Word stop) noexcept;
// Whether the bytes of `part` from `start` to `stop` stand in `string` at `position`.
[[gnu::pure]] bool string_has_at(Word string, Word position, Word part, Word start, Word stop) noexcept;
// Where `part` first stands wholly within the range, or else `stop`.
[[gnu::pure]] Word string_find(Word string, Word start, Word stop, Word part) noexcept;

// 0 beyond the end.
BEANS_INLINE uint8_t string_byte(Word string, Word position) {
  const size_t offset = detail::index_of_nat(position);
  return offset < as_string(string)->size ? detail::byte_at(string, offset) : 0;
}

BEANS_INLINE uint32_t string_get(Word string, Word position) {
  const size_t offset = detail::index_of_nat(position);
  if (BEANS_UNLIKELY(offset >= as_string(string)->size)) return detail::kNoCharacter;
  const uint8_t lead = detail::byte_at(string, offset);
  return BEANS_LIKELY(lead < 0x80) ? lead : detail::decode_character(string, offset);
}

// The bytes in the character at `position`, or 1 if none starts there.
BEANS_INLINE Word string_width(Word string, Word position) {
  const uint8_t lead = string_byte(string, position);
  if (BEANS_LIKELY(lead < 0xC0)) return to_small(1);
  return to_small(lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4));
}

Word string_to_bytes(Word string) noexcept;
Word string_of_bytes(Word bytes) noexcept;
[[gnu::pure]] bool bytes_are_utf8(Word bytes) noexcept;
[[gnu::pure]] uint64_t bytes_hash(Word bytes) noexcept;

}  // namespace beans
