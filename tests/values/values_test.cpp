// Numbers against 128-bit arithmetic, and strings and handles by their event counts. What Lean
// prints for the same operations is in tests/programs/prelude.
#include <beans/abi/values.h>

#include <cerrno>
#include <random>
#include <string>
#include <vector>

#include "runtime/values/strings.h"
#include "tests/runtime/fixture.h"

namespace beans {
namespace {

using Values = support::Counted;
using Wide = __int128;

// Drops its value at the end of the scope.
class Held {
 public:
  explicit Held(Word value) : value_(value) {}
  explicit Held(std::string_view text) : value_(make_string(text)) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() { dec(value_); }
  operator Word() const { return value_; }

 private:
  Word value_;
};

std::string text_of(Word owned) { return std::string(view_of(Held(owned))); }

std::string decimal(Wide value) {
  if (value < 0) return "-" + decimal(-value);
  return (value < 10 ? "" : decimal(value / 10)) + static_cast<char>('0' + value % 10);
}

// Values around each power of two up to 2^63, where the forms of a number change.
Wide near_a_boundary(std::mt19937_64& random) {
  const unsigned exponent = random() % 2 == 0 ? 61 + random() % 3 : random() % 64;
  return std::max<Wide>(0, (Wide{1} << exponent) + static_cast<int>(random() % 5) - 2);
}

void expect_nat(Word owned, Wide expected) {
  const Held result(owned);
  EXPECT_EQ(text_of(nat_to_string(result)), decimal(expected));
  EXPECT_EQ(is_small(result), expected <= INT64_MAX) << decimal(expected);
}

void expect_int(Word owned, Wide expected) {
  const Held result(owned);
  EXPECT_EQ(text_of(int_to_string(result)), decimal(expected));
  EXPECT_EQ(is_small(result), expected >= INT64_MIN / 2 && expected <= INT64_MAX / 2) << decimal(expected);
}

TEST_F(Values, NatsAgreeWithWideArithmeticAndHaveOneForm) {
  std::mt19937_64 random(1);
  for (int round = 0; round != 3000 && !HasFailure(); ++round) {
    const Wide x = near_a_boundary(random);
    const Wide y = near_a_boundary(random);
    const Held a(nat_of_decimal(decimal(x).c_str()));
    const Held b(nat_of_u64(static_cast<uint64_t>(y)));
    const unsigned count = random() % 63;
    expect_nat(nat_add(a, b), x + y);
    expect_nat(nat_sub(a, b), std::max<Wide>(0, x - y));
    expect_nat(nat_mul(a, b), x * y);
    expect_nat(nat_div(a, b), y == 0 ? 0 : x / y);
    expect_nat(nat_mod(a, b), y == 0 ? x : x % y);
    expect_nat(nat_and(a, b), x & y);
    expect_nat(nat_or(a, b), x | y);
    expect_nat(nat_xor(a, b), x ^ y);
    expect_nat(nat_shift_left(a, to_small(count)), x << count);
    expect_nat(nat_shift_right(a, to_small(count)), x >> count);
    expect_int(nat_to_int(a), x);
    expect_int(int_neg_succ(a), -x - 1);
    EXPECT_EQ(nat_eq(a, b), x == y);
    EXPECT_EQ(nat_lt(a, b), x < y);
    EXPECT_EQ(u64_of_nat(a), static_cast<uint64_t>(x));
  }
}

TEST_F(Values, IntsAgreeWithWideArithmeticAndHaveOneForm) {
  std::mt19937_64 random(2);
  const auto pick = [&] { return near_a_boundary(random) * (random() % 2 == 0 ? 1 : -1); };
  for (int round = 0; round != 3000 && !HasFailure(); ++round) {
    const Wide x = pick();
    const Wide y = pick();
    const Held a(int_of_decimal(decimal(x).c_str()));
    const Held b(int_of_decimal(decimal(y).c_str()));
    const Wide magnitude = y < 0 ? -y : y;
    const Wide rest = y == 0 ? x : (x % magnitude + magnitude) % magnitude;
    const unsigned count = random() % 70;
    expect_int(int_add(a, b), x + y);
    expect_int(int_sub(a, b), x - y);
    expect_int(int_mul(a, b), x * y);
    expect_int(int_neg(a), -x);
    expect_int(int_emod(a, b), rest);
    expect_int(int_ediv(a, b), y == 0 ? 0 : (x - rest) / y);
    expect_int(int_tdiv(a, b), y == 0 ? 0 : x / y);
    expect_int(int_tmod(a, b), y == 0 ? x : x % y);
    expect_int(int_shift_right(a, to_small(count)), x >> count);
    expect_nat(int_nat_abs(b), magnitude);
    expect_nat(int_to_nat(a), std::max<Wide>(0, x));
    EXPECT_EQ(int_eq(a, b), x == y);
    EXPECT_EQ(int_lt(a, b), x < y);
    EXPECT_EQ(u64_of_int(a), static_cast<uint64_t>(x));
  }
}

TEST_F(Values, SmallArithmeticAllocatesNothing) {
  expect_nat(nat_pow(to_small(3), to_small(39)), 4052555153018976267);
  restart_counts();
  EXPECT_EQ(nat_gcd(nat_pow(to_small(3), to_small(39)), nat_mul(to_small(9), to_small(1U << 30U))),
            to_small(9));
  EXPECT_EQ(counted(Event::Alloc), 0U);
}

TEST_F(Values, AnAbsurdPowerEndsTheProgramWithOneLine) {
  EXPECT_EXIT(nat_pow(to_small(3), to_small(uint64_t{1} << 50U)), testing::ExitedWithCode(1),
              "out of memory");
  EXPECT_EQ(nat_pow(to_small(1), Held(nat_of_u64(UINT64_MAX))), to_small(1));
}

TEST_F(Values, AUniqueStringGrowsWithoutCopies) {
  Word string = make_string("");
  for (int i = 0; i != 100'000; ++i) string = string_push(string, i % 2 == 0 ? U'a' : U'é');
  EXPECT_EQ(string_length(string), to_small(100'000));
  EXPECT_EQ(string_byte_size(string), to_small(150'000));
  EXPECT_EQ(counted(Event::Copy), 0U);
  EXPECT_LT(counted(Event::Alloc), 20U);
  dec(string);
}

TEST_F(Values, ASharedStringIsCopiedAndKeepsItsText) {
  const Held original("añb");
  inc(original);
  EXPECT_EQ(text_of(string_append(original, original)), "añbañb");
  inc(original);
  EXPECT_EQ(text_of(string_set(original, to_small(1), 'n')), "anb");
  EXPECT_EQ(view_of(original), "añb");
  EXPECT_EQ(counted(Event::Copy), 2U);
}

TEST_F(Values, StringsCompareByTheirBytes) {
  std::mt19937_64 random(3);
  const auto pick = [&] {
    std::string text(random() % 11, 'a');
    if (!text.empty()) text[random() % text.size()] = "\0ab"[random() % 3];
    return text;
  };
  for (int round = 0; round != 5000; ++round) {
    const std::string x = pick();
    const std::string y = pick();
    ASSERT_EQ(string_compare(Held(x), Held(y)), x < y ? 0 : (x == y ? 1 : 2));
    ASSERT_EQ(string_eq(Held(x), Held(y)), x == y);
  }
}

TEST_F(Values, NoPositionBreaksACharacter) {
  const Held string("aé→😀");
  const Held huge(nat_of_u64(UINT64_MAX));
  std::vector<Word> positions{huge};
  for (size_t i = 0; i != 12; ++i) positions.push_back(to_small(i));
  for (Word start : positions) {
    for (Word stop : positions) {
      const Held part(string_extract(string, start, stop));
      const Held bytes(string_to_bytes(part));
      EXPECT_TRUE(bytes_are_utf8(bytes));
      EXPECT_EQ(string_length(part), string_length(Held(string_of_bytes(bytes))));
    }
  }
  EXPECT_EQ(string_get(string, to_small(2)), U'A');
  EXPECT_EQ(string_get(string, to_small(6)), U'😀');
}

TEST_F(Values, InvalidBytesAreReplaced) {
  EXPECT_EQ(text_of(make_string("a\xFFz\xE2\x86")), "a\uFFFDz\uFFFD");
  // One replacement stands for a bad byte and all the continuation bytes after it.
  EXPECT_EQ(text_of(make_string("\x80\x80z\xC3\xA9\xA9\xFF\x80\xFF")), "\uFFFDzé\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(text_of(make_string("\xED\xA0\x80\xC0\x80")), "\uFFFD\uFFFD");
}

TEST_F(Values, AHandleIsFlushedWhenItDies) {
  const Held path(text_of(path_create_temporary(false)).substr(1));
  EXPECT_EQ(
      handle_write_text(Held(handle_open(path, static_cast<uint8_t>(OpenMode::kWrite))), Held("line"), true),
      0U);
  const Held reader(handle_open(path, static_cast<uint8_t>(OpenMode::kRead)));
  EXPECT_EQ(text_of(handle_read_line(reader)), "line\n");
  EXPECT_EQ(text_of(handle_read_line(reader)), "");
  EXPECT_EQ(handle_take_error(reader), 0U);
  EXPECT_EQ(path_remove_file(path), 0U);
  EXPECT_EQ(handle_take_error(Held(handle_open(path, static_cast<uint8_t>(OpenMode::kRead)))), ENOENT);
}

}  // namespace
}  // namespace beans
