// Big numbers on GMP, and numbers as text.
#include <beans/abi/floating.h>
#include <beans/abi/int.h>
#include <gmp.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>

#include "runtime/tasks/sharing.h"
#include "runtime/values/big_number.h"
#include "runtime/values/strings.h"

namespace beans {
namespace {

using detail::BigNumber;
using detail::BigOperation;

static_assert(std::is_same_v<mp_limb_t, uint64_t> && std::is_same_v<mp_size_t, int64_t>);

BigNumber* as_big(Word number) {
  check_live(number);
  return static_cast<BigNumber*>(number);
}

enum class Kind { kNat, kInt };

// Well below the size at which GMP aborts.
constexpr uint64_t kMaxBits = uint64_t{1} << 36U;

// A number as GMP reads it, without a copy.
class Operand {
 public:
  Operand(Word number, Kind kind) {
    if (is_small(number)) {
      const int64_t value =
          kind == Kind::kInt ? detail::small_to_int(number) : static_cast<int64_t>(from_small(number));
      limb_ = std::abs(value);
      mpz_roinit_n(view_, &limb_, value < 0 ? -1 : 1);
    } else {
      mpz_roinit_n(view_, as_big(number)->limbs(), as_big(number)->signed_size);
    }
  }
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;

  mpz_srcptr get() const { return view_; }

 private:
  mp_limb_t limb_ = 0;
  mpz_t view_;
};

// Where GMP computes a result, kept between operations to save a malloc each. No fiber switches
// while it is in use.
struct Scratch {
  mpz_t value;

