// Integers. One from -2^62 to below 2^62 is a small value with a sign, and any other a big number.
// Arguments are borrowed.
#pragma once

#include <beans/abi/nat.h>

namespace beans {

namespace detail {
[[gnu::cold]] Word int_operation(Word a, Word b, BigOperation operation) noexcept;
[[gnu::cold]] Word big_nat_to_int(Word n) noexcept;
[[gnu::cold]] Word big_magnitude(Word big) noexcept;

inline constexpr int64_t kMaxSmallInt = INT64_MAX / 2;
inline constexpr int64_t kMinSmallInt = -kMaxSmallInt - 1;

BEANS_INLINE int64_t signed_bits(Word value) { return static_cast<int64_t>(bits_of(value)); }
BEANS_INLINE int64_t small_to_int(Word value) { return signed_bits(value) >> 1; }
BEANS_INLINE Word int_to_small(int64_t value) { return to_small(static_cast<uintptr_t>(value)); }
BEANS_INLINE Word tag_even(int64_t twice) { return from_bits(static_cast<uintptr_t>(twice) | 1U); }
}  // namespace detail

// For literals: decimal digits after an optional minus sign.
Word int_of_decimal(const char* text) noexcept;
Word int_to_string(Word n) noexcept;

BEANS_INLINE Word int_of_i64(uint64_t bits) {
  const auto value = static_cast<int64_t>(bits);
  if (BEANS_LIKELY(value >= detail::kMinSmallInt && value <= detail::kMaxSmallInt)) return to_small(bits);
  return detail::big_of_u64(value < 0 ? 0 - bits : bits, value < 0);
}

BEANS_INLINE uint64_t u64_of_int(Word n) {
  return BEANS_LIKELY(is_small(n)) ? static_cast<uint64_t>(detail::small_to_int(n)) : detail::low_bits(n);
}

BEANS_INLINE bool int_eq(Word a, Word b) { return detail::same_number(a, b); }

BEANS_INLINE bool int_lt(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::compare_big(a, b) < 0;
  return detail::signed_bits(a) < detail::signed_bits(b);
}

BEANS_INLINE bool int_le(Word a, Word b) { return !int_lt(b, a); }

BEANS_INLINE Word int_add(Word a, Word b) {
  int64_t twice = 0;
  if (detail::both_small(a, b) &&
      BEANS_LIKELY(!__builtin_add_overflow(detail::signed_bits(a) - 1, detail::signed_bits(b) - 1, &twice))) {
    return detail::tag_even(twice);
  }
  return detail::int_operation(a, b, detail::BigOperation::kAdd);
}

BEANS_INLINE Word int_sub(Word a, Word b) {
  int64_t twice = 0;
  if (detail::both_small(a, b) &&
      BEANS_LIKELY(!__builtin_sub_overflow(detail::signed_bits(a), detail::signed_bits(b), &twice))) {
    return detail::tag_even(twice);
  }
  return detail::int_operation(a, b, detail::BigOperation::kSub);
}

BEANS_INLINE Word int_neg(Word a) { return int_sub(to_small(0), a); }

BEANS_INLINE Word int_mul(Word a, Word b) {
  int64_t twice = 0;
  if (detail::both_small(a, b) &&
      BEANS_LIKELY(!__builtin_mul_overflow(detail::signed_bits(a) - 1, detail::small_to_int(b), &twice))) {
    return detail::tag_even(twice);
  }
  return detail::int_operation(a, b, detail::BigOperation::kMul);
}

BEANS_INLINE Word int_tdiv(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::int_operation(a, b, detail::BigOperation::kTruncatedDiv);
  if (b == to_small(0)) return b;
  return int_of_i64(static_cast<uint64_t>(detail::small_to_int(a) / detail::small_to_int(b)));
}

BEANS_INLINE Word int_tmod(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::int_operation(a, b, detail::BigOperation::kTruncatedMod);
  return b == to_small(0) ? a : detail::int_to_small(detail::small_to_int(a) % detail::small_to_int(b));
}

BEANS_INLINE Word int_ediv(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::int_operation(a, b, detail::BigOperation::kDiv);
  const int64_t dividend = detail::small_to_int(a);
  const int64_t divisor = detail::small_to_int(b);
  if (divisor == 0) return b;
  const int64_t correction = dividend % divisor >= 0 ? 0 : (divisor > 0 ? -1 : 1);
  return int_of_i64(static_cast<uint64_t>(dividend / divisor + correction));
}

BEANS_INLINE Word int_emod(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::int_operation(a, b, detail::BigOperation::kMod);
  const int64_t divisor = detail::small_to_int(b);
  if (divisor == 0) return a;
  const int64_t rest = detail::small_to_int(a) % divisor;
  return detail::int_to_small(rest >= 0 ? rest : rest + (divisor > 0 ? divisor : -divisor));
}

// `count` is a Nat.
BEANS_INLINE Word int_shift_right(Word a, Word count) {
  if (!detail::both_small(a, count))
    return detail::int_operation(a, count, detail::BigOperation::kShiftRight);
  return detail::int_to_small(detail::small_to_int(a) >> (from_small(count) < 63 ? from_small(count) : 63));
}

BEANS_INLINE Word nat_to_int(Word n) {
  return BEANS_LIKELY(is_small(n) && detail::signed_bits(n) > 0) ? n : detail::big_nat_to_int(n);
}

// -n - 1, for a Nat n.
BEANS_INLINE Word int_neg_succ(Word n) {
  Word positive = nat_to_int(n);
  Word result = int_sub(detail::int_to_small(-1), positive);
  dec(positive);
  return result;
}

BEANS_INLINE Word int_nat_abs(Word a) {
  if (BEANS_UNLIKELY(!is_small(a))) return detail::big_magnitude(a);
  const int64_t value = detail::small_to_int(a);
  return detail::int_to_small(value < 0 ? -value : value);
}

BEANS_INLINE Word int_to_nat(Word a) { return int_lt(a, to_small(0)) ? to_small(0) : int_nat_abs(a); }

}  // namespace beans
