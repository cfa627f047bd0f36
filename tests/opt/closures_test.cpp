// The passes that remove closures: inline, arity, push-apply and specialize.
#include <fmt/core.h>

#include "tests/opt/optimised.h"

namespace beans::opt {
namespace {

// Stands for any work that must be neither repeated nor moved.
const std::string kWork = "def work(n: nat) -> nat noinline { r: nat = prim nat_mul(n, n) ret r }\n";

// Bind for an action that reads a number.
const std::string kBind = R"(
  def bind(m: fn<nat, nat>, k: fn<nat, nat, nat>, env: nat) -> nat inline {
    a: nat = apply m(env)  next: fn<nat, nat> = apply k(a)  r: nat = apply next(env)  ret r }
  def add(a: nat, env: nat) -> nat inline { r: nat = prim nat_add(a, env) ret r })";

// Too large to be copied for its size alone.
std::string long_sum(const std::string& from) {
  std::string text = "s0: nat = call work(" + from + ")";
  for (int i = 0; i < 30; ++i) text += fmt::format(" s{}: nat = call work(s{})", i + 1, i);
  return text + ' ';
}

TEST(Inline, HonoursHints) {
  Optimised result(kWork + "def big(n: nat) -> nat inline {" + long_sum("n") + R"(ret s30 }
    def test(n: nat) -> nat { a: nat = call big(n)  b: nat = call big(a)  ret b })",
                   {"inline", "dead-code"});
  EXPECT_THAT(result, Has(62, "call work"));
  EXPECT_EQ(result.function_count(), 2);
}

TEST(Inline, CopiesOnlySmallFunctionsAndMovesThoseCalledOnce) {
  Optimised result(kWork + "def once(n: nat) -> nat {" + long_sum("n") + "ret s30 }" +
                       "def twice(n: nat) -> nat {" + long_sum("n") + R"(ret s30 }
    def small(n: nat) -> nat { r: nat = prim nat_add(n, n) ret r }
    def test(n: nat) -> nat {
      a: nat = call once(n)  b: nat = call twice(a)  c: nat = call twice(b)
      d: nat = call small(c)  e: nat = call small(d)  ret e })",
                   {"inline", "dead-code"});
  EXPECT_THAT(result, Has(0, "once"));
  EXPECT_THAT(result, Has(0, "small"));
  EXPECT_THAT(result, Has(2, "call twice"));
}

TEST(Inline, LeavesInPlaceFunctionsWhole) {
  EXPECT_THAT(Optimised(R"(def same(n: nat) -> nat in_place { ret n }
    def test(n: nat) -> nat { r: nat = call same(n) ret r })"),
              Has(1, "call same"));
}

TEST(Inline, AFunctionCalledOnlyInTailPositionBecomesAJoinPoint) {
  Optimised result(kWork + "def rest(n: nat) -> nat {" + long_sum("n") + R"(ret s30 }
    def test(c: bool, a: nat, b: nat) -> nat {
      case c | true { x: nat = call rest(a) ret x } | false { y: nat = call rest(b) ret y } })",
                   {"inline", "dead-code"});
  EXPECT_THAT(result, Has(1, "join"));
  EXPECT_THAT(result, Has(31, "call work"));
  EXPECT_EQ(result.function_count(), 2);
}

// Each lambda does work before it returns the rest of the block, so none may simply take more arguments.
TEST(Inline, AChainOfBindsUnfoldsCompletely) {
  constexpr int kLength = 200;
  std::string text = kWork + kBind + fmt::format("def k{}(a: nat, env: nat) -> nat {{ ret a }}", kLength);
  for (int i = 0; i < kLength; ++i) {
    text += fmt::format(R"( def k{}(a: nat) -> fn<nat, nat> {{
      b: nat = call work(a)  m: fn<nat, nat> = pap add(b)  k: fn<nat, nat, nat> = pap k{}()
      r: fn<nat, nat> = pap bind(m, k)  ret r }})",
                        i, i + 1);
  }
  Optimised result(text +
                   "def test(n: nat) -> nat { m: fn<nat, nat> = call k0(n)  r: nat = apply m(n)  ret r }");
  EXPECT_THAT(result, Has(0, "fn<"));
  EXPECT_THAT(result, Has(kLength, "call work"));
}

// Each `if` of a do-block calls the rest from both branches. Copying the rest would give 2^40 of it.
TEST(Inline, AChainOfLocalFunctionsStaysLinear) {
  constexpr int kLength = 40;
  std::string text = kWork + kBind + fmt::format("def k{}(a: nat, env: nat) -> nat {{ ret a }}", kLength);
  for (int i = 0; i < kLength; ++i) {
    text += fmt::format(R"( def k{}(a: nat) -> fn<nat, nat> from test {{
      b: nat = call work(a)  k: fn<nat, nat, nat> = pap k{}()  c: bool = prim nat_lt(a, b)
      case c | true {{ m: fn<nat, nat> = pap add(b)  r: fn<nat, nat> = pap bind(m, k)  ret r }}
             | false {{ s: fn<nat, nat> = apply k(b)  ret s }} }})",
                        i, i + 1);
  }
  Optimised result(text +
                   "def test(n: nat) -> nat { m: fn<nat, nat> = call k0(n)  r: nat = apply m(n)  ret r }");
  EXPECT_THAT(result, Has(0, "fn<"));
  EXPECT_LE(result.count("call work"), 2 * kLength);
}

