// Integers of 8, 16, 32 and 64 bits. All are held unsigned: the primitives named i8 to i64 read the bits
// as two's complement. Arithmetic wraps, x / 0 is 0, x % 0 is x, and shift counts wrap at the width.
#pragma once

#include <beans/abi/int.h>

namespace beans {

// Operands are widened to 64 bits first, as C++ would otherwise promote the narrow ones to a signed int.
#define BEANS_FIXED_WIDTH(N)                                                                       \
  using U##N = uint##N##_t;                                                                        \
  BEANS_INLINE uint64_t u##N##_widen(U##N a) { return a; }                                         \
  BEANS_INLINE uint64_t i##N##_widen(U##N a) { return int64_t{static_cast<int##N##_t>(a)}; }       \
  BEANS_INLINE U##N u##N##_narrow(uint64_t a) { return static_cast<U##N>(a); }                     \
  BEANS_INLINE U##N u##N##_add(U##N a, U##N b) { return u##N##_narrow(uint64_t{a} + b); }          \
  BEANS_INLINE U##N u##N##_sub(U##N a, U##N b) { return u##N##_narrow(uint64_t{a} - b); }          \
  BEANS_INLINE U##N u##N##_mul(U##N a, U##N b) { return u##N##_narrow(uint64_t{a} * b); }          \
  BEANS_INLINE U##N u##N##_div(U##N a, U##N b) { return b == 0 ? 0 : a / b; }                      \
  BEANS_INLINE U##N u##N##_mod(U##N a, U##N b) { return b == 0 ? a : a % b; }                      \
  BEANS_INLINE U##N u##N##_and(U##N a, U##N b) { return a & b; }                                   \
  BEANS_INLINE U##N u##N##_or(U##N a, U##N b) { return a | b; }                                    \
  BEANS_INLINE U##N u##N##_xor(U##N a, U##N b) { return a ^ b; }                                   \
  BEANS_INLINE U##N u##N##_not(U##N a) { return u##N##_narrow(~uint64_t{a}); }                     \
  BEANS_INLINE U##N u##N##_shift_left(U##N a, U##N b) { return u##N##_narrow(a * 1U << b % (N)); } \
  BEANS_INLINE U##N u##N##_shift_right(U##N a, U##N b) { return a >> b % (N); }                    \
  BEANS_INLINE U##N u##N##_log2(U##N a) { return u##N##_narrow(63 - __builtin_clzll(a | 1U)); }    \
  BEANS_INLINE bool u##N##_eq(U##N a, U##N b) { return a == b; }                                   \
  BEANS_INLINE bool u##N##_lt(U##N a, U##N b) { return a < b; }                                    \
  BEANS_INLINE bool u##N##_le(U##N a, U##N b) { return a <= b; }                                   \
  BEANS_INLINE int##N##_t as_signed(U##N a) { return static_cast<int##N##_t>(a); }                 \
  BEANS_INLINE bool i##N##_lt(U##N a, U##N b) { return as_signed(a) < as_signed(b); }              \
  BEANS_INLINE bool i##N##_le(U##N a, U##N b) { return as_signed(a) <= as_signed(b); }             \
  BEANS_INLINE U##N i##N##_shift_right(U##N a, U##N b) { return as_signed(a) >> b % (N); }         \
  BEANS_INLINE U##N i##N##_div(U##N a, U##N b) {                                                   \
    if (as_signed(b) == -1) return u##N##_sub(0, a); /* the least value would trap */              \
    return b == 0 ? 0 : as_signed(a) / as_signed(b);                                               \
  }                                                                                                \
  BEANS_INLINE U##N i##N##_mod(U##N a, U##N b) {                                                   \
    if (as_signed(b) == -1) return 0;                                                              \
    return b == 0 ? a : static_cast<U##N>(as_signed(a) % as_signed(b));                            \
  }                                                                                                \
  /* From a float: towards zero, saturating, and 0 for NaN. */                                     \
  BEANS_INLINE U##N u##N##_of_f64(double x) {                                                      \
    if (!(x > 0)) return 0;                                                                        \
    return x < static_cast<double>(UINT##N##_MAX) ? static_cast<U##N>(x) : UINT##N##_MAX;          \
  }                                                                                                \
  BEANS_INLINE U##N i##N##_of_f64(double x) {                                                      \
    if (__builtin_isnan(x)) return 0;                                                              \
    if (x <= static_cast<double>(INT##N##_MIN)) return static_cast<U##N>(INT##N##_MIN);            \
    return x < static_cast<double>(INT##N##_MAX) ? static_cast<int##N##_t>(x) : INT##N##_MAX;      \
  }

BEANS_FIXED_WIDTH(8)
BEANS_FIXED_WIDTH(16)
BEANS_FIXED_WIDTH(32)
BEANS_FIXED_WIDTH(64)
#undef BEANS_FIXED_WIDTH

BEANS_INLINE uint8_t u8_of_nat(Word n) { return u8_narrow(u64_of_nat(n)); }
BEANS_INLINE uint16_t u16_of_nat(Word n) { return u16_narrow(u64_of_nat(n)); }
BEANS_INLINE uint32_t u32_of_nat(Word n) { return u32_narrow(u64_of_nat(n)); }
// Between Char and UInt32.
BEANS_INLINE uint32_t u32_of_u32(uint32_t a) { return a; }

namespace detail {
inline constexpr uint64_t kHashMultiplier = 0xC6A4A7935BD1E995;
inline constexpr unsigned kHashShift = 47;
}  // namespace detail

// Gives the values of Lean's mixHash, which decide the order of a hash map.
BEANS_INLINE uint64_t hash_mix(uint64_t seed, uint64_t value) {
  value *= detail::kHashMultiplier;
  value ^= value >> detail::kHashShift;
  return (seed ^ value ^ detail::kHashMultiplier) * detail::kHashMultiplier;
}

}  // namespace beans
