// The passes that remove and move values: simplify, dead-code, sink, join-points, parameters and unpack.
#include <fmt/core.h>

#include "tests/opt/optimised.h"

namespace beans::opt {
namespace {

const std::string kSquare = "def work(n: nat) -> nat noinline { r: nat = prim nat_mul(n, n) ret r }\n";

// The instruction that is left of a primitive on literals, each given as "type = value".
std::string folded(const std::string& type, const std::string& name, const std::vector<std::string>& args) {
  std::string body;
  std::string names;
  for (size_t i = 0; i < args.size(); ++i) {
    body += fmt::format("a{}: {} ", i, args[i]);
    names += fmt::format("{}a{}", i > 0 ? ", " : "", i);
  }
  std::string text = Optimised(fmt::format("def test(w: world) -> {0} {{ {1} r: {0} = prim {2}({3}) ret r }}",
                                           type, body, name, names),
                               {"simplify"})
                         .text();
  size_t begin = text.rfind("= ") + 2;
  return text.substr(begin, text.find(' ', begin) - begin);
}

TEST(Simplify, FoldsAsLeanEvaluates) {
  EXPECT_EQ(folded("nat", "nat_sub", {"nat = 3", "nat = 5"}), "0");
  EXPECT_EQ(folded("nat", "nat_div", {"nat = 3", "nat = 0"}), "0");
  EXPECT_EQ(folded("nat", "nat_mod", {"nat = 3", "nat = 0"}), "3");
  EXPECT_EQ(folded("nat", "nat_pow", {"nat = 2", "nat = 64"}), "18446744073709551616");
  EXPECT_EQ(folded("int", "int_sub", {"int = 3", "int = 5"}), "-2");
  EXPECT_EQ(folded("nat", "int_to_nat", {"int = -3"}), "0");
  EXPECT_EQ(folded("bool", "int_lt", {"int = -3", "int = 2"}), "true");
  EXPECT_EQ(folded("u8", "u8_of_nat", {"nat = 300"}), "44");
  EXPECT_EQ(folded("f64", "f64_neg", {"f64 = 0"}), "-0");
  EXPECT_EQ(folded("f64", "f64_add", {"f64 = 0.1", "f64 = 0.2"}), "0.30000000000000004");
  EXPECT_EQ(folded("f64", "f64_div", {"f64 = 0", "f64 = 0"}), "prim");
  EXPECT_EQ(folded("u16", "u16_sub", {"u16 = 0", "u16 = 1"}), "65535");
  EXPECT_EQ(folded("f64", "f64_of_scientific", {"nat = 1", "bool = true", "nat = 2"}), "0.01");
  EXPECT_EQ(folded("f64", "f64_of_scientific", {"nat = 15", "bool = false", "nat = 299"}), "1.5e+300");
}

TEST(Simplify, LeavesHugeNumbersToRunTime) {
  EXPECT_EQ(folded("nat", "nat_pow", {"nat = 10", "nat = 1000000000"}), "prim");
}

TEST(Simplify, KnowsAConstructorFromItsCellOrFromAnEarlierCase) {
  Optimised result(R"(def test(n: nat, xs: List) -> nat {
    ys: List = new cons(n, xs)
    case ys | nil { unreachable } | cons {
      t: List = proj cons[1] ys
      case t | nil { ret n } | _ { case xs | nil { unreachable } | cons { h: nat = proj cons[0] xs ret h } } } })",
                   {"simplify"});
  EXPECT_THAT(result, Has(1, "case"));
  EXPECT_THAT(result, Has(0, "new"));
  EXPECT_THAT(result, Has(0, "unreachable"));
}

TEST(Simplify, SharesReadsButNeverNewArrays) {
  Optimised result(R"(def test(n: nat, a: array<nat>) -> array<array<nat>> {
    i: nat = prim array_size(a)  j: nat = prim array_size(a)
    x: array<nat> = prim array_replicate(i, n)  y: array<nat> = prim array_replicate(j, n)
    both: array<array<nat>> = array(x, y)  ret both })",
                   {"simplify"});
  EXPECT_THAT(result, Has(1, "array_size"));
  EXPECT_THAT(result, Has(2, "array_replicate"));
}