TEST(Inline, FunctionsThatDoubleEachOtherStopGrowing) {
  std::string text = "def f0(n: nat) -> nat inline { r: nat = prim nat_mul(n, n) ret r }";
  for (int i = 1; i <= 24; ++i) {
    text += fmt::format(
        " def f{0}(n: nat) -> nat inline {{ a: nat = call f{1}(n) b: nat = call f{1}(a) ret b }}", i, i - 1);
  }
  EXPECT_LT(Optimised(text + "def test(n: nat) -> nat { r: nat = call f24(n) ret r }").count(" = "), 5000);
}

TEST(Inline, AClosureThatAppliesItselfEnds) {
  Optimised result(R"(data Self { mk(fn<Self, nat>) }
    def self(s: Self) -> nat {
      f: fn<Self, nat> = proj mk[0] s  a: nat = apply f(s)  b: nat = apply f(s)  r: nat = prim nat_add(a, b) ret r }
    def test(n: nat) -> nat { f: fn<Self, nat> = pap self()  s: Self = new mk(f)  r: nat = call self(s)  ret r })");
  EXPECT_LE(result.function_count(), 2);
}

const std::string kUsedTwice = R"(
  def test(n: nat, other: fn<fn<nat, nat>, nat>) -> nat {
    a: fn<nat, nat> = call make(n)  x: nat = apply other(a)
    b: fn<nat, nat> = call make(x)  y: nat = apply b(x)  z: nat = apply b(y)  ret z })";

TEST(Arity, AFunctionThatOnlyBuildsAClosureTakesItsArguments) {
  Optimised result(
      kBind + "def make(n: nat) -> fn<nat, nat> { m: fn<nat, nat> = pap add(n) ret m }" + kUsedTwice,
      {"arity"});
  EXPECT_THAT(result, Matches(R"(def make\(n: nat, \w+: nat\) -> nat)"));
  EXPECT_THAT(result, Has(2, "pap make"));
}

TEST(Arity, WorkBeforeAClosureIsNotRepeated) {
  Optimised result(kWork + kBind + "def make(n: nat) -> fn<nat, nat> {" + long_sum("n") +
                   "m: fn<nat, nat> = pap add(s30) ret m }" + kUsedTwice);
  EXPECT_THAT(result, Has(2, "call make("));
}

TEST(Arity, WorkIsNotDelayedPastOtherWork) {
  Optimised result(kWork + R"(def test(f: fn<nat, nat, nat>, n: nat) -> nat {
    g: fn<nat, nat> = apply f(n)  a: nat = call work(n)  r: nat = apply g(a)  ret r })");
  EXPECT_THAT(result, Matches(R"(apply f\(n\).*call work.*apply g\(a\))"));
}

TEST(PushApply, AChoiceOfActionsNeedsNoClosure) {
  const std::string text = kWork + kBind + R"(def test(c: bool, a: nat, b: nat) -> nat {
    join j(m: fn<nat, nat>) { one: nat = 1  r: nat = apply m(one)  s: nat = call work(r)  ret s }
    case c | true { x: fn<nat, nat> = pap add(a) jump j(x) } | false { y: fn<nat, nat> = pap work() jump j(y) } })";
  EXPECT_THAT(Optimised(text, {"inline", "dead-code"}), Has(1, "apply"));
  EXPECT_THAT(Optimised(text, {"inline", "push-apply", "dead-code"}), Has(0, "= pap"));
}

TEST(Unwrap, AStructureAroundAFunctionBecomesTheFunction) {
  Optimised result(R"(data Action { mk(fn<nat, nat>) }  data Stream { mk(fn<nat, Stream>) }
    def test(actions: array<Action>, s: Stream, i: nat) -> Action {
      a: Action = prim array_get(actions, i)
      case a | mk { f: fn<nat, nat> = proj mk[0] a  b: Action = new mk(f)  ret b } })",
                   {"unwrap"});
  EXPECT_EQ(result.text(),
            "def test(actions: array<fn<nat, nat>>, s: Stream, i: nat) -> fn<nat, nat> {"
            " a: fn<nat, nat> = prim array_get(actions, i) ret a } ");
}

TEST(Specialize, ARecursiveFunctionCallsItsLambdaDirectly) {
  Optimised result(kBind + R"(def map(f: fn<nat, nat>, xs: List) -> List {
      case xs | nil { ret xs } | cons {
        h: nat = proj cons[0] xs  t: List = proj cons[1] xs
        a: nat = apply f(h)  b: List = call map(f, t)  r: List = new cons(a, b)  ret r } }
    def test(n: nat, xs: List) -> List {
      f: fn<nat, nat> = pap add(n)  ys: List = call map(f, xs)  zs: List = call map(f, ys)  ret zs })");
  EXPECT_THAT(result, Has(0, "fn<"));
  EXPECT_THAT(result, Has(1, "nat_add"));
  EXPECT_EQ(result.function_count(), 2);
}

TEST(Specialize, AContinuationThatGrowsIsLeftAlone) {
  Optimised result(kWork + R"(
    def then(k: fn<nat, nat>, h: nat, n: nat) -> nat { s: nat = prim nat_add(h, n)  r: nat = apply k(s)  ret r }
    def sum(xs: List, k: fn<nat, nat>) -> nat {
      case xs | nil { zero: nat = 0  r: nat = apply k(zero)  ret r } | cons {
        h: nat = proj cons[0] xs  t: List = proj cons[1] xs
        longer: fn<nat, nat> = pap then(k, h)  s: nat = call sum(t, longer)  ret s } }
    def test(xs: List) -> nat { k: fn<nat, nat> = pap work()  r: nat = call sum(xs, k)  ret r })");
  EXPECT_THAT(result, Has(1, "def sum"));
}

}  // namespace
}  // namespace beans::opt
