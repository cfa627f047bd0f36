// The operations on arrays that allocate, copy or grow, for any layout of element.
#include <beans/abi/array.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/base/source_lines.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/reports.h"
#include "runtime/tasks/sharing.h"

namespace beans {
namespace {

using detail::for_each_in_elements;

size_t array_bytes(size_t capacity, ElementLayout layout) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(capacity, layout.bytes, &bytes) || bytes > SIZE_MAX / 16) out_of_memory();
  return sizeof(Array) + bytes;
}

// Adds copies of the elements [start, stop) of `from` to an array that has room for them.
void copy_elements(Word to, Word from, size_t start, size_t stop, ElementLayout layout) {
  std::memcpy(array_data<char>(to) + as_array(to)->size * layout.bytes,
              array_data<char>(from) + start * layout.bytes, (stop - start) * layout.bytes);
  as_array(to)->size += stop - start;
  for_each_in_elements(from, start, stop, [](Word child) { inc_object(child); });
}

// Consumes a shared array and gives a copy of its first `size` elements.
Word copy_for_update(Word array, size_t size, size_t capacity, ElementLayout layout) {
  if (size != 0) count_copy(size * layout.bytes);
  Word copy = alloc_array(capacity, layout);
  copy_elements(copy, array, 0, size, layout);
  dec_object(array);
  return copy;
}

// To set a site before every access would slow compiled loops down, so there the debug information tells.
std::string place_of_access() {
  const Site* site = this_worker()->site;
  if (detail::name_of_interpreted != nullptr)
    return site != nullptr ? ", at " + detail::describe_with_function(site) : "";
  std::array<void*, 8> callers{};
  const size_t depth = backtrace(callers.data(), callers.size());
  detail::SourceFrames frames(std::span<void*>{callers.data(), depth});
  detail::SourceFrame frame{};
  if (!frames.next_in_program(frame)) return {};
  return ", at " + std::string(frame.line) + " (in " + std::string(frame.function) + ")";
}

}  // namespace

// It is about to be filled, which counts as a long step for every way of filling it.
Word alloc_array(size_t capacity, ElementLayout layout) noexcept {
  const size_t bytes = array_bytes(capacity, layout);
  detail::prepare_step_over(bytes);
  Word array = alloc_object(array_tag(layout), bytes, layout.refs);
  as_array(array)->size = 0;
  as_array(array)->capacity = capacity;
  return array;
}

namespace detail {

Word reserve_array(Word array, size_t extra, ElementLayout layout) noexcept {
  constexpr size_t kLeastCapacity = 4;
  const size_t size = as_array(array)->size;
  const size_t capacity = extra == 0 ? size : std::max({size + extra, size * 2, kLeastCapacity});
  if (!is_unique(array)) return copy_for_update(array, size, capacity, layout);
  if (size + extra <= as_array(array)->capacity) return array;
  array = resize_object(array, array_bytes(capacity, layout));
  as_array(array)->capacity = capacity;
  return array;
}

Word append_array(Word array, Word tail, ElementLayout layout) noexcept {
  check_live(tail);
  const size_t extra = as_array(tail)->size;
  if (extra == 0) return array;
  array = reserve_array(array, extra, layout);
  prepare_step_over(extra * layout.bytes);
  copy_elements(array, tail, 0, extra, layout);
  return array;
}

Word extract_array(Word array, size_t start, size_t stop, ElementLayout layout) noexcept {
  check_live(array);
  stop = std::min(stop, as_array(array)->size);
  start = std::min(start, stop);
  Word part = alloc_array(stop - start, layout);
  copy_elements(part, array, start, stop, layout);
  return part;
}

Word shrink_array(Word array, size_t size, ElementLayout layout) noexcept {
  const size_t old_size = as_array(array)->size;
  if (size >= old_size) return array;
  if (!is_unique(array)) return copy_for_update(array, size, size, layout);
  as_array(array)->size = size;
  if (has_log(array)) log_shrinking(array, size);
  for_each_in_elements(array, size, old_size, [](Word child) { dec_object(child); });
  return array;
}

void bad_index(Word array, size_t position) noexcept {
  const bool is_big = position > SIZE_MAX / 2;
  fatal(("array index out of bounds: index " + (is_big ? "2^63 or more" : std::to_string(position)) +
         ", size " + std::to_string(as_array(array)->size) + place_of_access())
            .c_str());
}

}  // namespace detail
}  // namespace beans
