// Each pass, by the IR that it leaves.
#include "tests/lir/lowered.h"

namespace beans::lir {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const std::string kSum = R"(def test(&xs: List, total: nat) -> nat {
  case xs | nil { ret total }
          | cons { x: nat = proj cons[0] xs  rest: List = proj cons[1] xs  more: nat = prim nat_add(total, x)
                   dec total  r: nat = call test(rest, more)  ret r } })";

TEST(Slots, AFlatValueIsBuiltAndTakenApartWithNoInstruction) {
  const Lowered code(R"(def test(p: Pair) -> Pair {
    n: nat = proj mk[0] p  inc n  dec p  seven: u8 = 7  q: Pair = new mk(n, seven)  ret q })");
  EXPECT_EQ(code.function(),
            " def test -> (number, u8) b0(r0: number, r1: u8): Inc(r0) Dec(r0) return (r0, 7) ");
}

TEST(Slots, LiteralsAreNeverCounted) {
  const Lowered code(
      R"(def test(n: u8) -> string { s: string = "a"  inc s  k: nat = 3  dec k  dec s  ret s })");
  EXPECT_THAT(code.function(), AllOf(Has(0, "Inc"), Has(0, "Dec"), HasSubstr("return (d0)")));
}

const std::string kAdders = R"(def add(&a: nat, &b: nat) -> nat { r: nat = prim nat_add(a, b)  ret r }
  def same(b: nat) -> nat { ret b }
  def use(f: fn<nat, nat>, n: nat) -> nat { r: nat = apply f(n)  ret r })";

TEST(Closures, ACallIsDirectIfItsTypeHasOneKind) {
  const Lowered code(
      kAdders +
      "def test(a: nat) -> nat { inc a  f: fn<nat, nat> = pap add(a)  r: nat = call use(f, a)  ret r }");
  EXPECT_THAT(code.function("use"), HasSubstr(R"(Call "add with 1 apply 1"(r0, r1))"));
}

TEST(Closures, OneWithoutCapturesIsStaticAndSeveralKindsGoThroughTheirTables) {
  const Lowered code(kAdders + R"(def test(a: nat) -> nat {
    g: fn<nat, nat> = pap same()  inc a  b: nat = call use(g, a)  f: fn<nat, nat> = pap add(a)  r: nat = call use(f, b)  ret r })");
  EXPECT_THAT(code.function("use"), HasSubstr("CallEntry 1(r0, r1)"));
  EXPECT_THAT(code.function(), AllOf(Has(1, "Allocate"), ContainsRegex(R"(Call use\(d[0-9]+, r0\))")));
}

TEST(ForkFrames, TheArgumentsLieInAFrameAndTheCallIsDirectUnlessItWasTaken) {
  const Lowered code(R"(def work(n: nat, u: unit) -> nat { ret n }
    def test(n: nat) -> nat { t: task<nat> = fork work(n)  r: nat = await(t)  ret r })");
  EXPECT_THAT(code.function(),
              ContainsRegex(R"(Frame 5\(\) Store 32.*StartFork.*TakeBack.*Load 32.*Call work.*GetForked)"));
  EXPECT_THAT(code.function(R"("work run")"), HasSubstr("Call work"));
}

TEST(StaticData, AConstantOfLiteralsIsNeverComputedAndAnotherOnce) {
  const Lowered code(
      R"(def list() -> List { one: nat = 1  e: List = new nil  l: List = new cons(one, e)  ret l }
    def text() -> string { one: nat = 1  s: string = prim nat_to_string(one)  ret s }
    def test(b: bool) -> List { s: string = call text()  l: List = call list()  ret l })");
  EXPECT_THAT(code.function(), AllOf(Has(1, "Force"), ContainsRegex(R"(return \(d[0-9]+\))")));
  EXPECT_EQ(code.function("list"), "");
  EXPECT_THAT(print(code.program), HasSubstr("cell 1 (small 1, small 0)"));
}

TEST(TailCalls, ALoopAndAGroupCallNothing) {
  EXPECT_THAT(Lowered(kSum, {"small-numbers"}).function(), Has(0, "Call"));
  const Lowered group(
      R"(def test(n: u32) -> bool { case n | 0 { t: bool = true  ret t } | _ { r: bool = call other(n, n)  ret r } }
    def other(a: u32, b: u32) -> bool { c: u32 = prim u32_sub(a, b)  r: bool = call test(c)  ret r })");
  const std::string merged = group.function(R"("other group")") + group.function(R"("test group")");
  EXPECT_THAT(merged, AllOf(Has(0, "Call"), Has(1, "switch"), HasSubstr("u32_sub")));
  EXPECT_THAT(group.function(), Has(1, "Call"));
}

TEST(SmallNumbers, ALoopTestsOnlyWhatIsNewAndCountsNoNumber) {
  const Lowered code(kSum);
  // The total at the start, the end of the list, and each element.
  EXPECT_THAT(code.function(), AllOf(Has(3, "AllSmall"), Has(1, "SmallPrimitive nat_add"), Has(0, "Dec")));
  EXPECT_THAT(code.function(R"("test general")"), AllOf(Has(1, "= Primitive nat_add"), Has(1, "Dec")));
}

TEST(SmallNumbers, TheGeneralVersionResumesAfterTheLastEffect) {
  const Lowered code(R"(def test(&n: nat, w: world) -> nat {
    join turn(i: u32) { t: u64 = prim clock_nanoseconds(w)  k: nat = prim nat_of_u64(t)  s: nat = prim nat_mul(k, n)  dec k
                        case i | 0 { ret s } | _ { dec s  jump turn(i) } }
    zero: u32 = 0  jump turn(zero) })");
  // Both failures of the arithmetic go on with the time that was read.
  EXPECT_THAT(code.function(),
              AllOf(Has(2, R"(Call "test general")"), ContainsRegex(R"(r[0-9]+: u64 = Move\(r2\))")));
}

TEST(LateLoads, EachBranchLoadsWhatItUses) {
  const std::string text = R"(def test(&t: Tree, b: bool) -> Tree {
    l: Tree = proj node[0] t  r: Tree = proj node[2] t  case b | true { inc l  ret l } | false { inc r  ret r } })";
  EXPECT_THAT(Lowered(text).function(), ContainsRegex("branch.*Load 8.*return.*Load 24"));
  EXPECT_THAT(Lowered(text, {"late-loads"}).function(), ContainsRegex("Load 8.*Load 24.*branch"));
}

TEST(LateLoads, AFieldIsLoadedBeforeItsCellMayDie) {
  const Lowered code(R"(data Big { mk(Big, u8), end }
    def test(c: Big) -> u8 { n: u8 = proj mk[1] c  dec c  ret n })");
  EXPECT_THAT(code.function(), ContainsRegex("Load.*Dec"));
}

TEST(Cells, AUniqueCellIsReusedWithoutTouchingWhatStays) {
  const Lowered code(R"(def test(t: Tree, k: nat) -> Tree {
    l: Tree = proj node[0] t  r: Tree = proj node[2] t  m: token<Tree> = reset node t keep(0: l, 2: r) unique
    u: Tree = new node(l, k, r) in m unchanged(0, 2)  ret u })");
  EXPECT_THAT(code.function(),
              AllOf(Has(1, "Load"), Has(1, "Store"), Has(0, "Allocate"), Has(0, "IsUnique")));
}

}  // namespace
}  // namespace beans::lir
