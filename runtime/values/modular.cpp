// The general cases of <beans/abi/modular.h>, step by step.
#include <beans/abi/modular.h>

namespace beans::detail {
namespace {

Word remainder_of_owned(Word dividend, Word modulus) {
  Word remainder = nat_mod(dividend, modulus);
  dec(dividend);
  return remainder;
}

}  // namespace

Word big_mul_add_mod(Word a, Word b, Word c, Word modulus) noexcept {
  Word product = nat_mul(a, b);
  if (c == to_small(0)) return remainder_of_owned(product, modulus);
  Word sum = nat_add(product, c);
  dec(product);
  return remainder_of_owned(sum, modulus);
}

Word big_mod_of_u64(uint64_t a, Word modulus) noexcept { return remainder_of_owned(nat_of_u64(a), modulus); }

}  // namespace beans::detail
