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
  if (BEANS_LIKELY(is_small(mantissa) && exponent == to_small(0))) {
    return static_cast<double>(static_cast<int64_t>(from_small(mantissa)));
  }
  return detail::parse_f64(mantissa, negative_exponent, exponent);
}

BEANS_INLINE float f32_of_scientific(Word mantissa, bool negative_exponent, Word exponent) {
  if (BEANS_LIKELY(is_small(mantissa) && exponent == to_small(0))) {
    return static_cast<float>(static_cast<int64_t>(from_small(mantissa)));
  }
  return detail::parse_f32(mantissa, negative_exponent, exponent);
}

// Six decimals, or NaN, inf or -inf.
Word f64_to_string(double x) noexcept;

BEANS_INLINE double f64_of_f32(float x) { return x; }
BEANS_INLINE float f32_of_f64(double x) { return static_cast<float>(x); }

// The C library's results are off by a little, and a program must see those results. A C++ compiler that
// knows an argument computes its own, or turns `pow(x, 2)` into `x * x`. So it may know nothing of one,
// and not even that `sin` and `cos` get the same. It can still hoist, share and drop whole calls.
#define BEANS_HIDE_ARGUMENT(name, x) __asm__("/* " #name " */" : "+r"(x))

// The functions of one argument, by their names in the C library.
#define BEANS_EXACT_FUNCTION(name)                                         \
  BEANS_INLINE double f64_##name(double x) { return __builtin_##name(x); } \
  BEANS_INLINE float f32_##name(float x) { return __builtin_##name##f(x); }
#define BEANS_INEXACT_FUNCTION(name)         \
  BEANS_INLINE double f64_##name(double x) { \
    BEANS_HIDE_ARGUMENT(name, x);            \
    return __builtin_##name(x);              \
  }                                          \
  BEANS_INLINE float f32_##name(float x) {   \
    BEANS_HIDE_ARGUMENT(name, x);            \
    return __builtin_##name##f(x);           \
  }
BEANS_EXACT_FUNCTION(sqrt)
BEANS_EXACT_FUNCTION(ceil)
BEANS_EXACT_FUNCTION(floor)
BEANS_EXACT_FUNCTION(round)
BEANS_EXACT_FUNCTION(fabs)
BEANS_INEXACT_FUNCTION(sin)
BEANS_INEXACT_FUNCTION(cos)
BEANS_INEXACT_FUNCTION(tan)
BEANS_INEXACT_FUNCTION(asin)
BEANS_INEXACT_FUNCTION(acos)
BEANS_INEXACT_FUNCTION(atan)
BEANS_INEXACT_FUNCTION(sinh)
BEANS_INEXACT_FUNCTION(cosh)
BEANS_INEXACT_FUNCTION(tanh)
BEANS_INEXACT_FUNCTION(asinh)
BEANS_INEXACT_FUNCTION(acosh)
BEANS_INEXACT_FUNCTION(atanh)
BEANS_INEXACT_FUNCTION(exp)
BEANS_INEXACT_FUNCTION(exp2)
BEANS_INEXACT_FUNCTION(log)
BEANS_INEXACT_FUNCTION(log2)
BEANS_INEXACT_FUNCTION(log10)
BEANS_INEXACT_FUNCTION(cbrt)
#undef BEANS_EXACT_FUNCTION
#undef BEANS_INEXACT_FUNCTION

// A product is rounded before it is added to. GCC fuses the two across functions, unless it is told not
// to; Clang only within one expression.
#if __has_builtin(__builtin_assoc_barrier)
#define BEANS_ROUNDED(product) __builtin_assoc_barrier(product)
#else
#define BEANS_ROUNDED(product) (product)
#endif

using F32 = float;
using F64 = double;

// `suffix` is that of the C library's functions for the type.
#define BEANS_FLOAT(N, suffix)                                                                       \
  BEANS_INLINE F##N f##N##_add(F##N a, F##N b) { return a + b; }                                     \
  BEANS_INLINE F##N f##N##_sub(F##N a, F##N b) { return a - b; }                                     \
  BEANS_INLINE F##N f##N##_mul(F##N a, F##N b) { return BEANS_ROUNDED(a * b); }                      \
  BEANS_INLINE F##N f##N##_div(F##N a, F##N b) { return a / b; }                                     \
  BEANS_INLINE F##N f##N##_neg(F##N a) { return -a; }                                                \
  BEANS_INLINE bool f##N##_eq(F##N a, F##N b) { return a == b; }                                     \
  BEANS_INLINE bool f##N##_lt(F##N a, F##N b) { return a < b; }                                      \
  BEANS_INLINE bool f##N##_le(F##N a, F##N b) { return a <= b; }                                     \
  BEANS_INLINE F##N f##N##_pow(F##N a, F##N b) {                                                     \
    BEANS_HIDE_ARGUMENT(pow, a);                                                                     \
    BEANS_HIDE_ARGUMENT(pow, b);                                                                     \
    return __builtin_pow##suffix(a, b);                                                              \
  }                                                                                                  \
  BEANS_INLINE F##N f##N##_atan2(F##N a, F##N b) {                                                   \
    BEANS_HIDE_ARGUMENT(atan2, a);                                                                   \
    BEANS_HIDE_ARGUMENT(atan2, b);                                                                   \
    return __builtin_atan2##suffix(a, b);                                                            \
  }                                                                                                  \
  BEANS_INLINE F##N f##N##_of_u64(uint64_t a) { return static_cast<F##N>(a); }                       \
  BEANS_INLINE F##N f##N##_of_i64(uint64_t a) { return static_cast<F##N>(static_cast<int64_t>(a)); } \
  /* There is one NaN, as far as a program can tell: none signals, and all give the same bits. */    \
  BEANS_INLINE F##N f##N##_of_bits(uint##N##_t bits) {                                               \
    F##N a = __builtin_bit_cast(F##N, bits);                                                         \
    return __builtin_isnan(a) ? __builtin_nan##suffix("") : a;                                       \
  }                                                                                                  \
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
#undef BEANS_ROUNDED
#undef BEANS_HIDE_ARGUMENT

}  // namespace beans
