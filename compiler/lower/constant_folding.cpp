// The primitives that literals are made of, and those that bound an unrolled recursion.
#include "compiler/lower/constant_folding.h"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace beans::lower {
namespace {

struct Conversion {
  std::string_view primitive;
  ir::TypeId result;
};
constexpr Conversion kFromNat[] = {{"u8_of_nat", ir::kU8},
                                   {"u16_of_nat", ir::kU16},
                                   {"u32_of_nat", ir::kU32},
                                   {"u64_of_nat", ir::kU64},
                                   {"nat_to_int", ir::kInt}};

mpz_class number_of(const Value* literal) { return mpz_class(literal->text, 10); }

std::string scientific(const Values& arguments) {
  return arguments[0]->text + (arguments[1]->bits != 0 ? "e-" : "e") + arguments[2]->text;
}

}  // namespace

const Value* integer_literal(const std::string& number, ir::TypeId type, ValueTable& values) {
  mpz_class value(number, 10);
  if (type == ir::kNat || type == ir::kInt) return values.spelt(type, value.get_str());
  unsigned width = type == ir::kU8 ? 8 : type == ir::kU16 ? 16 : type == ir::kU32 ? 32 : 64;
  mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), width);
  return values.scalar(type, value.get_ui());
}

const Value* fold_primitive(std::string_view name, const Values& arguments, ValueTable& values) {
  if (!std::all_of(arguments.begin(), arguments.end(),
                   [](const Value* a) { return a->is(ValueKind::Literal); })) {
    return nullptr;
  }
  for (const Conversion& conversion : kFromNat) {
    if (name == conversion.primitive) return integer_literal(arguments[0]->text, conversion.result, values);
  }
  if (name == "f64_of_scientific") {
    return values.scalar(ir::kF64,
                         std::bit_cast<uint64_t>(std::strtod(scientific(arguments).c_str(), nullptr)));
  }
  if (name == "f32_of_scientific") {
    return values.scalar(ir::kF32,
                         std::bit_cast<uint32_t>(std::strtof(scientific(arguments).c_str(), nullptr)));
  }
  if (name == "int_neg") return values.spelt(ir::kInt, mpz_class(-number_of(arguments[0])).get_str());
  if (name == "nat_sub") {
    mpz_class difference = number_of(arguments[0]) - number_of(arguments[1]);
    return values.spelt(ir::kNat, difference < 0 ? "0" : difference.get_str());
  }
  if (name == "nat_eq") return values.scalar(ir::kBool, number_of(arguments[0]) == number_of(arguments[1]));
  if (name == "nat_lt") return values.scalar(ir::kBool, number_of(arguments[0]) < number_of(arguments[1]));
  if (name == "nat_le") return values.scalar(ir::kBool, number_of(arguments[0]) <= number_of(arguments[1]));
  return nullptr;
}

}  // namespace beans::lower