TEST(Simplify, OneCheckOfABoundServesLaterOnes) {
  Optimised result(R"(def test(a: array<nat>, i: nat) -> array<nat> {
    size: nat = prim array_size(a)  below: bool = prim nat_lt(i, size)
    case below | false { ret a } | true {
      b: array<nat> = prim array_set(a, i, i)  inside: bool = prim array_has(b, i)
      case inside | false { unreachable } | true { ret b } } })",
                   {"simplify"});
  EXPECT_THAT(result, Has(1, "case"));
}

TEST(Simplify, PassingOnBothOutcomesIsATailCall) {
  Optimised result(R"(def test(f: fn<nat, Result>, n: nat) -> Result {
    r: Result = apply f(n)
    case r | ok { v: nat = proj ok[0] r  a: Result = new ok(v)  ret a }
           | error { e: string = proj error[0] r  b: Result = new error(e)  ret b } })",
                   {"simplify"});
  EXPECT_THAT(result, Matches(R"(apply f\(n\) ret r)"));
}

TEST(DeadCode, DropsPureWorkAndKeepsEffects) {
  Optimised result(kSquare + R"(def test(n: nat, act: fn<world, nat>, w: world) -> nat {
    a: nat = call work(n)  b: nat = apply act(w)  c: nat = apply act(w)
    join j(i: nat, unused: nat) { more: nat = call work(unused)  case i | 0 { ret n } | _ { jump j(n, more) } }
    jump j(n, a) })",
                   {"dead-code"});
  EXPECT_THAT(result, Has(0, "work"));
  EXPECT_THAT(result, Has(2, "apply act(w)"));
}

TEST(DeadArms, AFailureThatNothingRaisesNeedsNoTest) {
  Optimised result(kSquare + R"(def attempt(n: nat) -> Result noinline { r: Result = new ok(n) ret r }
    def test(n: nat) -> nat {
      r: Result = call attempt(n)
      case r | ok { v: nat = proj ok[0] r  ret v } | _ { x: nat = call work(n)  ret x } })");
  EXPECT_THAT(result, Has(0, "case"));
  EXPECT_THAT(result, Has(0, "work"));
}

TEST(Sink, ACellIsBuiltOnlyInTheArmsThatNeedIt) {
  Optimised result(kSquare + R"(def test(n: nat, xs: List) -> List {
    ys: List = new cons(n, xs)  k: nat = call work(n)
    case k | 0 { ret xs } | 1 { ret ys } | _ { ret ys } })",
                   {"sink"});
  EXPECT_THAT(result,
              Matches(R"(case k \| 0 \{ ret xs \} \| 1 \{ ys: List = new cons.*\| _ \{ .* = new cons)"));
}

TEST(Sink, AReadStaysAboveAnUpdate) {
  Optimised result(R"(def test(a: array<nat>, i: nat) -> nat {
    old: nat = prim array_get(a, i)  b: array<nat> = prim array_set(a, i, i)  size: nat = prim array_size(b)
    case size | 0 { ret old } | _ { ret size } })");
  EXPECT_THAT(result, Matches("array_get.*array_set"));
}

TEST(Sink, ASpawnStaysAboveWorkAndAGetBelowIt) {
  Optimised result(kSquare + R"(def test(f: fn<unit, nat>, n: nat) -> nat {
    t: task<nat> = prim task_spawn(f, n)  k: nat = call work(n)
    case k | 0 { ret n } | _ { r: nat = prim task_get(t) ret r } })");
  EXPECT_THAT(result, Matches("task_spawn.*call work.*task_get"));
}

TEST(Sink, NothingEntersALoop) {
  Optimised result(R"(def test(n: nat, f: fn<Pair, nat>) -> nat {
    p: Pair = new mk(n, n)
    join j(i: nat) { k: nat = apply f(p)  case i | 0 { ret k } | _ { jump j(k) } }  jump j(n) })");
  EXPECT_THAT(result, Matches("new mk.*join"));
}

