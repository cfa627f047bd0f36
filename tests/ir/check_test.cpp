// The checker of scopes, types and ownership.
#include <gtest/gtest.h>

#include "tests/ir/reading.h"

namespace beans::ir {
namespace {

// The body starts on line 2.
std::string judge(const std::string& body, const std::string& stage = "rc") {
  return verdict("lrc 1 " + stage +
                 " data L { nil, cons(nat, L) } def both(&a: L, b: L) -> L { ret b }"
                 " def f(owned: L, &lent: L, flag: bool) -> L {\n" +
                 body + "}");
}

TEST(Ownership, AReferenceIsConsumedOnce) {
  EXPECT_EQ(judge("ret owned"), "accepted");
  EXPECT_EQ(judge("dec owned\nret owned"), "3: in `f`: `owned` is consumed twice");
  EXPECT_EQ(judge("inc owned\nret owned"), "3: in `f`: `owned` leaks: it holds a reference at this return");
}

TEST(Ownership, ABorrowedValueNeedsAnIncrementToBeConsumed) {
  EXPECT_EQ(judge("dec owned inc lent ret lent"), "accepted");
  EXPECT_EQ(judge("dec owned ret lent"),
            "2: in `f`: `lent` is consumed, but it is borrowed and holds no reference");
}

TEST(Ownership, AFieldLivesAsLongAsItsCell) {
  EXPECT_EQ(judge("t: L = proj cons[1] owned  inc t  dec owned  ret t"), "accepted");
  EXPECT_EQ(judge("t: L = proj cons[1] owned  open cons owned keep(1: t)  ret t"), "accepted");
  EXPECT_EQ(judge("t: L = proj cons[1] owned  dec owned\ninc t  ret t"),
            "3: in `f`: `t` is used after its last reference is gone");
}

TEST(Ownership, ALoanCannotRestOnAReferenceThatTheCallTakes) {
  EXPECT_EQ(judge("r: L = call both(lent, owned) ret r"), "accepted");
  EXPECT_EQ(judge("r: L = call both(owned, owned) ret r"),
            "2: in `f`: `owned` is used after its last reference is gone");
}

TEST(Ownership, AClosureAndItsArgumentsMayBeLent) {
  EXPECT_EQ(judge("c: fn<L, L> = pap both(owned)  r: L = apply &c(&lent)  dec c  ret r"), "accepted");
  EXPECT_EQ(judge("c: fn<L, L> = pap both(owned)  r: L = apply &c(&lent)\nret r"),
            "3: in `f`: `c` leaks: it holds a reference at this return");
}

TEST(Ownership, ALentResultRestsOnItsLenderAlone) {
  const auto lending = [](const std::string& body, const std::string& caller = "ret a") {
    return verdict(
        "lrc 1 rc data L { nil, cons(nat, L) } data O { none, some(L) }"
        " def g(&a: L, &b: L) -> O lent_by a {\n" +
        body + "}\ndef f(a: L) -> L {" + caller + "}");
  };
  const std::string tail = "t: L = proj cons[1] a  o: O = new some(&t)  ret o";
  EXPECT_EQ(lending(tail), "accepted");
  const std::string foreign = "2: in `g`: `o` is lent to the caller, but does not rest on the lender alone";
  EXPECT_EQ(lending("o: O = new some(&b)  ret o"), foreign);
  EXPECT_EQ(lending("join j(&x: L) { o: O = new some(&x)  ret o } jump j(b)"), foreign);
  EXPECT_EQ(lending("inc a  o: O = new some(a)  ret o"), foreign);
  EXPECT_EQ(lending(tail, "o: O = call g(a, a)  x: L = proj some[0] o  inc x  dec a  ret x"), "accepted");
  EXPECT_EQ(lending(tail, "o: O = call g(a, a)  x: L = proj some[0] o  dec a  inc x  ret x"),
            "3: in `f`: `x` is used after its last reference is gone");
}

TEST(Ownership, ImmortalValuesAreFree) {
  EXPECT_EQ(judge("dec owned  e: L = new nil  dec e  ret e"), "accepted");
}

TEST(Ownership, EachArmIsCheckedOnItsOwn) {
  EXPECT_EQ(judge("case flag | true { ret owned }\n| false { e: L = new nil ret e }"),
            "3: in `f`: `owned` leaks: it holds a reference at this return");
}

TEST(Ownership, JumpsAgreeOnWhatIsHeld) {
  EXPECT_EQ(judge("join j() { ret owned } case flag | true { jump j() }\n| false { dec owned jump j() }"),
            "3: in `f`: jumps to this join point disagree on the references that `owned` holds");
  EXPECT_EQ(judge("join j() { inc owned\njump j() } jump j()"),
            "3: in `f`: jumps to this join point disagree on the references that `owned` holds");
  EXPECT_EQ(judge("join j() { ret owned } t: L = proj cons[1] lent  inc t  jump j()"),
            "2: in `f`: `t` leaks: it holds a reference at this jump");
  EXPECT_EQ(judge("join j(&x: L) { ret owned } jump j(owned)"),
            "2: in `f`: `owned` is lent to a join point, but does not rest on a borrowed parameter");
}

TEST(Ownership, ATokenIsUsedExactlyOnce) {
  const std::string reset = "n: nat = 1  e: L = new nil  cell: token<L> = reset cons owned\n";
  EXPECT_EQ(judge(reset + "a: L = new cons(n, e) in cell  ret a"), "accepted");
  EXPECT_EQ(judge(reset + "ret e"), "3: in `f`: `cell` leaks: it holds a reference at this return");
  EXPECT_EQ(judge(reset + "a: L = new cons(n, e) in cell  b: L = new cons(n, a) in cell  ret b"),
            "3: in `f`: `cell` is consumed twice");
  EXPECT_EQ(judge(reset + "inc cell  unreachable"), "3: in `f`: `cell` is linear and cannot be incremented");
}

TEST(Ownership, AForkIsAwaitedOnceAndItsLoansLastUntilThen) {
  const auto forking = [](const std::string& rest) {
    return verdict(
        "lrc 1 rc data L { nil, cons(nat, L) } def look(&a: L, u: unit) -> bool { unreachable }"
        " def f(xs: L) -> bool { k: task<bool> = fork look(xs)\n" +
        rest + "}");
  };
  EXPECT_EQ(forking("r: bool = await(k, xs)  dec xs  ret r"), "accepted");
  EXPECT_EQ(forking("dec xs  r: bool = await(k, xs)  ret r"),
            "2: in `f`: `xs` is used after its last reference is gone");
  EXPECT_EQ(forking("dec xs  r: bool = await(k)  ret r"),
            "2: in `f`: `await` must list just what `k` has borrowed, in order");
  EXPECT_EQ(forking("dec k  unreachable"), "2: in `f`: the fork `k` can only be awaited");
  EXPECT_EQ(forking("dec xs  r: bool = true  ret r"),
            "2: in `f`: `k` leaks: it holds a reference at this return");
}

TEST(Types, FaultsNameTheVariable) {
  const std::pair<std::string, std::string> cases[] = {
      {"ret flag", "`flag` has type bool where L is expected"},
      {"x: L = new cons(owned) ret x", "`cons` takes 2 arguments, not 1"},
      {"x: L = proj cons[2] owned ret x", "`cons` has no field 2"},
      {"x: L = call both(owned) ret x", "`both` takes 2 arguments, not 1"},
      {"x: fn<nat, L> = pap both(owned) ret owned", "`x` does not have the type of this closure of `both`"},
      {"x: L = apply owned(flag) ret x", "`owned` gets too many arguments"},
      {"x: nat = prim array_size(owned) ret owned",
       "`x` and its arguments do not fit `array_size(&array<a>) -> nat`"},
      {"x: L = call both(x, x) ret x", "`x` is not in scope"},
      {"case flag | true { x: L = new nil ret x } | false { ret x }", "`x` is not in scope"},
      {"case flag | true { join j() { ret owned } jump j() } | false { jump j() }",
       "this join point is not in scope"},
      {"case flag | true { ret owned } | true { ret owned }", "a label appears twice in the case on `flag`"},
      {"case flag | _ { ret owned } | true { ret owned }", "the default arm must come last"},
      {"x: L = hole ret x", "the hole `x` can only be a field of a new cell"},
      {"dec owned unreachable", "counting and reuse belong to λRC, and this program is λpure"},
  };
  for (const auto& [body, expected] : cases) EXPECT_EQ(judge(body, "pure"), "2: in `f`: " + expected);
}

TEST(Types, TheEntryHasAFixedSignature) {
  EXPECT_EQ(verdict("lrc 1 pure entry main def main(w: world) -> u32 { unreachable }"),
            "1: in `main`: the entry must take array<string> and world, and return u32");
  EXPECT_EQ(verdict("lrc 1 rc entry main def main(&args: array<string>, w: world) -> u32 { unreachable }"),
            "1: in `main`: the entry owns its arguments: remove the `&`");
}

}  // namespace
}  // namespace beans::ir
