// See message.h.
#include "runtime/ranks/message.h"

#include <cstring>

namespace beans::detail {
namespace {

uint64_t checksum(std::span<const uint64_t> words) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace

void append_bytes(Words& words, const void* start, size_t bytes) {
  const size_t end = words.size();
  // With room for what closes a message, which would otherwise move a large one.
  constexpr size_t kSpareWords = 64;
  if (end + words_to_hold(bytes) > 2 * words.capacity())
    words.reserve(end + words_to_hold(bytes) + kSpareWords);
  words.resize(end + words_to_hold(bytes));
  if (bytes != 0) std::memcpy(&words[end], start, bytes);
}

void append_text(Words& words, std::string_view text) {
  words.push_back(text.size());
  append_bytes(words, text.data(), text.size());
}

void seal(Words& message) { message.push_back(checksum(message)); }

std::span<const uint64_t> unseal(const Words& message) {
  if (message.empty()) throw Malformed("it is empty");
  const std::span<const uint64_t> contents(message.data(), message.size() - 1);
  if (checksum(contents) != message.back()) throw Malformed("it is cut short or damaged");
  return contents;
}

std::string_view Reader::text() {
  const size_t bytes = word();
  return {reinterpret_cast<const char*>(words(words_to_hold(bytes)).data()), bytes};
}

}  // namespace beans::detail
