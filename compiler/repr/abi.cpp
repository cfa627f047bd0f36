// Which literals are small.
#include "compiler/repr/abi.h"

#include <charconv>

namespace beans::repr {

static_assert(kLargestSmallNat == INT64_MAX, "small_value takes every Nat that it can read for small");

std::optional<int64_t> small_value(ir::TypeId type, std::string_view decimal) {
  int64_t number = 0;
  if (std::from_chars(decimal.data(), decimal.data() + decimal.size(), number).ec != std::errc())
    return std::nullopt;
  if (type == ir::kInt && (number < -kSmallIntLimit || number >= kSmallIntLimit)) return std::nullopt;
  return number;
}

}  // namespace beans::repr
