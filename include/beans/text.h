// The typed C++ API's string.
#pragma once

#include <beans/abi/text.h>  // programs written against the first release get it from here
#include <beans/handles.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace beans {

// A string of bytes with value semantics. It appends in place if no other handle has them.
class Text : public Handle {
 public:
  Text() = default;
  Text(std::string_view bytes) { *this += bytes; }
  Text(const std::string& bytes) : Text(std::string_view(bytes)) {}
  Text(const char* bytes) : Text(std::string_view(bytes)) {}

  // Good until this handle next changes.
  std::string_view view() const {
    return *this ? std::string_view(array_data<char>(object()), as_array(word_)->size) : std::string_view();
  }
  operator std::string_view() const { return view(); }
  size_t size() const { return view().size(); }
  bool empty() const { return view().empty(); }

  Text& operator+=(std::string_view bytes) {
    // If they are a part of this text, it must outlive the append.
    const bool is_own =
        !std::less<>()(bytes.data(), view().data()) && std::less<>()(bytes.data(), view().data() + size());
    const Text kept = is_own ? *this : Text();
    update([bytes](Word array) {
      if (is_small(array)) {
        array = alloc_array(bytes.size(), layout_of<char>());
      } else if (!is_unique(array) || as_array(array)->capacity - as_array(array)->size < bytes.size()) {
        array = detail::reserve_array(array, bytes.size(), layout_of<char>());
      }
      std::copy(bytes.begin(), bytes.end(), array_data<char>(array) + as_array(array)->size);
      as_array(array)->size += bytes.size();
      return array;
    });
    return *this;
  }

  friend Text operator+(Text text, std::string_view bytes) { return std::move(text += bytes); }
  friend bool operator==(const Text& a, const Text& b) { return a.view() == b.view(); }
  friend bool operator!=(const Text& a, const Text& b) { return a.view() != b.view(); }
  friend bool operator<(const Text& a, const Text& b) { return a.view() < b.view(); }
};

}  // namespace beans