  Scratch() { mpz_init(value); }
  ~Scratch() { mpz_clear(value); }
};

[[gnu::noinline]] mpz_ptr scratch() {
  thread_local Scratch scratch;
  return scratch.value;
}

Word make_big(const mp_limb_t* limbs, size_t size, bool negative) {
  count_event(Event::BigNumber);
  return detail::copy_big_number(limbs, size, negative);
}

// Takes the result out of the scratch number.
Word finish(mpz_ptr result, Kind kind) {
  const size_t size = mpz_size(result);
  const bool negative = mpz_sgn(result) < 0;
  if (negative && kind == Kind::kNat) return to_small(0);
  if (size <= 1) {
    const uint64_t magnitude = mpz_getlimbn(result, 0);
    const uint64_t limit =
        kind == Kind::kNat ? detail::kMaxSmallNat : detail::kMaxSmallInt + (negative ? 1 : 0);
    if (magnitude <= limit) return to_small(negative ? 0 - magnitude : magnitude);
  }
  Word big = make_big(mpz_limbs_read(result), size, negative);
  constexpr size_t kMaxKeptLimbs = 1U << 16U;
  if (size > kMaxKeptLimbs) mpz_realloc2(result, 64);
  return big;
}

// An exponent or a shift count, for a result with this many bits for each unit of it.
uint64_t bounded_count(mpz_srcptr count, uint64_t bits_each) {
  if (mpz_cmp_ui(count, kMaxBits / bits_each) > 0) out_of_memory();
  return mpz_get_ui(count);
}

// For an operation whose time grows faster than its operands, on numbers of this size.
void prepare_superlinear_step(size_t bits) {
  constexpr size_t kLongBits = size_t{1} << 15U;
  if (bits >= kLongBits) detail::prepare_long_step();
}

size_t bits_in(mpz_srcptr number) { return mpz_size(number) * GMP_LIMB_BITS; }

[[gnu::noinline]] void prepare_operation(mpz_srcptr a, mpz_srcptr b, BigOperation operation) {
  const size_t larger = std::max(bits_in(a), bits_in(b));
  detail::prepare_step_over(larger / 8);
  switch (operation) {
    case BigOperation::kMul:
    case BigOperation::kDiv:
    case BigOperation::kMod:
    case BigOperation::kTruncatedDiv:
    case BigOperation::kTruncatedMod:
    case BigOperation::kGcd:
      // By the geometric mean of the sizes, since a short operand makes the operation linear.
      return prepare_superlinear_step(std::sqrt(static_cast<double>(bits_in(a)) * bits_in(b)));
    case BigOperation::kShiftLeft: return detail::prepare_step_over(mpz_get_ui(b) / 8);
    default: return;
  }
}

void power(mpz_ptr result, mpz_srcptr base, mpz_srcptr exponent) {
  if (mpz_cmp_ui(base, 1) <= 0) return mpz_set_ui(result, mpz_sgn(exponent) == 0 ? 1 : mpz_get_ui(base));
  const size_t bits_each = mpz_sizeinbase(base, 2);
  const uint64_t count = bounded_count(exponent, bits_each);
  prepare_superlinear_step(count * bits_each);
  mpz_pow_ui(result, base, count);
}

void compute(mpz_ptr result, mpz_srcptr a, mpz_srcptr b, BigOperation operation) {
  // Most big numbers have two or three limbs.
  constexpr size_t kFewLimbs = 64;
  if (mpz_size(a) + mpz_size(b) > kFewLimbs || operation == BigOperation::kShiftLeft)
    prepare_operation(a, b, operation);
  const int sign = mpz_sgn(b);
  switch (operation) {
    case BigOperation::kAdd: return mpz_add(result, a, b);
    case BigOperation::kSub: return mpz_sub(result, a, b);
    case BigOperation::kMul: return mpz_mul(result, a, b);
    case BigOperation::kDiv:
      if (sign == 0) return mpz_set_ui(result, 0);
      return sign > 0 ? mpz_fdiv_q(result, a, b) : mpz_cdiv_q(result, a, b);
    case BigOperation::kMod: return sign == 0 ? mpz_set(result, a) : mpz_mod(result, a, b);
    case BigOperation::kTruncatedDiv: return sign == 0 ? mpz_set_ui(result, 0) : mpz_tdiv_q(result, a, b);
    case BigOperation::kTruncatedMod: return sign == 0 ? mpz_set(result, a) : mpz_tdiv_r(result, a, b);
    case BigOperation::kAnd: return mpz_and(result, a, b);
    case BigOperation::kOr: return mpz_ior(result, a, b);
    case BigOperation::kXor: return mpz_xor(result, a, b);
    case BigOperation::kGcd: return mpz_gcd(result, a, b);
    case BigOperation::kPow: return power(result, a, b);
    case BigOperation::kShiftLeft: return mpz_mul_2exp(result, a, mpz_sgn(a) == 0 ? 0 : bounded_count(b, 1));
    case BigOperation::kShiftRight:
      return mpz_fdiv_q_2exp(result, a, mpz_fits_ulong_p(b) != 0 ? mpz_get_ui(b) : ULONG_MAX);
  }
}

Word parse(const char* text, Kind kind) {
  mpz_ptr result = scratch();
  prepare_superlinear_step(std::strlen(text) * 3);
  mpz_set_str(result, text, 10);
  return finish(result, kind);
}

std::string decimal(Word number, Kind kind) {
  const Operand operand(number, kind);
  prepare_superlinear_step(bits_in(operand.get()));
  std::string text(mpz_sizeinbase(operand.get(), 10) + 2, '\0');
  mpz_get_str(text.data(), 10, operand.get());
  text.resize(text.find('\0'));
  return text;
}

Word small_to_string(int64_t value) {
  constexpr int64_t kNineDigits = 100'000'000;
  constexpr size_t kLongest = 20;
  String* text = as_string(alloc_string(value >= 0 && value < kNineDigits ? 8 : kLongest));
  char* digits = string_data(text);
  text->length = text->size = std::to_chars(digits, digits + text->capacity, value).ptr - digits;
  return text;
}

// Has no decimal point, so it reads the same in every locale.
std::string scientific(Word mantissa, bool negative_exponent, Word exponent) {
  return decimal(mantissa, Kind::kNat) + (negative_exponent ? "e-" : "e") + decimal(exponent, Kind::kNat);
}

}  // namespace

Word detail::nat_operation(Word a, Word b, BigOperation operation) noexcept {
  mpz_ptr result = scratch();
  compute(result, Operand(a, Kind::kNat).get(), Operand(b, Kind::kNat).get(), operation);
  return finish(result, Kind::kNat);
}

Word detail::int_operation(Word a, Word b, BigOperation operation) noexcept {
  const Kind second = operation == BigOperation::kShiftRight ? Kind::kNat : Kind::kInt;
  mpz_ptr result = scratch();
  compute(result, Operand(a, Kind::kInt).get(), Operand(b, second).get(), operation);
  return finish(result, Kind::kInt);
}

int detail::compare_big(Word a, Word b) noexcept {
  // A big number lies beyond all small ones, on the side of its sign.
  if (is_small(a)) return as_big(b)->signed_size > 0 ? -1 : 1;
  if (is_small(b)) return as_big(a)->signed_size > 0 ? 1 : -1;
  return mpz_cmp(Operand(a, Kind::kInt).get(), Operand(b, Kind::kInt).get());
}

Word detail::big_of_u64(uint64_t magnitude, bool negative) noexcept {
  const mp_limb_t limb = magnitude;
  return make_big(&limb, 1, negative);
}

uint64_t detail::low_bits(Word big) noexcept {
  const uint64_t limb = as_big(big)->limbs()[0];
  return as_big(big)->signed_size < 0 ? 0 - limb : limb;
}

size_t detail::big_log2(Word big) noexcept { return mpz_sizeinbase(Operand(big, Kind::kNat).get(), 2) - 1; }

Word detail::big_nat_to_int(Word n) noexcept {
  if (is_small(n)) return big_of_u64(from_small(n), false);
  inc_object(n);
  return n;
}

Word detail::big_magnitude(Word big) noexcept {
  mpz_ptr result = scratch();
  mpz_abs(result, Operand(big, Kind::kInt).get());
  return finish(result, Kind::kNat);
}

Word detail::power_by_squaring(Word base, Word exponent) noexcept {
  if (both_small(base, exponent)) {
    uint64_t result = 1;
    uint64_t square = from_small(base);
    for (uint64_t rest = from_small(exponent);; rest >>= 1U) {
      if ((rest & 1U) != 0 && __builtin_mul_overflow(result, square, &result)) break;
      if (rest <= 1) return nat_of_u64(result);
      if (__builtin_mul_overflow(square, square, &square)) break;
    }
  }
  return nat_operation(base, exponent, BigOperation::kPow);
}

Word nat_gcd(Word a, Word b) noexcept {
  if (detail::both_small(a, b)) return to_small(std::gcd(from_small(a), from_small(b)));
  return detail::nat_operation(a, b, BigOperation::kGcd);
}

Word nat_sqrt(Word n) noexcept {
  mpz_ptr result = scratch();
  const Operand operand(n, Kind::kNat);
  prepare_superlinear_step(bits_in(operand.get()));
  mpz_sqrt(result, operand.get());
  return finish(result, Kind::kNat);
}

Word nat_of_decimal(const char* digits) noexcept { return parse(digits, Kind::kNat); }
Word int_of_decimal(const char* text) noexcept { return parse(text, Kind::kInt); }

Word nat_of_digits(Word string) noexcept {
  std::string digits = "0";
  for (const char c : view_of(string)) {
    if (c >= '0' && c <= '9') digits += c;
  }
  return parse(digits.c_str(), Kind::kNat);
}

Word nat_to_string(Word n) noexcept {
  return is_small(n) ? small_to_string(static_cast<int64_t>(from_small(n)))
                     : make_ascii_string(decimal(n, Kind::kNat));
}

Word int_to_string(Word n) noexcept {
  return is_small(n) ? small_to_string(detail::small_to_int(n)) : make_ascii_string(decimal(n, Kind::kInt));
}

double detail::parse_f64(Word mantissa, bool negative_exponent, Word exponent) noexcept {
  return std::strtod(scientific(mantissa, negative_exponent, exponent).c_str(), nullptr);
}

float detail::parse_f32(Word mantissa, bool negative_exponent, Word exponent) noexcept {
  return std::strtof(scientific(mantissa, negative_exponent, exponent).c_str(), nullptr);
}

Word f64_to_string(double x) noexcept {
  if (std::isnan(x)) return make_ascii_string("NaN");
  char digits[320];  // the largest value has 309 before the point
  return make_ascii_string(
      {digits, std::to_chars(digits, std::end(digits), x, std::chars_format::fixed, 6).ptr});
}

}  // namespace beans
