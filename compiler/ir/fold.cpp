// Evaluates primitives at compile time: arithmetic, and the conversions that make the literals of each type.
#include "compiler/ir/fold.h"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace beans::ir {
namespace {

// Greater products are left to run time, where they may never be needed.
constexpr size_t kMaxProductBits = 512;

size_t bit_length(const mpz_class& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

// A literal of Nat or Int is spelt out, and any other has bits.
mpz_class integer_of(const Instr* literal) {
  return literal->text.empty() ? mpz_class(literal->bits) : mpz_class(literal->text, 10);
}

// A negative Nat is 0, and a word wraps.
Instr in_range(mpz_class value, TypeId type) {
  if (type == kNat && value < 0) value = 0;
  if (type == kNat || type == kInt) return {.text = value.get_str()};
  const unsigned width = type == kU8 ? 8 : type == kU16 ? 16 : type == kU32 ? 32 : 64;
  mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), width);
  return {.bits = value.get_ui()};
}

std::optional<mpz_class> product(Fold rule, const mpz_class& a, const mpz_class& b) {
  if (bit_length(a) > kMaxProductBits || (rule != Fold::Mul && b > kMaxProductBits)) return std::nullopt;
  mpz_class result;
  if (rule == Fold::Mul) result = a * b;
  if (rule == Fold::ShiftLeft) result = a << b.get_ui();
  if (rule == Fold::Power) mpz_pow_ui(result.get_mpz_t(), a.get_mpz_t(), b.get_ui());
  if (bit_length(result) > kMaxProductBits) return std::nullopt;
  return result;
}

std::optional<mpz_class> integer_result(Fold rule, const mpz_class& a, const mpz_class& b) {
  switch (rule) {
    case Fold::Convert: return a;
    case Fold::Negate: return -a;
    case Fold::NegateSuccessor: return -a - 1;
    case Fold::Magnitude: return abs(a);
    case Fold::Add: return a + b;
    case Fold::Sub: return a - b;
    case Fold::Div: return b == 0 ? b : mpz_class(a / b);
    case Fold::Mod: return b == 0 ? a : mpz_class(a % b);
    case Fold::Mul:
    case Fold::Power:
    case Fold::ShiftLeft: return product(rule, a, b);
    case Fold::ShiftRight: return b >= bit_length(a) ? mpz_class(0) : mpz_class(a >> b.get_ui());
    case Fold::And: return a & b;
    case Fold::Or: return a | b;
    case Fold::Xor: return a ^ b;
    case Fold::Equal: return a == b ? 1 : 0;
    case Fold::Less: return a < b ? 1 : 0;
    case Fold::AtMost: return a <= b ? 1 : 0;
    default: return std::nullopt;
  }
}

// Only what IEEE 754 defines to the last bit. The sign and payload of a NaN are the target's to choose.
template <class Float, class Bits>
std::optional<Instr> float_result(Fold rule, const Literals& literals, Float (*read)(const char*, char**)) {
  const auto a = std::bit_cast<Float>(static_cast<Bits>(literals.front()->bits));
  const auto b = std::bit_cast<Float>(static_cast<Bits>(literals.back()->bits));
  Float value = std::numeric_limits<Float>::quiet_NaN();
  if (rule == Fold::Convert) value = static_cast<Float>(literals[0]->bits);
  if (rule == Fold::Scientific)
    value = read((literals[0]->text + (literals[1]->bits != 0 ? "e-" : "e") + literals[2]->text).c_str(),
                 nullptr);
  if (rule == Fold::Negate) value = -a;
  if (rule == Fold::Add) value = a + b;
  if (rule == Fold::Sub) value = a - b;
  if (rule == Fold::Mul) value = a * b;
  if (rule == Fold::Div) value = a / b;
  if (std::isnan(value)) return std::nullopt;
  return Instr{.bits = std::bit_cast<Bits>(value)};
}

}  // namespace

std::optional<Instr> fold(Prim called, const Literals& literals, TypeId result) {
  const Fold rule = primitive(called).fold;
  if (rule == Fold::Never || std::ranges::count(literals, nullptr) != 0) return std::nullopt;
  if (result == kF64) return float_result<double, uint64_t>(rule, literals, std::strtod);
  if (result == kF32) return float_result<float, uint32_t>(rule, literals, std::strtof);
  const auto value = integer_result(rule, integer_of(literals.front()), integer_of(literals.back()));
  return value ? std::optional(in_range(*value, result)) : std::nullopt;
}

std::optional<size_t> fold_identity(Prim called, const Literals& literals) {
  const Primitive& row = primitive(called);
  // Only a literal of Nat or Int has a text, and neither has a negative zero.
  const auto is = [&](size_t i, std::string_view text) {
    return literals[i] != nullptr && literals[i]->text == text;
  };
  if (row.fold == Fold::Convert && row.params[0].name == row.result.name) return 0;
  if (row.fold == Fold::Add || row.fold == Fold::Mul) {
    const std::string_view neutral = row.fold == Fold::Add ? "0" : "1";
    if (is(0, neutral)) return 1;
    if (is(1, neutral)) return 0;
  }
  if ((row.fold == Fold::Sub && is(1, "0")) || (row.fold == Fold::Div && is(1, "1"))) return 0;
  return std::nullopt;
}

Instr integer_literal(const std::string& number, TypeId type) {
  return in_range(mpz_class(number, 10), type);
}

}  // namespace beans::ir
