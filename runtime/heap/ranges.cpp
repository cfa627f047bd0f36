// The out-of-line steps of <beans/abi/ranges.h>, by which many tasks fill one array.
#include <beans/abi/ranges.h>

#include <algorithm>

#include "runtime/heap/thread.h"
#include "runtime/heap/write_log.h"

namespace beans {

bool range_can_reuse(Word array) noexcept {
  if (!is_unique(array)) return false;
  constexpr size_t kStride = 1024;
  bool holds_object = false;
  for (size_t start = 0, size = as_array(array)->size; start < size && array->refs != 0 && !holds_object;
       start += kStride)
    detail::for_each_in_elements(array, start, std::min(start + kStride, size),
                                 [&](Word /*object*/) { holds_object = true; });
  return !holds_object;
}

uint64_t range_keeper(uint64_t /*address*/) noexcept { return detail::this_thread().owner; }

uint64_t range_give_back(uint64_t address, uint64_t keeper, Word start, Word stop) noexcept {
  if constexpr (kObserved) observed::give_back_range(address, from_small(start), from_small(stop));
  if (keeper != detail::this_thread().owner && !all_is_shared())
    detail::for_each_in_elements(from_bits(address), from_small(start), from_small(stop), mark_mt);
  return address;
}

Word range_close(Word array, uint64_t address, Word size) noexcept {
  if constexpr (kObserved) observed::close_ranges(address, from_small(size));
  // One that was written over may have been marked once, and its log knows nothing of these writes.
  if (detail::has_log(array)) detail::drop_log(array);
  as_array(array)->size = from_small(size);
  return array;
}

}  // namespace beans
