// Floating-point numbers of 64 and 32 bits. Conversions round to the nearest value.
#pragma once

#include <beans/abi/nat.h>

namespace beans {

namespace detail {
[[gnu::cold]] double parse_f64(Word mantissa, bool negative_exponent, Word exponent) noexcept;
[[gnu::cold]] float parse_f32(Word mantissa, bool negative_exponent, Word exponent) noexcept;
}  // namespace detail

// The mantissa times ten to the exponent. Both are borrowed Nats.
BEANS_INLINE double f64_of_scientific(Word mantissa, bool negative_exponent, Word exponent) {
  if (BEANS_LIKELY(is_small(mantissa) && exponent == box(0))) {
    return static_cast<double>(static_cast<int64_t>(unbox(mantissa)));
  }
  return detail::parse_f64(mantissa, negative_exponent, exponent);
}

BEANS_INLINE float f32_of_scientific(Word mantissa, bool negative_exponent, Word exponent) {
  if (BEANS_LIKELY(is_small(mantissa) && exponent == box(0))) {
    return static_cast<float>(static_cast<int64_t>(unbox(mantissa)));
  }
  return detail::parse_f32(mantissa, negative_exponent, exponent);
}

// Six decimals, or NaN, inf or -inf.
Word f64_to_string(double x) noexcept;

BEANS_INLINE double f64_of_f32(float x) { return x; }
BEANS_INLINE float f32_of_f64(double x) { return static_cast<float>(x); }

// The functions of one argument, by their names in the C library.
#define BEANS_FLOAT_FUNCTION(name)                                         \
  BEANS_INLINE double f64_##name(double x) { return __builtin_##name(x); } \
  BEANS_INLINE float f32_##name(float x) { return __builtin_##name##f(x); }
BEANS_FLOAT_FUNCTION(sin)
BEANS_FLOAT_FUNCTION(cos)
BEANS_FLOAT_FUNCTION(tan)
BEANS_FLOAT_FUNCTION(asin)
BEANS_FLOAT_FUNCTION(acos)
BEANS_FLOAT_FUNCTION(atan)
BEANS_FLOAT_FUNCTION(sinh)
BEANS_FLOAT_FUNCTION(cosh)
BEANS_FLOAT_FUNCTION(tanh)
BEANS_FLOAT_FUNCTION(asinh)
BEANS_FLOAT_FUNCTION(acosh)
BEANS_FLOAT_FUNCTION(atanh)
BEANS_FLOAT_FUNCTION(exp)
BEANS_FLOAT_FUNCTION(exp2)
BEANS_FLOAT_FUNCTION(log)
BEANS_FLOAT_FUNCTION(log2)
BEANS_FLOAT_FUNCTION(log10)
BEANS_FLOAT_FUNCTION(sqrt)
BEANS_FLOAT_FUNCTION(cbrt)
BEANS_FLOAT_FUNCTION(ceil)
BEANS_FLOAT_FUNCTION(floor)
BEANS_FLOAT_FUNCTION(round)
BEANS_FLOAT_FUNCTION(fabs)
#undef BEANS_FLOAT_FUNCTION

using F32 = float;
using F64 = double;

// `suffix` is that of the C library's functions for the type.
#define BEANS_FLOAT(N, suffix)                                                                       \
  BEANS_INLINE F##N f##N##_add(F##N a, F##N b) { return a + b; }                                     \
  BEANS_INLINE F##N f##N##_sub(F##N a, F##N b) { return a - b; }                                     \
  BEANS_INLINE F##N f##N##_mul(F##N a, F##N b) { return a * b; }                                     \
  BEANS_INLINE F##N f##N##_div(F##N a, F##N b) { return a / b; }                                     \
  BEANS_INLINE F##N f##N##_neg(F##N a) { return -a; }                                                \
  BEANS_INLINE bool f##N##_eq(F##N a, F##N b) { return a == b; }                                     \
  BEANS_INLINE bool f##N##_lt(F##N a, F##N b) { return a < b; }                                      \
  BEANS_INLINE bool f##N##_le(F##N a, F##N b) { return a <= b; }                                     \
  BEANS_INLINE F##N f##N##_pow(F##N a, F##N b) { return __builtin_pow##suffix(a, b); }               \
  BEANS_INLINE F##N f##N##_atan2(F##N a, F##N b) { return __builtin_atan2##suffix(a, b); }           \
  BEANS_INLINE F##N f##N##_of_u64(uint64_t a) { return static_cast<F##N>(a); }                       \
  BEANS_INLINE F##N f##N##_of_i64(uint64_t a) { return static_cast<F##N>(static_cast<int64_t>(a)); } \
  BEANS_INLINE F##N f##N##_of_bits(uint##N##_t bits) { return __builtin_bit_cast(F##N, bits); }      \
  /* All NaNs give the same bits. */                                                                 \
  BEANS_INLINE uint##N##_t f##N##_to_bits(F##N a) {                                                  \
    return __builtin_bit_cast(uint##N##_t, __builtin_isnan(a) ? __builtin_nan##suffix("") : a);      \
  }                                                                                                  \
  /* Exponents are signed 32-bit integers. */                                                        \
  BEANS_INLINE F##N f##N##_scale(F##N a, uint32_t exponent) {                                        \
    return __builtin_scalbn##suffix(a, static_cast<int32_t>(exponent));                              \
  }                                                                                                  \
  BEANS_INLINE uint32_t f##N##_exponent(F##N a) {                                                    \
    int exponent = 0;                                                                                \
    if (__builtin_isfinite(a)) __builtin_frexp##suffix(a, &exponent);                                \
    return static_cast<uint32_t>(exponent);                                                          \
  }

BEANS_FLOAT(32, f)
BEANS_FLOAT(64, )
#undef BEANS_FLOAT

}  // namespace beans
