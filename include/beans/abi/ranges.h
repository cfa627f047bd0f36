// One array, filled by many tasks. Only the prelude calls these, in this order.
//
// The strand that makes the array keeps it, and tasks know it only by its address, so no marking ever walks
// it while they write. Each takes a range, stores every element of it once, and gives it back. When all have
// been waited for, the array is closed. Each step gives the address on, so that the next depends on it.
#pragma once

#include <beans/abi/array.h>

namespace beans {

namespace observed {
// The checked heap traps unless ranges are disjoint, are written only by their holders, and cover the array
// at its end.
void take_range(uint64_t address, size_t start, size_t stop) noexcept;
void check_range(uint64_t address, size_t position) noexcept;
void give_back_range(uint64_t address, size_t start, size_t stop) noexcept;
void close_ranges(uint64_t address, size_t size) noexcept;
}  // namespace observed

// An empty array with room for `size` elements.
template <class T>
BEANS_INLINE Word range_array(Word size) {
  return alloc_array(detail::size_of_nat(size), layout_of<T>());
}

// Whether an owned array may be written over instead: it is unique, and holds no objects.
bool range_can_reuse(Word array) noexcept;

BEANS_INLINE uint64_t range_address(Word array) { return bits_of(array); }
// Stands for the running strand.
uint64_t range_keeper(uint64_t address) noexcept;

// Whether this fiber has nothing left that an idle worker could take.
BEANS_INLINE bool range_should_split(uint64_t /*keeper*/) { return !detail::has_private_tasks(); }

BEANS_INLINE uint64_t range_take(uint64_t address, Word start, Word stop) {
  if constexpr (kObserved) observed::take_range(address, from_small(start), from_small(stop));
  return address;
}

BEANS_INLINE void range_check(uint64_t address, Word position) {
  if constexpr (kObserved) observed::check_range(address, from_small(position));
}

// Only a use of `source`, which so lives until here.
BEANS_INLINE uint64_t range_hold(uint64_t address, Word /*source*/) { return address; }

// Another strand than the keeper marks what it has stored, as a task does its result.
uint64_t range_give_back(uint64_t address, uint64_t keeper, Word start, Word stop) noexcept;
Word range_close(Word array, uint64_t address, Word size) noexcept;

}  // namespace beans
