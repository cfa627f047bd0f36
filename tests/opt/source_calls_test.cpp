// The passes that settle how often a call runs: cse, lazy-lets, closed-terms, single-use and keep-waits.
#include "tests/opt/optimised.h"

namespace beans::opt {
namespace {

// Recursion makes these costly. `grow` updates its array, and `count` only reads it.
const std::string kCostly = R"(
  def slow(n: nat) -> nat { case n | 0 { ret n } | _ { one: nat = 1  m: nat = prim nat_sub(n, one)
                                                       r: nat = call slow(m)  ret r } }
  def build(n: nat) -> List { case n | 0 { e: List = new nil  ret e }
                                     | _ { m: nat = call slow(n)  t: List = call build(m)
                                           c: List = new cons(n, t)  ret c } }
  def ticket(n: nat) -> nat noinline never_extract { r: nat = call slow(n)  ret r }
  def count(a: array<nat>) -> nat noinline { n: nat = prim array_size(a)  r: nat = call slow(n)  ret r }
  def grow(a: array<nat>, n: nat) -> array<nat> noinline { b: array<nat> = prim array_push(a, n)  ret b }
)";

// `test` calls `body` on each turn of a loop.
std::string repeated(const std::string& body) {
  return kCostly + "def body(i: nat) -> nat noinline {" + body + R"(}
    def test(n: nat) -> nat { case n | 0 { ret n } | _ { k: nat = call body(n)  r: nat = call test(k)  ret r } })";
}

TEST(Cse, EqualCallsRunOnceAlsoOnEqualCells) {
  Optimised result(
      kCostly + R"(def first(p: Pair) -> nat noinline { a: nat = proj mk[0] p  r: nat = call slow(a)  ret r }
    def test(n: nat) -> nat {
      p: Pair = new mk(n, n)  x: nat = call first(p)
      case x | 0 { ret n } | _ { q: Pair = new mk(n, n)  y: nat = call first(q)  ret y } })",
      {"cse"});
  EXPECT_THAT(result, Has(1, "call first"));
}

TEST(Cse, ACallInOneBranchDoesNotServeWhatFollows) {
  Optimised result(kCostly + R"(def test(n: nat) -> nat {
    join j(x: nat) { y: nat = call count2(n)  r: nat = prim nat_add(x, y)  ret r }
    case n | 0 { jump j(n) } | _ { z: nat = call count2(n)  jump j(z) } }
    def count2(n: nat) -> nat { r: nat = call slow(n)  ret r })",
                   {"cse"});
  EXPECT_THAT(result, Has(2, "call count2"));
}

TEST(Cse, ALambdaCapturesTheResult) {
  Optimised result(kCostly + R"(def inner(n: nat, i: nat) -> nat lambda { y: nat = call slow(n)  ret y }
    def test(n: nat) -> fn<nat, nat> { x: nat = call slow(n)  f: fn<nat, nat> = pap inner(n)  ret f })",
                   {"cse"});
  EXPECT_THAT(result, Has(1, "pap inner(x, n)"));
  EXPECT_THAT(result, Has(0, "y: nat = call"));
}

TEST(Cse, MarkedCallsEffectsAndNewArraysThatAreUpdatedStayApart) {
  Optimised result(kCostly + R"(def act(n: nat, w: world) -> nat noinline { r: nat = call slow(n)  ret r }
    def test(n: nat, w: world) -> array<nat> {
      s: nat = call ticket(n)  t: nat = call ticket(n)  u: nat = call act(n, w)  v: nat = call act(n, w)
      a: array<nat> = prim array_replicate(n, n)  b: array<nat> = prim array_replicate(n, n)
      c: array<nat> = call grow(a, s)  d: array<nat> = call grow(b, t)
      r: array<nat> = prim array_append(c, d)  ret r })",
                   {"cse"});
  EXPECT_THAT(result, Has(2, "call ticket"));
  EXPECT_THAT(result, Has(2, "call act"));
  EXPECT_THAT(result, Has(2, "array_replicate"));
}

TEST(LazyLets, ACallPassesTheTestWithWhatDependsOnIt) {
  Optimised result(kCostly + R"(def test(n: nat, a: array<nat>) -> nat {
    x: nat = call count(a)  y: nat = prim nat_add(x, x)  k: nat = call slow(n)
    case k | 0 { ret n } | _ { ret y } })",
                   {"lazy-lets"});
  EXPECT_THAT(result, Matches(R"(\| _ \{ x: nat = call count\(a\) y: nat = prim nat_add\(x, x\) ret y)"));
}

TEST(LazyLets, ABranchingComputationMovesWhole) {
  Optimised result(kCostly + R"(def test(n: nat, m: nat) -> nat {
    join j(x: nat) { case m | 0 { ret m } | _ { ret x } }
    case n | 0 { jump j(n) } | _ { z: nat = call slow(n)  jump j(z) } })",
                   {"lazy-lets"});
  EXPECT_THAT(result, Matches(R"(case m \| 0 \{ ret m \} \| _ \{ join .* case n )"));
}

TEST(LazyLets, ArmsThatShareACallAreGathered) {
  Optimised result(kCostly + R"(def test(n: nat, a: array<nat>) -> nat {
    x: nat = call count(a)  case n | 0 { ret n } | 1 { ret x } | _ { y: nat = prim nat_add(x, x)  ret y } })",
                   {"lazy-lets"});
  EXPECT_THAT(result, Matches(R"(\| 0 \{ ret n \} \| _ \{ x: nat = call count\(a\) case n \| 1 )"));
}

