// How types are represented.
#include "compiler/repr/layout.h"

#include <beans/abi/nat.h>
#include <gtest/gtest.h>

#include "tests/rc/fixture.h"

namespace beans::repr {
namespace {

static_assert(kLargestSmallNat == detail::kMaxSmallNat, "the compiler and the runtime must agree");

Layout layout_of(const std::string& types, const std::string& type) {
  const ir::Program program = rc::parse_pure(types + "\ndef f(x: " + type + ") -> " + type + " { ret x }");
  return Layouts(program.types)[program.functions[0].result];
}

TEST(Layout, SmallTypesLieInRegisters) {
  using Slots = std::vector<Slot>;
  EXPECT_EQ(layout_of("data Color { red, black }", "Color").slots, Slots{Slot::U8});
  EXPECT_EQ(layout_of("data Name { mk(unit, string) }", "Name").slots, Slots{Slot::Pointer});
  EXPECT_EQ(layout_of("data Result { error(string), ok(Pair) }", "Result").slots,
            (Slots{Slot::Pointer, Slot::Number, Slot::U8}));
  EXPECT_EQ(layout_of("data Maybe { none, some(string) }", "Maybe").slots, (Slots{Slot::Word, Slot::U8}));
}

TEST(Layout, ACycleIsBrokenAtItsSum) {
  const std::string types = "data Node { mk(f64, Next) }\ndata Next { none, some(Node) }";
  EXPECT_FALSE(layout_of(types, "Node").is_indirect);
  EXPECT_EQ(layout_of(types, "Next").constructors[1].slots, (std::vector{Slot::Word, Slot::F64}));
}

TEST(Layout, ANumberIsSmallUpToTheBoundOfItsType) {
  EXPECT_EQ(small_value(ir::kNat, "9223372036854775807"), INT64_MAX);
  EXPECT_FALSE(small_value(ir::kNat, "9223372036854775808"));
  EXPECT_EQ(small_value(ir::kInt, "-4611686018427387904"), -kSmallIntLimit);
  EXPECT_FALSE(small_value(ir::kInt, "4611686018427387904"));
  EXPECT_TRUE(small_value(ir::kInt, std::string(kDigitsAlwaysSmall, '9')));
  EXPECT_FALSE(small_value(ir::kInt, std::string(kDigitsAlwaysSmall + 1, '9')));
}

}  // namespace
}  // namespace beans::repr
