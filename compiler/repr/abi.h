// The limits of the runtime's representation that the compiler must know. <beans/abi> has the other half.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/ir/types.h"

namespace beans::repr {

// A small value is a word less its tag bit.
inline constexpr int kSmallBits = 63;
inline constexpr uint64_t kLargestSmallNat = (uint64_t{1} << kSmallBits) - 1;
// A small Int is below this, and not below its negation. Whatever is so is also a small Nat, or negative.
inline constexpr int64_t kSmallIntLimit = int64_t{1} << (kSmallBits - 1);
// In decimal, for a Nat and an Int alike.
inline constexpr size_t kDigitsAlwaysSmall = (kSmallBits - 1) * 3 / 10;

// In words. A larger cell is a block of its own, whose header cannot be given to another constructor.
inline constexpr uint32_t kLargestReusedCell = 63;

// What the runtime keeps at the start of a fork's frame, before the arguments.
inline constexpr uint32_t kForkWords = 4;

// The value of a literal of type nat or int, if it is small.
std::optional<int64_t> small_value(ir::TypeId type, std::string_view decimal);

}  // namespace beans::repr
