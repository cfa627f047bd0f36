// The checked heap's record of the ranges of an array that tasks fill.
#include <beans/abi/ranges.h>
#include <beans/program.h>
#include <gtest/gtest.h>

namespace beans {
namespace {

// Lends the elements 2 to 3 of six, with the checked heap on.
uint64_t lend_two() {
  observed::start({.check_heap = true});
  return range_take(range_address(range_array<uint64_t>(to_small(6))), to_small(2), to_small(4));
}

TEST(RangesDeathTest, EachMisuseTraps) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(range_take(lend_two(), to_small(0), to_small(3)), "the same element");
  EXPECT_DEATH(range_take(lend_two(), to_small(4), to_small(99)), "beyond its array");
  EXPECT_DEATH(range_check(lend_two(), to_small(4)), "does not hold its range");
  EXPECT_DEATH(range_check(lend_two(), to_small(3)), "not written in order");
  EXPECT_DEATH(range_give_back(lend_two(), 0, to_small(2), to_small(4)), "before all of it is written");
  EXPECT_DEATH(range_close(nullptr, lend_two(), to_small(6)), "before all its ranges");
}

}  // namespace
}  // namespace beans
