// The passes that concern recursions and their tasks: forks, versions, parents first and base cases.
#include <gmock/gmock.h>

#include "tests/rc/fixture.h"

namespace beans::rc {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSum = R"(
def sum(t: Tree) -> nat {
  case t
  | leaf { zero: nat = 0  ret zero }
  | node {
    l: Tree = proj node[0] t  r: Tree = proj node[2] t
    a: nat = call sum(l)  b: nat = call sum(r)  c: nat = prim nat_add(a, b)  ret c
  }
}
def later(t: Tree, u: unit) -> nat { s: nat = call sum(t)  ret s }
def build(n: nat) -> Tree {
  case n
  | 0 { e: Tree = new leaf  ret e }
  | _ {
    one: nat = 1  m: nat = prim nat_sub(n, one)
    l: Tree = call build(m)  r: Tree = call build(m)  t: Tree = new node(l, n, r)  ret t
  }
})";

std::string fully_compiled(const std::string& text, const std::string& name = "f") {
  const ir::Program program = compile(kSum + text);
  return ir::print(program, function_named(program, name));
}

std::string after_spawn(const std::string& rest) {
  return fully_compiled(
      "def f(t: Tree, flag: bool) -> nat { c: fn<unit, nat> = pap later(t)  p: nat = 0 "
      "k: task<nat> = prim task_spawn(c, p) " +
      rest + '}');
}

TEST(Forks, ATaskThatOnlyReadsBorrowsItsCaptureUntilItsGet) {
  EXPECT_THAT(after_spawn("r: nat = prim task_get(k)  ret r"),
              AllOf(HasSubstr("f(&t: Tree"), HasSubstr("fork later(t)"), HasSubstr("await(k, t)"),
                    Not(HasSubstr("inc "))));
}

TEST(Forks, ATaskOwnsACaptureThatMayHoldAPromise) {
  EXPECT_THAT(fully_compiled(R"(
    def count(ps: array<@promise<nat>>, u: unit) -> nat { n: nat = prim array_size(ps)  ret n }
    def f(ps: array<@promise<nat>>) -> nat {
      c: fn<unit, nat> = pap count(ps)  p: nat = 0  k: task<nat> = prim task_spawn(c, p)
      r: nat = prim task_get(k)  ret r
    })"),
              AllOf(HasSubstr("fork count(ps)"), HasSubstr("await(k)"), Not(HasSubstr("inc "))));
}

TEST(Forks, ATaskThatMayBeDroppedOrGotTwiceStaysOnTheHeap) {
  for (const char* rest : {
           "case flag | true { r: nat = prim task_get(k)  ret r } | false { ret p }",
           "a: nat = prim task_get(k)  b: nat = prim task_get(k)  r: nat = prim nat_add(a, b)  ret r",
           "join j() { r: nat = prim task_get(k)  case r | 0 { jump j() } | _ { ret r } } jump j()",
           "join j(o: task<nat>) { r: nat = prim task_get(o)  ret r } jump j(k)",
       }) {
    EXPECT_THAT(after_spawn(rest), AllOf(HasSubstr("task_spawn"), Not(HasSubstr("fork ")))) << rest;
  }
}

TEST(Versions, OnlyTheLastWalkOverAValueFreesIt) {
  const std::string text = R"(
    def f(n: nat) -> nat {
      t: Tree = call build(n)  a: nat = call sum(t)  b: nat = call sum(t)  c: nat = prim nat_add(a, b)  ret c
    })";
  EXPECT_THAT(fully_compiled(text),
              AllOf(HasSubstr("a: nat = call sum(t)"), HasSubstr("b: nat = call \"sum owning\"(t)"),
                    Not(HasSubstr("dec t"))));
  EXPECT_THAT(fully_compiled(text, "sum owning"), AllOf(HasSubstr("is_shared(t)"), HasSubstr("open node t")));
}

TEST(Versions, AnUpdateHandsOverOnlyInAProgramWithTasks) {
  const std::string bump = R"(
    def f(xs: List) -> List {
      case xs
      | nil { ret xs }
      | cons { t: List = proj cons[1] xs  one: nat = 1  r: List = call f(t)  c: List = new cons(one, r)  ret c }
    })";
  const std::string spawns = R"(
    def g(t: Tree) -> task<nat> {
      c: fn<unit, nat> = pap later(t)  p: nat = 0  k: task<nat> = prim task_spawn(c, p)  ret k
    })";
  EXPECT_THAT(fully_compiled(bump), Not(HasSubstr("is_contended")));
  EXPECT_THAT(fully_compiled(bump + spawns), AllOf(HasSubstr("is_contended"), HasSubstr("reset cons")));
  EXPECT_THAT(fully_compiled(bump + spawns, "f borrowing"),
              AllOf(Not(HasSubstr("inc t")), Not(HasSubstr("reset"))));
}

TEST(ParentsFirst, ANodeIsReservedBeforeItsChildIsBuilt) {
  EXPECT_THAT(fully_compiled("", "build"),
              ContainsRegex("reserve node.*call \"build guard\".*new node.* in "));
}

TEST(BaseCases, ABranchingRecursionTestsForItsLeavesBeforeItCalls) {
  EXPECT_THAT(fully_compiled("", "sum"),
              AllOf(HasSubstr("call \"sum guard\"(l)"), HasSubstr("call \"sum guard\"(r)")));
  EXPECT_THAT(fully_compiled("", "sum guard"), AllOf(HasSubstr("ret zero"), HasSubstr("call sum(t)")));
}

}  // namespace
}  // namespace beans::rc
