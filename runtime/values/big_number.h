// The layout of a number that does not fit a word. A Nat and an Int differ only in which values do.
#pragma once

#include <beans/abi/heap.h>

#include <algorithm>

namespace beans::detail {

// The limbs follow directly, least significant first, and the last is not zero.
struct BigNumber : Object {
  int64_t signed_size;  // in limbs, with the number's sign

  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
};

inline Word copy_big_number(const uint64_t* limbs, size_t size, bool negative) {
  auto* big = static_cast<BigNumber*>(alloc_object(kBigNumberTag, sizeof(BigNumber) + size * 8));
  big->signed_size = negative ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
  std::copy_n(limbs, size, big->limbs());
  return big;
}

}  // namespace beans::detail
