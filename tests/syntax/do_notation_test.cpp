// The shape of expanded `do` blocks. What they compute is tested by whole programs.
#include <gmock/gmock.h>

#include "tests/syntax/fixture.h"

namespace beans::syntax::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Do, NestedActionsRunFirstFromInsideOut) {
  EXPECT_EQ(expansion("do return f (← a (← b)) (← c)"),
            "(Bind.bind b (Fun [action] (Bind.bind (a action) (Fun [action] "
            "(Bind.bind c (Fun [action] (Pure.pure (f action action))))))))");
}

TEST(Do, LastActionIsATailCall) {
  EXPECT_EQ(expansion("do a; if c then f else g"),
            "(Bind.bind a (Fun [_] (If c (Ascription f (M R)) (Ascription g (M R)))))");
}

TEST(Do, JoinPointTakesOnlyWhatIsReassigned) {
  EXPECT_THAT(
      expansion("do\n  let mut x := 1\n  let mut y := 2\n  if c then y := 3\n  f"),
      HasSubstr("(LetDelayed (Definition:join [(Binder:y (TypeOf y) -)] (M R) (Ascription f (M R)) []) "
                "(If c (Let (Definition:y [] (TypeOf y) 3 []) (join y)) (join y)))"));
}

TEST(Do, LoopStateHoldsAResultOnlyIfTheBodyReturns) {
  const std::string head = "do\n  let mut x := 1\n  for i in l do\n    x := i\n";
  EXPECT_THAT(expansion(head), HasSubstr("(ForIn.forIn l x (Fun [i state]"));
  EXPECT_THAT(expansion(head + "    return 5"),
              HasSubstr("(ForInStep.done (Prod.mk (Option.some (Ascription 5 R)) x))"));
}

TEST(Do, LetElseIsToldFromALocalFunction) {
  EXPECT_THAT(term("do\n  let ok x := v\n    | fail\n  g"),
              HasSubstr("(DoLet (ok x) - v (Do (DoAction fail)))"));
  EXPECT_THAT(term("do\n  let ok x := match x with\n    | _ => v\n  g"), HasSubstr("(Definition:ok [x]"));
}

TEST(Do, CodeAfterAJumpIsDropped) {
  EXPECT_THAT(expansion("do\n  return 1\n  dead"), AllOf(HasSubstr("pure 1"), Not(HasSubstr("dead"))));
}

TEST(Do, SizeIsLinearInTheNumberOfBranches) {
  const auto size = [](int branches) {
    std::string source = "do\n  let mut x := 0\n";
    while (branches-- > 0) source += "  if c then x := 1\n  try if d then return 1 catch _ => x := 2\n";
    return expansion(source + "  f").size();
  };
  EXPECT_EQ(size(40) - size(20), 2 * (size(20) - size(10)));
  EXPECT_GT(size(20), size(10));
}

TEST(Do, MisusesAreLocated) {
  EXPECT_THAT(expansion("do\n  let x := 1\n  x := 2"), HasSubstr("3:3: 'x' cannot be reassigned"));
  EXPECT_EQ(expansion("do\n  let mut x := 1\n  for x in l do f"),
            "3:7: the mutable variable 'x' cannot be shadowed");
  EXPECT_EQ(expansion("do try break catch _ => f"), "1:8: 'break' must be inside a loop");
  EXPECT_THAT(expansion("do a[0] := 1"), HasSubstr("only a variable or a pattern"));
  EXPECT_THAT(expansion("do f fun x => (← g x)"), HasSubstr("1:16: cannot lift '←' out of a function"));
  EXPECT_EQ(term("f (← g)"), "1:4: '←' must be inside a 'do' block");
}

}  // namespace
}  // namespace beans::syntax::testing
