// Remainders whose dividend would be a big number, though their result is none.
#pragma once

#include <beans/abi/small_numbers.h>

namespace beans {

namespace detail {
// Of high * 2^64 + low. The divisor is not zero.
BEANS_INLINE uint64_t wide_remainder(uint64_t high, uint64_t low, uint64_t divisor) {
#ifdef __x86_64__
  // The C++ operator would be a call, for which every loop around it saves registers.
  if (BEANS_UNLIKELY(high >= divisor)) high %= divisor;
  asm("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
  return high;
#else
  return static_cast<uint64_t>((static_cast<__uint128_t>(high) << 64U | low) % divisor);
#endif
}

[[gnu::cold]] Word big_mul_add_mod(Word a, Word b, Word c, Word modulus) noexcept;
[[gnu::cold]] Word big_mod_of_u64(uint64_t a, Word modulus) noexcept;
}  // namespace detail

BEANS_INLINE bool nat_mul_add_mod_small(Word a, Word b, Word c, Word modulus, Word& result) {
  const uint64_t divisor = from_small(modulus);
  const __uint128_t sum = static_cast<__uint128_t>(from_small(a)) * from_small(b) + from_small(c);
  const auto high = static_cast<uint64_t>(sum >> 64U);
  const auto low = static_cast<uint64_t>(sum);
  if (BEANS_UNLIKELY(divisor == 0)) return nat_of_u64_small(low, result) && high == 0;
  result = to_small(BEANS_LIKELY(high == 0) ? low % divisor : detail::wide_remainder(high, low, divisor));
  return true;
}

// (a * b + c) % modulus.
BEANS_INLINE Word nat_mul_add_mod(Word a, Word b, Word c, Word modulus) {
  Word result = nullptr;
  const bool is_done = detail::both_small(a, b) && detail::both_small(c, modulus) &&
                       nat_mul_add_mod_small(a, b, c, modulus, result);
  return is_done ? result : detail::big_mul_add_mod(a, b, c, modulus);
}

BEANS_INLINE bool nat_mod_of_u64_small(uint64_t a, Word modulus, Word& result) {
  if (BEANS_UNLIKELY(modulus == to_small(0))) return nat_of_u64_small(a, result);
  result = to_small(a % from_small(modulus));
  return true;
}

BEANS_INLINE Word nat_mod_of_u64(uint64_t a, Word modulus) {
  Word result = nullptr;
  return is_small(modulus) && nat_mod_of_u64_small(a, modulus, result) ? result
                                                                       : detail::big_mod_of_u64(a, modulus);
}

}  // namespace beans
