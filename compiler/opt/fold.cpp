// Evaluates primitives at compile time: arithmetic, and the conversions that make the literals of each type.
#include "compiler/opt/fold.h"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "compiler/ir/primitives.h"

namespace beans::opt {
namespace {

using Number = std::optional<mpz_class>;

// Greater numbers are left to run time, where they may never be needed.
constexpr size_t kMaxBits = 512;
constexpr unsigned long kMaxDecimalExponent = 400;

// A primitive's name is a type and an operation: "nat" and "add".
struct Name {
  explicit Name(const Instr& call) {
    std::string_view name = primitive(call.primitive).name;
    type = name.substr(0, name.find('_'));
    operation = name.substr(std::min(type.size() + 1, name.size()));
  }
  bool is_unbounded() const { return type == "nat" || type == "int"; }
  bool is_word() const { return type == "u8" || type == "u16" || type == "u32" || type == "u64"; }

  std::string_view type;
  std::string_view operation;
};

size_t bit_length(const mpz_class& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

mpz_class power(const mpz_class& base, unsigned long exponent) {
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent);
  return result;
}

Number unary(std::string_view operation, const mpz_class& a) {
  for (std::string_view same : {"of_nat", "to_nat", "of_int", "to_int", "of_u64", "widen", "narrow"}) {
    if (operation == same) return a;  // make_literal brings it into range
  }
  if (operation == "neg") return -a;
  if (operation == "neg_succ") return -a - 1;
  if (operation == "nat_abs") return abs(a);
  return std::nullopt;
}

Number binary(const Name& name, const mpz_class& a, const mpz_class& b) {
  std::string_view operation = name.operation;
  if (operation == "add") return a + b;
  if (operation == "sub") return a - b;
  if (operation == "mul") return a * b;
  if (operation == "eq") return a == b ? 1 : 0;
  if (operation == "lt") return a < b ? 1 : 0;
  if (operation == "le") return a <= b ? 1 : 0;
  if (a < 0 || b < 0) return std::nullopt;
  if (operation == "and") return a & b;
  if (operation == "or") return a | b;
  if (operation == "xor") return a ^ b;
  if (operation == "div") return b == 0 ? b : mpz_class(a / b);
  if (operation == "mod") return b == 0 ? a : mpz_class(a % b);
  if (name.type != "nat" || b > kMaxBits) return std::nullopt;
  if (operation == "shift_left") return a << b.get_ui();
  if (operation == "shift_right") return a >> b.get_ui();
  if (operation == "pow") return power(a, b.get_ui());
  return std::nullopt;
}

// A negative Nat is 0, and a word wraps.
std::optional<Instr> make_literal(mpz_class value, TypeId type, Span span) {
  if (type == kNat && value < 0) value = 0;
  if (type == kNat || type == kInt) {
    if (bit_length(value) > kMaxBits) return std::nullopt;
    return Instr{.span = span, .text = value.get_str()};
  }
  if (type < kBool || type > kU64) return std::nullopt;
  if (type != kBool) mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), 8U << (type.index - kU8.index));
  return Instr{.span = span, .bits = value.get_ui()};
}

// The float nearest to a fraction, from its first 64 bits. Where those look like a tie but the fraction
// is none, and outside the normal range, the runtime's own conversion decides.
template <class Float, class Bits>
std::optional<Instr> nearest_float(const mpz_class& numerator, const mpz_class& denominator, Span span) {
  if (numerator == 0) return Instr{.span = span};
  size_t scale = 64 + bit_length(denominator);
  mpz_class quotient = (numerator << scale) / denominator;
  size_t excess = bit_length(quotient) - 64;
  uint64_t leading = mpz_class(quotient >> excess).get_ui();
  bool exact = (mpz_class(leading) << excess) * denominator == numerator << scale;
  bool tie = leading << std::numeric_limits<Float>::digits == uint64_t{1} << 63;
  Float value = std::ldexp(static_cast<Float>(leading), static_cast<int>(excess) - static_cast<int>(scale));
  if ((tie && !exact) || !std::isfinite(value) || value <= std::numeric_limits<Float>::min())
    return std::nullopt;
  return Instr{.span = span, .bits = std::bit_cast<Bits>(value)};
}

std::optional<Instr> float_literal(const Name& name, const std::vector<mpz_class>& args, Span span) {
  mpz_class numerator = args[0];
  mpz_class denominator = 1;
  if (name.operation == "of_scientific" && args[2] <= kMaxDecimalExponent) {
    (args[1] != 0 ? denominator : numerator) *= power(10, args[2].get_ui());
  } else if (name.operation != "of_u64") {
    return std::nullopt;
  }
  return name.type == "f64" ? nearest_float<double, uint64_t>(numerator, denominator, span)
                            : nearest_float<float, uint32_t>(numerator, denominator, span);
}

// Only what IEEE 754 defines to the last bit. The sign and payload of a NaN are the target's to choose.
std::optional<Instr> double_arithmetic(std::string_view operation, const std::vector<const Instr*>& literals,
                                       Span span) {
  auto a = std::bit_cast<double>(literals.front()->bits);
  auto b = std::bit_cast<double>(literals.back()->bits);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (operation == "neg") value = -a;
  if (operation == "add") value = a + b;
  if (operation == "sub") value = a - b;
  if (operation == "mul") value = a * b;
  if (operation == "div") value = a / b;
  if (std::isnan(value)) return std::nullopt;
  return Instr{.span = span, .bits = std::bit_cast<uint64_t>(value)};
}

}  // namespace

std::optional<Instr> fold(const Instr& call, const std::vector<const Instr*>& literals, TypeId result) {
  if (literals.empty() || std::find(literals.begin(), literals.end(), nullptr) != literals.end())
    return std::nullopt;
  Name name(call);
  if (name.type == "f64" && !name.operation.starts_with("of_"))
    return double_arithmetic(name.operation, literals, call.span);

  std::vector<mpz_class> args;
  for (size_t i = 0; i < literals.size(); ++i) {
    const std::string& type = primitive(call.primitive).params[i].name;
    bool unbounded = type == "nat" || type == "int";
    if (type == "string" || type == "f32" || type == "f64" || literals[i]->text.size() > kMaxBits)
      return std::nullopt;
    args.push_back(unbounded ? mpz_class(literals[i]->text, 10) : mpz_class(literals[i]->bits));
  }

  if (name.type == "f32" || name.type == "f64") return float_literal(name, args, call.span);
  if ((!name.is_unbounded() && !name.is_word()) || args.size() > 2) return std::nullopt;
  Number value = args.size() == 1 ? unary(name.operation, args[0]) : binary(name, args[0], args[1]);
  return value ? make_literal(*value, result, call.span) : std::nullopt;
}

VarId fold_identity(const Instr& call, const std::vector<const Instr*>& literals) {
  Name name(call);
  std::string_view whole = primitive(call.primitive).name;
  if (whole == "u32_of_u32" || whole == "u64_widen" || whole == "u64_narrow") return call.args[0];
  if (!name.is_unbounded() || literals.size() != 2) return {};
  auto is = [&](size_t i, std::string_view text) {
    return literals[i] != nullptr && literals[i]->text == text;
  };
  if (name.operation == "add" || name.operation == "mul") {
    std::string_view neutral = name.operation == "add" ? "0" : "1";
    if (is(0, neutral)) return call.args[1];
    if (is(1, neutral)) return call.args[0];
  }
  bool keeps_first = (name.operation == "sub" && is(1, "0")) || (name.operation == "div" && is(1, "1"));
  return keeps_first ? call.args[0] : VarId();
}

}  // namespace beans::opt