TEST(LazyLets, AReadStaysAboveTheUpdateOfAnAlias) {
  Optimised result("data Box { mk(array<nat>) }" + kCostly + R"(
    def look(b: Box) -> nat noinline { a: array<nat> = proj mk[0] b  r: nat = call count(a)  ret r }
    def test(b: Box, n: nat) -> nat {
      x: nat = call look(b)  a: array<nat> = proj mk[0] b  c: array<nat> = call grow(a, n)
      k: nat = call count(c)  case k | 0 { ret n } | _ { ret x } })",
                   {"lazy-lets"});
  EXPECT_THAT(result, Matches("call look.*call grow"));
}

TEST(LazyLets, AReadStaysAboveTheWalkOfItsStream) {
  Optimised result("data Stream { next(nat, thunk<Stream>) }" + kCostly + R"(
    def nth(s: Stream, n: nat) -> nat {
      case n | 0 { v: nat = proj next[0] s  ret v }
             | _ { t: thunk<Stream> = proj next[1] s  rest: Stream = prim thunk_get(t)  m: nat = call slow(n)
                   r: nat = call nth(rest, m)  ret r } }
    def test(s: Stream, a: nat, b: nat) -> nat {
      early: nat = call nth(s, a)  late: nat = call nth(s, b)  case late | 0 { ret early } | _ { ret late } })",
                   {"lazy-lets"});
  EXPECT_THAT(result, Matches("early: nat = call.*late: nat = call"));
}

TEST(LazyLets, WorkOverlapsWithATaskThatIsOnlyCheckedForFailure) {
  const std::string start = kCostly + R"(def test(t: task<Result>, a: array<nat>) -> Result {
    x: nat = call count(a)  r: Result = prim task_get(t)
    case r | ok { s: Result = new ok(x)  ret s } )";
  EXPECT_THAT(Optimised(start + "| error { ret r } }", {"lazy-lets"}), Matches("call count.*task_get"));
  EXPECT_THAT(Optimised(start + "| error { z: nat = 0  o: Result = new ok(z)  ret o } }", {"lazy-lets"}),
              Matches("task_get.*call count"));
}

TEST(ClosedTerms, EqualTermsShareAConstantThatStaysInItsBranch) {
  Optimised result(repeated(R"(nine: nat = 9
    case i | 0 { ret i } | 1 { x: List = call build(nine)  h: nat = proj cons[0] x  r: nat = prim nat_add(h, i)  ret r }
           | _ { y: List = call build(nine)  g: nat = proj cons[0] y  ret g })"),
                   {"closed-terms", "dead-code"});
  EXPECT_THAT(result, Has(1, "call build(nine)"));
  EXPECT_THAT(result, Matches(R"(\| 1 \{ x: List = call body'1\(\).*\| _ \{ y: List = call body'1\(\))"));
}

TEST(ClosedTerms, AMarkedCallAndAllAroundItStay) {
  Optimised result(repeated("one: nat = 1  t: nat = call ticket(one)  r: nat = call slow(t)  ret r"),
                   {"closed-terms"});
  EXPECT_THAT(result, Has(0, "body'"));
}

TEST(ClosedTerms, InliningMakesNoConstantThatHoldsMemory) {
  const std::string helper = R"(def head(k: nat, i: nat) -> nat {
    xs: List = call build(k)  r: nat = call at(xs, i)  ret r }
    def at(xs: List, i: nat) -> nat noinline { h: nat = proj cons[0] xs  r: nat = prim nat_add(h, i)  ret r })";
  Optimised result(
      helper + repeated("nine: nat = 9  r: nat = call head(nine, i)  s: nat = prim nat_add(r, i)  ret s"));
  EXPECT_THAT(result, Has(0, "call head"));
  EXPECT_THAT(result, Has(0, "() -> List"));
}

TEST(ClosedTerms, ALambdaKnowsWhichCapturesAreClosed) {
  Optimised result(
      kCostly +
          R"(def inner(k: nat, i: nat) -> nat lambda { y: nat = call slow(k)  r: nat = prim nat_add(y, i)  ret r }
    def test(n: nat) -> fn<nat, nat> { nine: nat = 9  f: fn<nat, nat> = pap inner(nine)  ret f })",
      {"closed-terms"});
  EXPECT_THAT(result, Has(1, "y: nat = call inner'1()"));
}

TEST(SingleUse, CodeThatRunsOnceKeepsItsTerm) {
  Optimised result(kCostly + R"(def test(n: nat) -> List {
    nine: nat = 9  xs: List = call build(nine)  r: List = new cons(n, xs)  ret r })");
  EXPECT_THAT(result, Has(0, "() -> List"));
}

TEST(KeepWaits, AGetThatIsLookedAtOutlivesItsTestAndAnUnusedOneGoes) {
  Optimised result(R"(def test(f: fn<unit, nat>, n: nat) -> nat {
    u: task<nat> = prim task_spawn(f, n)  unused: nat = prim task_get(u)
    v: Step = call make(n)  t: task<Step> = prim task_pure(v)  r: Step = prim task_get(t)
    case r | done { ret n } | yield { one: nat = 1  ret one } }
    def make(n: nat) -> Step noinline { p: Pair = new mk(n, n)  s: Step = new done(p)  ret s })");
  EXPECT_THAT(result, Has(0, "case"));
  EXPECT_THAT(result, Has(1, "task_get"));
  EXPECT_THAT(result, Has(1, "task_get(t) waits"));
}

}  // namespace
}  // namespace beans::opt
