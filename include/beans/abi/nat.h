// Natural numbers. One below 2^63 is a small value, and any other a big number on GMP, so a number has
// one form. Arguments are borrowed.
#pragma once

#include <beans/abi/count.h>

namespace beans {

namespace detail {
enum class BigOperation : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,  // Euclidean
  kMod,
  kTruncatedDiv,
  kTruncatedMod,
  kAnd,
  kOr,
  kXor,
  kGcd,
  kPow,
  kShiftLeft,
  kShiftRight,
};

[[gnu::cold]] Word nat_operation(Word a, Word b, BigOperation operation) noexcept;
// For two numbers of one type, of which at least one is big.
[[gnu::cold, gnu::pure]] int compare_big(Word a, Word b) noexcept;
[[gnu::cold]] Word big_of_u64(uint64_t magnitude, bool negative) noexcept;
// The low 64 bits of a big number, in two's complement.
[[gnu::cold, gnu::pure]] uint64_t low_bits(Word big) noexcept;
[[gnu::cold, gnu::pure]] size_t big_log2(Word big) noexcept;

inline constexpr uint64_t kMaxSmallNat = UINT64_MAX >> 1U;

BEANS_INLINE bool both_small(Word a, Word b) { return BEANS_LIKELY((bits_of(a) & bits_of(b) & 1U) != 0); }

// Two big numbers may be equal without being the same object.
BEANS_INLINE bool same_number(Word a, Word b) {
  if (BEANS_LIKELY(((bits_of(a) | bits_of(b)) & 1U) != 0)) return a == b;
  return compare_big(a, b) == 0;
}
}  // namespace detail

// For literals. The text holds decimal digits only.
Word nat_of_decimal(const char* digits) noexcept;
Word nat_to_string(Word n) noexcept;
// The number that the decimal digits in a string spell. Other characters are passed over.
Word nat_of_digits(Word string) noexcept;
Word nat_gcd(Word a, Word b) noexcept;
Word nat_sqrt(Word n) noexcept;

BEANS_INLINE Word nat_of_u64(uint64_t value) {
  return BEANS_LIKELY(value <= detail::kMaxSmallNat) ? to_small(value) : detail::big_of_u64(value, false);
}

BEANS_INLINE uint64_t u64_of_nat(Word n) {
  return BEANS_LIKELY(is_small(n)) ? from_small(n) : detail::low_bits(n);
}

BEANS_INLINE bool nat_eq(Word a, Word b) { return detail::same_number(a, b); }

BEANS_INLINE bool nat_lt(Word a, Word b) {
  return detail::both_small(a, b) ? bits_of(a) < bits_of(b) : detail::compare_big(a, b) < 0;
}

BEANS_INLINE bool nat_le(Word a, Word b) { return !nat_lt(b, a); }

BEANS_INLINE Word nat_add(Word a, Word b) {
  uintptr_t sum = 0;
  if (detail::both_small(a, b) && BEANS_LIKELY(!__builtin_add_overflow(bits_of(a), bits_of(b) - 1, &sum))) {
    // Said aloud so that the C++ compiler drops the tag tests on the result.
    if ((sum & 1U) == 0) __builtin_unreachable();
    return from_bits(sum);
  }
  return detail::nat_operation(a, b, detail::BigOperation::kAdd);
}

BEANS_INLINE Word nat_sub(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kSub);
  return from_bits((bits_of(a) < bits_of(b) ? 0 : bits_of(a) - bits_of(b)) | 1U);
}

BEANS_INLINE Word nat_mul(Word a, Word b) {
  uintptr_t twice = 0;
  if (detail::both_small(a, b) &&
      BEANS_LIKELY(!__builtin_mul_overflow(bits_of(a) - 1, from_small(b), &twice))) {
    return from_bits(twice | 1U);
  }
  return detail::nat_operation(a, b, detail::BigOperation::kMul);
}

BEANS_INLINE Word nat_div(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kDiv);
  return to_small(from_small(b) == 0 ? 0 : from_small(a) / from_small(b));
}

BEANS_INLINE Word nat_mod(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kMod);
  return from_small(b) == 0 ? a : to_small(from_small(a) % from_small(b));
}

BEANS_INLINE Word nat_and(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kAnd);
  return from_bits(bits_of(a) & bits_of(b));
}

BEANS_INLINE Word nat_or(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kOr);
  return from_bits(bits_of(a) | bits_of(b));
}

BEANS_INLINE Word nat_xor(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kXor);
  return from_bits((bits_of(a) ^ bits_of(b)) | 1U);
}

BEANS_INLINE Word nat_shift_left(Word a, Word b) {
  if (detail::both_small(a, b) && from_small(b) < 63 &&
      from_small(a) <= detail::kMaxSmallNat >> from_small(b)) {
    return to_small(from_small(a) << from_small(b));
  }
  return detail::nat_operation(a, b, detail::BigOperation::kShiftLeft);
}

BEANS_INLINE Word nat_shift_right(Word a, Word b) {
  if (!detail::both_small(a, b)) return detail::nat_operation(a, b, detail::BigOperation::kShiftRight);
  return to_small(from_small(b) < 63 ? from_small(a) >> from_small(b) : 0);
}

namespace detail {
Word power_by_squaring(Word base, Word exponent) noexcept;
}

// Squares and powers of two are common enough to be worth folding.
BEANS_INLINE Word nat_pow(Word base, Word exponent) {
  if (exponent == to_small(2)) return nat_mul(base, base);
  if (base == to_small(2)) return nat_shift_left(to_small(1), exponent);
  return detail::power_by_squaring(base, exponent);
}

BEANS_INLINE Word nat_log2(Word n) {
  return to_small(BEANS_LIKELY(is_small(n)) ? 63 - __builtin_clzll(from_small(n) | 1U) : detail::big_log2(n));
}

}  // namespace beans