TEST(JoinPoints, KnownOutcomesSkipTheCaseAndItsCell) {
  Optimised result(kSquare + R"(def test(n: nat, f: fn<nat, Result>) -> nat {
    join j(r: Result) { case r | ok { v: nat = proj ok[0] r  x: nat = call work(v)  ret x } | error { ret n } }
    case n | 0 { a: Result = new ok(n) jump j(a) }
           | 1 { s: string = "no"  b: Result = new error(s) jump j(b) }
           | _ { c: Result = apply f(n) jump j(c) } })",
                   {"join-points"});
  EXPECT_THAT(result, Has(0, "new"));
  EXPECT_THAT(result, Has(1, "call work"));
}

TEST(JoinPoints, ArmsThatShareAJoinPointOfTheirOwnAreSplitToo) {
  Optimised result(kSquare + R"(def test(n: nat, m: nat) -> nat {
    join j(r: Result, extra: nat) {
      join fail() { x: nat = call work(extra)  ret x }
      case r | error { jump fail() }
             | ok { v: nat = proj ok[0] r  case v | 1 { jump fail() } | _ { ret v } } }
    case n | 0 { a: Result = new ok(m) jump j(a, n) }
           | _ { s: string = "no"  b: Result = new error(s) jump j(b, m) } })",
                   {"join-points"});
  EXPECT_THAT(result, Has(0, "new"));
  EXPECT_THAT(result, Has(1, "call work"));
  EXPECT_THAT(result, Matches(R"(case m \| 1 \{ jump j0\(n\).*jump j0\(m\))"));
}

TEST(Parameters, UnusedAndConstantOnesGoButTheWorldStays) {
  Optimised result(R"(def loop(i: nat, step: nat, unused: List, w: world) -> nat {
      case i | 0 { ret i } | _ { k: nat = prim nat_sub(i, step)  r: nat = call loop(k, step, unused, w)  ret r } }
    def test(n: nat, xs: List, w: world) -> nat { one: nat = 1  r: nat = call loop(n, one, xs, w)  ret r })",
                   {"parameters"});
  EXPECT_THAT(result, Has(1, "def loop(i: nat, w: world) -> nat { step: nat = 1"));
}

TEST(Unpack, AForLoopAllocatesNothing) {
  Optimised result(R"(def for_in(body: fn<nat, Pair, Step>, i: nat, state: Pair) -> Pair specialize {
      case i | 0 { ret state } | _ {
        step: Step = apply body(i, state)
        case step | done { last: Pair = proj done[0] step  ret last }
                  | yield { next: Pair = proj yield[0] step  one: nat = 1  k: nat = prim nat_sub(i, one)
                            r: Pair = call for_in(body, k, next)  ret r } } }
    def lambda(i: nat, state: Pair) -> Step {
      a: nat = proj mk[0] state  b: nat = proj mk[1] state  small: bool = prim nat_lt(a, i)
      case small | true { sum: nat = prim nat_add(a, b)  p: Pair = new mk(b, sum)  s: Step = new yield(p)  ret s }
                 | false { q: Pair = new mk(a, b)  t: Step = new yield(q)  ret t } }
    def test(n: nat) -> Pair {
      body: fn<nat, Pair, Step> = pap lambda()  start: Pair = new mk(n, n)
      r: Pair = call for_in(body, n, start)  ret r })");
  EXPECT_THAT(result, Has(0, "Step"));
  EXPECT_THAT(result, Has(0, "fn<"));
  EXPECT_THAT(result, Has(1, "new mk"));
  EXPECT_THAT(result, Matches(R"(\| 0 \{ state[.0-9]*: Pair = new mk)"));
}

TEST(Unpack, ACellThatEveryTurnNeedsWholeStaysWhole) {
  Optimised result(R"(def loop(f: fn<Pair, nat>, p: Pair) -> nat {
      n: nat = apply f(p)
      case n | 0 { ret n } | 1 { r: nat = call loop(f, p) ret r }
             | _ { q: Pair = new mk(n, n)  s: nat = call loop(f, q)  ret s } }
    def test(f: fn<Pair, nat>, p: Pair) -> nat { r: nat = call loop(f, p) ret r })",
                   {"unpack"});
  EXPECT_THAT(result, Has(0, "proj"));
}

}  // namespace
}  // namespace beans::opt
