// The string primitives that are not inline.
#include "runtime/values/strings.h"

#include <beans/abi/fixed_width.h>
#include <utf8.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>

#include "runtime/tasks/sharing.h"

namespace beans {
namespace {

// The string is unique and has room.
BEANS_INLINE Word put(Word string, std::string_view bytes, size_t characters) {
  detail::prepare_step_over(bytes.size());
  String* text = as_string(string);
  if (!bytes.empty()) std::memcpy(string_data(string) + text->size, bytes.data(), bytes.size());
  text->size += bytes.size();
  text->length += characters;
  return string;
}

// Consumes `string`. The bytes may lie within it, so a string that moves is released only afterwards.
Word append(Word string, std::string_view bytes, size_t characters) {
  const String* text = as_string(string);
  const size_t needed = text->size + bytes.size();
  const bool unique = is_unique(string);
  if (unique && needed <= text->capacity) return put(string, bytes, characters);
  // Extending a literal is how strings are built, not a copy that the program could avoid.
  if (!unique && detail::peek_count(string) != 0) count_copy(text->size);
  Word grown = put(alloc_string(needed + std::max<size_t>(needed, 16)), view_of(string), text->length);
  put(grown, bytes, characters);
  dec_object(string);
  return grown;
}

size_t count_characters(std::string_view bytes) {
  return std::count_if(bytes.begin(), bytes.end(),
                       [](char byte) { return !detail::is_continuation(static_cast<uint8_t>(byte)); });
}

size_t characters_in(Word string, std::string_view part) {
  const bool is_ascii = as_string(string)->length == as_string(string)->size;
  return is_ascii ? part.size() : count_characters(part);
}

bool starts_character(Word string, size_t position) {
  return position < as_string(string)->size && !detail::is_continuation(detail::byte_at(string, position));
}

std::string_view byte_range(Word string, Word start, Word stop) {
  const size_t last = std::min(detail::size_of_nat(stop), as_string(string)->size);
  const size_t first = std::min(detail::size_of_nat(start), last);
  return {string_data(string) + first, last - first};
}

// As string_extract describes it.
std::string_view character_range(Word string, Word start, Word stop) {
  if (!starts_character(string, detail::size_of_nat(start)) || !nat_lt(start, stop)) return {};
  const bool stops_inside = starts_character(string, detail::size_of_nat(stop));
  return byte_range(string, start, stops_inside ? stop : string_byte_size(string));
}

struct Encoded {
  char bytes[4]{};
  size_t size;

  explicit Encoded(uint32_t character) : size(utf8::unchecked::append(character, bytes) - bytes) {}
  std::string_view view() const { return {bytes, size}; }
};

// MurmurHash64A with the seed 11, which is what Lean's values turn out to be.
uint64_t hash_bytes(std::string_view bytes) {
  using detail::kHashMultiplier;
  const auto fold = [](uint64_t value) { return value ^ (value >> detail::kHashShift); };
  uint64_t hash = 11 ^ (bytes.size() * kHashMultiplier);
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t block = 0;
    std::memcpy(&block, bytes.data(), 8);
    hash = (hash ^ (fold(block * kHashMultiplier) * kHashMultiplier)) * kHashMultiplier;
  }
  if (!bytes.empty()) {
    for (size_t i = 0; i != bytes.size(); ++i) hash ^= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    hash *= kHashMultiplier;
  }
  return fold(fold(hash) * kHashMultiplier);
}

}  // namespace

Word make_ascii_string(std::string_view text) noexcept {
  return put(alloc_string(text.size()), text, text.size());
}

Word make_string(const char* bytes, size_t size) noexcept {
  // Most text is ASCII, and validation decodes each character.
  if (std::accumulate(bytes, bytes + size, uint8_t{0}, std::bit_or<uint8_t>()) < 0x80)
    return make_ascii_string({bytes, size});
  if (utf8::is_valid(bytes, bytes + size)) {
    return put(alloc_string(size), {bytes, size}, count_characters({bytes, size}));
  }
  // As in Lean, a bad byte and all the continuation bytes after it make one replacement character.
  std::string repaired;
  for (std::string_view rest(bytes, size); !rest.empty();) {
    const auto bad = utf8::find_invalid(rest.begin(), rest.end());
    repaired.append(rest.begin(), bad);
    if (bad == rest.end()) break;
    repaired += "\uFFFD";
    rest = {std::find_if_not(bad + 1, rest.end(), detail::is_continuation), rest.end()};
  }
  return put(alloc_string(repaired.size()), repaired, count_characters(repaired));
}

