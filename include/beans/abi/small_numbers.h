// Arithmetic on Nats and Ints that are known to be small: NAME_small does what the primitive NAME does.
// Those that can leave the small range give their result by reference, and say whether it fits.
#pragma once

#include <beans/abi/int.h>

namespace beans {

namespace detail {
// Keeps a result that may have overflowed.
template <class Bits>
BEANS_INLINE bool store_if_exact(bool overflowed, Bits bits, Word& result) {
  result = from_bits(static_cast<uintptr_t>(bits));
  return !overflowed;
}
}  // namespace detail

BEANS_INLINE bool nat_eq_small(Word a, Word b) { return a == b; }
BEANS_INLINE bool nat_lt_small(Word a, Word b) { return bits_of(a) < bits_of(b); }
BEANS_INLINE bool nat_le_small(Word a, Word b) { return bits_of(a) <= bits_of(b); }

BEANS_INLINE bool nat_add_small(Word a, Word b, Word& result) {
  uintptr_t sum = 0;
  const bool overflowed = __builtin_add_overflow(bits_of(a), bits_of(b) - 1, &sum);
  return detail::store_if_exact(overflowed, sum, result);
}

BEANS_INLINE bool nat_mul_small(Word a, Word b, Word& result) {
  uintptr_t doubled = 0;
  const bool overflowed = __builtin_mul_overflow(bits_of(a) - 1, from_small(b), &doubled);
  return detail::store_if_exact(overflowed, doubled + 1, result);
}

BEANS_INLINE Word nat_sub_small(Word a, Word b) {
  // The pattern `n + 1` has just ruled out zero, which the C++ compiler sees only in this form.
  if (__builtin_constant_p(bits_of(b)) && b == to_small(1))
    return a == to_small(0) ? a : from_bits(bits_of(a) - 2);
  return from_bits(bits_of(a) >= bits_of(b) ? bits_of(a) - bits_of(b) + 1 : 1);
}

BEANS_INLINE Word nat_div_small(Word a, Word b) {
  return to_small(b == to_small(0) ? 0 : from_small(a) / from_small(b));
}
BEANS_INLINE Word nat_mod_small(Word a, Word b) {
  return b == to_small(0) ? a : to_small(from_small(a) % from_small(b));
}
BEANS_INLINE Word nat_and_small(Word a, Word b) { return from_bits(bits_of(a) & bits_of(b)); }
BEANS_INLINE Word nat_or_small(Word a, Word b) { return from_bits(bits_of(a) | bits_of(b)); }
BEANS_INLINE Word nat_xor_small(Word a, Word b) { return from_bits((bits_of(a) ^ bits_of(b)) | 1U); }
BEANS_INLINE Word nat_shift_right_small(Word a, Word b) {
  return to_small(from_small(b) < 64 ? from_small(a) >> from_small(b) : 0);
}

BEANS_INLINE bool nat_to_int_small(Word a, Word& result) {
  return detail::store_if_exact(detail::signed_bits(a) < 0, bits_of(a), result);
}

BEANS_INLINE bool nat_of_u64_small(uint64_t a, Word& result) {
  return detail::store_if_exact(a > detail::kMaxSmallNat, bits_of(to_small(a)), result);
}

BEANS_INLINE uint8_t u8_of_nat_small(Word a) { return static_cast<uint8_t>(from_small(a)); }
BEANS_INLINE uint16_t u16_of_nat_small(Word a) { return static_cast<uint16_t>(from_small(a)); }
BEANS_INLINE uint32_t u32_of_nat_small(Word a) { return static_cast<uint32_t>(from_small(a)); }
BEANS_INLINE uint64_t u64_of_nat_small(Word a) { return from_small(a); }

BEANS_INLINE Word int_to_nat_small(Word a) { return detail::signed_bits(a) < 0 ? to_small(0) : a; }
BEANS_INLINE bool int_eq_small(Word a, Word b) { return a == b; }
BEANS_INLINE bool int_lt_small(Word a, Word b) { return detail::signed_bits(a) < detail::signed_bits(b); }
BEANS_INLINE bool int_le_small(Word a, Word b) { return detail::signed_bits(a) <= detail::signed_bits(b); }

BEANS_INLINE bool int_add_small(Word a, Word b, Word& result) {
  intptr_t sum = 0;
  const bool overflowed = __builtin_add_overflow(detail::signed_bits(a), detail::signed_bits(b) - 1, &sum);
  return detail::store_if_exact(overflowed, sum, result);
}

BEANS_INLINE bool int_sub_small(Word a, Word b, Word& result) {
  intptr_t difference = 0;
  const bool overflowed =
      __builtin_sub_overflow(detail::signed_bits(a), detail::signed_bits(b) - 1, &difference);
  return detail::store_if_exact(overflowed, difference, result);
}

BEANS_INLINE bool int_mul_small(Word a, Word b, Word& result) {
  intptr_t doubled = 0;
  const bool overflowed =
      __builtin_mul_overflow(detail::signed_bits(a) - 1, detail::small_to_int(b), &doubled);
  return detail::store_if_exact(overflowed, doubled + 1, result);
}

BEANS_INLINE bool int_neg_small(Word a, Word& result) { return int_sub_small(to_small(0), a, result); }

BEANS_INLINE Word int_nat_abs_small(Word a) {
  const intptr_t value = detail::small_to_int(a);
  return to_small(value < 0 ? -value : value);
}

BEANS_INLINE Word int_emod_small(Word a, Word b) {
  const intptr_t divisor = detail::small_to_int(b);
  if (divisor == 0) return a;
  const intptr_t remainder = detail::small_to_int(a) % divisor;
  return to_small(remainder >= 0 ? remainder : remainder + (divisor < 0 ? -divisor : divisor));
}

// Only the least number divided by -1 does not fit.
BEANS_INLINE bool int_ediv_small(Word a, Word b, Word& result) {
  const intptr_t divisor = detail::small_to_int(b);
  intptr_t quotient = 0;
  if (divisor != 0) {
    quotient = detail::small_to_int(a) / divisor;
    if (detail::small_to_int(a) % divisor < 0) quotient += divisor < 0 ? 1 : -1;
  }
  return detail::store_if_exact(quotient == intptr_t{1} << 62, bits_of(to_small(quotient)), result);
}

}  // namespace beans
