// big_numbers.lean by hand: GMP for pi, 128-bit products for the primes, and oneTBB for both.
#include <gmpxx.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace {

struct Terms {
  mpz_class p;
  mpz_class q;
  mpz_class t;
};

Terms series(size_t a, size_t b) {
  if (b == 1) return {1, 1, 13591409};
  if (b == a + 1) {
    const mpz_class k = a;
    const mpz_class p = -(6 * k - 5) * (2 * k - 1) * (6 * k - 1);
    return {p, k * k * k * 10939058860032000, p * (13591409 + 545140134 * k)};
  }
  Terms left;
  Terms right;
  const auto first_half = [&] { left = series(a, (a + b) / 2); };
  const auto second_half = [&] { right = series((a + b) / 2, b); };
  if (b - a < 256) {
    first_half();
    second_half();
  } else {
    tbb::parallel_invoke(first_half, second_half);
  }
  return {left.p * right.p, left.q * right.q, left.t * right.q + left.p * right.t};
}

mpz_class pi(size_t digits) {
  mpz_class scaled;
  Terms terms;
  const auto take_root = [&] {
    mpz_ui_pow_ui(scaled.get_mpz_t(), 100, digits);
    scaled = sqrt(10005 * scaled);
  };
  tbb::parallel_invoke(take_root, [&] { terms = series(0, digits / 14 + 2); });
  return 426880 * scaled * terms.q / terms.t;
}

uint64_t times(uint64_t a, uint64_t b, uint64_t modulus) { return static_cast<__uint128_t>(a) * b % modulus; }

uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = times(base, base, modulus)) {
    if (exponent % 2 == 1) result = times(result, base, modulus);
  }
  return result;
}

bool is_prime(uint64_t n) {
  constexpr std::array<uint64_t, 12> kBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (std::ranges::any_of(kBases, [&](uint64_t base) { return n % base == 0; }))
    return std::ranges::count(kBases, n) != 0;
  const int twos = std::countr_zero(n - 1);
  return std::ranges::all_of(kBases, [&](uint64_t base) {
    uint64_t x = power(base, (n - 1) >> twos, n);
    if (x == 1) return true;
    for (int i = 0; i < twos; ++i, x = times(x, x, n)) {
      if (x == n - 1) return true;
    }
    return false;
  });
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const mpz_class scaled = pi(std::strtoul(argv[1], nullptr, 10));
  std::printf("pi ends in %lu, residue %lu\n", mpz_fdiv_ui(scaled.get_mpz_t(), 1000000000000),
              mpz_fdiv_ui(scaled.get_mpz_t(), 1000000007));
  std::array<size_t, 16> counts{};
  const size_t each = std::strtoul(argv[2], nullptr, 10) / counts.size();
  tbb::parallel_for(size_t{0}, counts.size(), [&](size_t part) {
    for (size_t i = 0; i < each; ++i) counts[part] += is_prime((uint64_t{1} << 62) + part * each + i) ? 1 : 0;
  });
  std::printf("%zu primes\n", std::accumulate(counts.begin(), counts.end(), size_t{0}));
}