Word make_bytes(std::string_view bytes) noexcept {
  Word array = alloc_array(bytes.size(), layout_of<uint8_t>());
  std::copy(bytes.begin(), bytes.end(), array_data<char>(array));
  as_array(array)->size = bytes.size();
  return array;
}

Word detail::push_character(Word string, uint32_t character) noexcept {
  if (character < 0x80 && as_string(string)->size == 0) {
    // The first character of a word: the commonest way to get here.
    dec_object(string);
    const char byte = static_cast<char>(character);
    return put(alloc_string(16), {&byte, 1}, 1);
  }
  return append(string, Encoded(character).view(), 1);
}

uint32_t detail::decode_character(Word string, size_t position) noexcept {
  if (!starts_character(string, position)) return kNoCharacter;
  return utf8::unchecked::peek_next(string_data(string) + position);
}

Word string_with_capacity(Word capacity) noexcept {
  return alloc_string(detail::believed_capacity(capacity));
}

Word string_append(Word string, Word tail) noexcept {
  String* text = as_string(string);
  const size_t size = as_string(tail)->size;
  if (size == 0) return string;
  // Every string has eight bytes of room, so a short one is copied as one word.
  if (size <= 8 && text->size + 8 <= text->capacity && is_unique(string)) {
    std::memmove(string_data(string) + text->size, string_data(tail), 8);
    text->length += as_string(tail)->length;
    text->size += size;
    return string;
  }
  return append(string, view_of(tail), as_string(tail)->length);
}

Word string_append_range(Word string, Word source, Word start, Word stop) noexcept {
  const std::string_view part = character_range(source, start, stop);
  return part.empty() ? string : append(string, part, characters_in(source, part));
}

Word string_set(Word string, Word position, uint32_t character) noexcept {
  const size_t offset = detail::size_of_nat(position);
  if (!starts_character(string, offset)) return string;
  const Encoded encoded(character);
  const size_t width = from_small(string_width(string, position));
  const bool unique = is_unique(string);
  if (unique && width == encoded.size) {
    std::memcpy(string_data(string) + offset, encoded.bytes, width);
    return string;
  }
  const std::string_view old = view_of(string);
  if (!unique) count_copy(old.size());
  Word changed = put(alloc_string(old.size() + encoded.size), old.substr(0, offset), 0);
  put(put(changed, encoded.view(), 0), old.substr(offset + width), as_string(string)->length);
  dec_object(string);
  return changed;
}

Word string_extract(Word string, Word start, Word stop) noexcept {
  const std::string_view part = character_range(string, start, stop);
  if (part.size() == as_string(string)->size) {
    inc_object(string);
    return string;
  }
  return put(alloc_string(part.size()), part, characters_in(string, part));
}

// As in Lean, a string equals itself at once: two iterators compare their whole text before their positions.
int detail::compare_strings(Word a, Word b) noexcept { return a == b ? 0 : view_of(a).compare(view_of(b)); }

uint64_t string_hash(Word string, Word start, Word stop) noexcept {
  return hash_bytes(byte_range(string, start, stop));
}

bool string_has_at(Word string, Word position, Word part, Word start, Word stop) noexcept {
  return byte_range(string, position, string_byte_size(string)).starts_with(byte_range(part, start, stop));
}

Word string_find(Word string, Word start, Word stop, Word part) noexcept {
  const std::string_view range = byte_range(string, start, stop);
  const std::string_view wanted = view_of(part);
  const auto* found =
      static_cast<const char*>(memmem(range.data(), range.size(), wanted.data(), wanted.size()));
  return to_small((found != nullptr ? found : range.data() + range.size()) - string_data(string));
}

Word string_to_bytes(Word string) noexcept { return make_bytes(view_of(string)); }
Word string_of_bytes(Word bytes) noexcept { return make_string(view_of_bytes(bytes)); }
uint64_t bytes_hash(Word bytes) noexcept { return hash_bytes(view_of_bytes(bytes)); }

bool bytes_are_utf8(Word bytes) noexcept {
  const std::string_view view = view_of_bytes(bytes);
  return utf8::is_valid(view.begin(), view.end());
}

}  // namespace beans
