// What each λRC pass does, shown on the IR.
#include <gmock/gmock.h>

#include "compiler/report/costs.h"
#include "compiler/support/diagnostics.h"
#include "tests/rc/fixture.h"

namespace beans::rc {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

auto counts_nothing() {
  return AllOf(Not(HasSubstr("inc ")), Not(HasSubstr("dec ")), Not(HasSubstr("open ")));
}

constexpr const char* kAppend = R"(
def f(xs: List, ys: List) -> List {
  case xs
  | nil { ret ys }
  | cons {
    h: nat = proj cons[0] xs
    t: List = proj cons[1] xs
    r: List = call f(t, ys)
    c: List = new cons(h, r)
    ret c
  }
})";

constexpr const char* kLength = R"(
def length(xs: List, n: nat) -> nat {
  case xs
  | nil { ret n }
  | cons { t: List = proj cons[1] xs  one: nat = 1  m: nat = prim nat_add(n, one)  r: nat = call length(t, m)  ret r }
})";

TEST(Borrowing, WalkingAListCountsNoCell) {
  const ir::Program program = compile(kLength);
  EXPECT_THAT(ir::print(program), AllOf(HasSubstr("length(&xs: List, n: nat)"), Not(HasSubstr("inc "))));
}

TEST(Borrowing, ASearchLendsWhatItFindsOrIncrementsOnlyThat) {
  const std::string search = R"(
    def f(t: Tree, key: nat) -> Tree {
      case t
      | leaf { ret t }
      | node {
        k: nat = proj node[1] t
        less: bool = prim nat_lt(key, k)
        case less
        | true { l: Tree = proj node[0] t  r: Tree = call f(l, key)  ret r }
        | false { found: Tree = proj node[2] t  ret found }
      }
    })";
  EXPECT_THAT(compiled(search, {"borrowed-results"}),
              AllOf(HasSubstr("f(&t: Tree, &key: nat)"), HasSubstr("inc found"), Not(HasSubstr("inc l"))));
  EXPECT_THAT(compiled(search), AllOf(HasSubstr("lent_by t"), Not(HasSubstr("inc "))));
}

TEST(Borrowing, ArrayReadsCountNothing) {
  EXPECT_THAT(compiled(R"(
    def f(rows: array<array<u8>>, i: nat) -> u8 {
      row: array<u8> = prim array_get(rows, i)
      x: u8 = prim array_get(row, i)
      ret x
    })"),
              counts_nothing());
}

TEST(Borrowing, ATailCallOutranksAnAnnotation) {
  EXPECT_THAT(compiled("def f(&n: nat) -> nat { m: nat = prim nat_add(n, n)  r: nat = call f(m)  ret r }"),
              AllOf(HasSubstr("f(n: nat)"), HasSubstr("call f(m)\n  ret r")));
}

TEST(Borrowing, AnAnnotationOutranksAnUpdate) {
  EXPECT_THAT(
      compiled(
          "def f(&a: array<nat>, x: nat) -> array<nat> { b: array<nat> = prim array_push(a, x)  ret b }"),
      AllOf(HasSubstr("f(&a:"), HasSubstr("inc a")));
}

TEST(Borrowing, AValueThatReachesAnUpdateThroughACallIsOwned) {
  EXPECT_THAT(compiled(R"(
    data Chain { end, link(array<nat>, Chain) }
    def first(c: Chain) -> array<nat> { a: array<nat> = proj link[0] c  ret a }
    def f(c: Chain, x: nat) -> array<nat> {
      a: array<nat> = call first(c)
      b: array<nat> = prim array_push(a, x)
      ret b
    })"),
              HasSubstr("call first(c)\n  inc a\n  dec c\n  b:"));
}

TEST(Borrowing, APromiseIsNotKeptAcrossAWait) {
  EXPECT_THAT(compiled(R"(
    def f(p: @promise<nat>, w: world) -> nat {
      t: task<nat> = prim promise_task(p)
      r: nat = prim io_wait(t, w)
      ret r
    })"),
              HasSubstr("dec p\n  r:"));
}

std::string header_of(const std::string& function) {
  const std::string text = compiled(function);
  return text.substr(0, text.find(" ->"));
}

TEST(Borrowing, OfTwoDeadCellsOnlyTheOneThatIsReusedIsOwned) {
  EXPECT_EQ(header_of(R"(
    def f(xs: List, ys: List, e: List) -> List {
      x: nat = proj cons[0] xs  y: nat = proj cons[0] ys  n: nat = prim nat_add(x, y)
      r: List = new cons(x, e)
      ret r
    })"),
            "def f(xs: List, &ys: List, e: List)");
}

TEST(Borrowing, ACellThatIsStillInUseIsNoReasonToOwnIt) {
  EXPECT_EQ(
      header_of("def f(xs: List) -> List { x: nat = proj cons[0] xs  r: List = new cons(x, xs)  ret r }"),
      "def f(&xs: List)");
}

TEST(Borrowing, EachWayIntoAJoinPointMayBringACellOfItsOwn) {
  EXPECT_EQ(header_of(R"(
    def f(xs: List, ys: List, b: bool) -> List {
      join j(n: nat) { e: List = new nil  r: List = new cons(n, e)  ret r }
      case b | true { x: nat = proj cons[0] xs  jump j(x) } | false { y: nat = proj cons[0] ys  jump j(y) }
    })"),
            "def f(xs: List, ys: List, b: bool)");
}

// `f` pushes onto row `i` of a table, runs `between`, and stores the row at `index`.
std::string row_update(const std::string& between, const std::string& index = "i") {
  return compiled(R"(
    def f(t: array<array<nat>>, i: nat, j: nat) -> array<array<nat>> {
      row: array<nat> = prim array_get(t, i)
      longer: array<nat> = prim array_push(row, j) )" +
                  between + " u: array<array<nat>> = prim array_set(t, " + index + ", longer)  ret u }");
}

TEST(EarlyRelease, ARowLeavesItsTableBeforeItIsUpdated) {
  EXPECT_EQ(row_update(""), R"(def f(t: array<array<nat>>, &i: nat, j: nat) -> array<array<nat>> {
  row: array<nat> = prim array_get(t, i)
  inc row
  t.6: array<array<nat>> = prim array_release(t, i) unique
  longer: array<nat> = prim array_push(row, j)
  u: array<array<nat>> = prim array_set(t.6, i, longer) unique
  ret u
}
)");
  EXPECT_THAT(row_update("n: nat = prim array_size(t)"), HasSubstr("array_release"));
}

TEST(EarlyRelease, NoHoleIsLeftWhereItCouldBeSeen) {
  EXPECT_THAT(row_update("", "j"), Not(HasSubstr("array_release")));
  EXPECT_THAT(row_update("other: array<nat> = prim array_get(t, j)"), Not(HasSubstr("array_release")));
  EXPECT_THAT(compiled(R"(
    def f(t: array<array<nat>>, i: nat, b: bool) -> array<array<nat>> {
      row: array<nat> = prim array_get(t, i)
      longer: array<nat> = prim array_push(row, i)
      case b | true { ret t } | false { u: array<array<nat>> = prim array_set(t, i, longer)  ret u }
    })"),
              Not(HasSubstr("array_release")));
}

TEST(Counts, ANestedUpdateIsInPlace) {
  EXPECT_THAT(compiled(R"(
    def f(s: Pair, x: nat) -> Pair {
      a: array<nat> = proj mk[0] s
      b: array<nat> = prim array_push(a, x)
      n: nat = proj mk[1] s
      r: Pair = new mk(b, n)
      ret r
    })"),
              AllOf(HasSubstr("open mk s keep(0: a, 1: n)"), Not(HasSubstr("inc "))));
}

TEST(Counts, AReadOutlivesTheUpdateOfItsArray) {
  EXPECT_THAT(compiled(R"(
    def f(a: array<nat>, i: nat, x: nat) -> Pair {
      old: nat = prim array_get(a, i)
      b: array<nat> = prim array_set(a, i, x)
      r: Pair = new mk(b, old)
      ret r
    })"),
              AllOf(HasSubstr("inc old\n  b:"), Not(HasSubstr("inc a"))));
}

TEST(Counts, AValueBothLentAndGivenSurvivesTheCall) {
  EXPECT_THAT(
      compiled("def f(a: array<nat>) -> array<nat> { b: array<nat> = prim array_append(a, a)  ret b }"),
      HasSubstr("inc a\n  b: array<nat> = prim array_append(a, a)\n  dec a"));
}

TEST(Reuse, AppendIsALoopThatWritesOnlyTheTail) {
  EXPECT_THAT(compiled(kAppend),
              AllOf(HasSubstr("keep(0: h, 1: t)"), HasSubstr("unchanged(0)"), HasSubstr("extend"),
                    Not(HasSubstr("call f")), Not(HasSubstr("inc "))));
}

TEST(Reuse, NeedsEqualSizeNotEqualArity) {
  auto convert = [](const std::string& fields) {
    return compiled("data T { wide(nat, nat, T), other(" + fields + R"() }
      def f(t: T, b: u8, x: u64) -> T { rest: T = proj wide[2] t  r: T = new other()" +
                    (fields == "u8, u8, T" ? "b, b" : "x, x") + ", rest)  ret r }");
  };
  EXPECT_THAT(convert("u8, u8, T"), Not(HasSubstr("reset")));
  EXPECT_THAT(convert("u64, u64, T"), HasSubstr("reset wide t"));
}

TEST(Reuse, ARotationReusesBothCells) {
  EXPECT_THAT(compiled(R"(
    def f(t: Tree) -> Tree {
      l: Tree = proj node[0] t
      case l
      | leaf { ret t }
      | node {
        a: Tree = proj node[0] l  j: nat = proj node[1] l  b: Tree = proj node[2] l
        k: nat = proj node[1] t  c: Tree = proj node[2] t
        low: Tree = new node(b, k, c)
        top: Tree = new node(a, j, low)
        ret top
      }
    })"),
              AllOf(HasSubstr("unchanged(1, 2)"), HasSubstr("unchanged(0, 1)"), Not(HasSubstr("inc "))));
}

TEST(Reuse, AFieldProjectedTwiceIsKeptOnce) {
  EXPECT_THAT(compiled(R"(
    def f(t: Tree) -> Tree {
      l: Tree = proj node[0] t  k: nat = proj node[1] t  again: Tree = proj node[0] t
      r: Tree = new node(l, k, again)
      ret r
    })"),
              AllOf(HasSubstr("keep(0: l, 1: k)"), HasSubstr("inc l")));
}

TEST(Reuse, ABranchThatBuildsNothingFreesTheCellFirst) {
  const std::string text = compiled(R"(
    def f(xs: List, keep: fn<nat, bool>) -> List {
      h: nat = proj cons[0] xs  t: List = proj cons[1] xs
      yes: bool = apply keep(h)
      case yes
      | true { r: List = new cons(h, t)  ret r }
      | false { ret t }
    })");
  EXPECT_THAT(text, testing::ContainsRegex("false \\{\n *dec x[0-9]+\n"));
}

TEST(Reuse, ReachesAcrossAJoinPointButNotIntoALoop) {
  auto with_body = [](const std::string& end) {
    return compiled(R"(
      def f(xs: List, b: bool) -> List {
        t: List = proj cons[1] xs
        join j(n: nat) { r: List = new cons(n, t) )" +
                    end + R"( }
        case b | true { one: nat = 1  jump j(one) } | false { two: nat = 2  jump j(two) }
      })");
  };
  EXPECT_THAT(with_body("ret r"), HasSubstr("reset cons xs"));
  EXPECT_THAT(with_body("case b | true { ret r } | false { jump j(n) }"), Not(HasSubstr("reset")));
}

TEST(Reuse, ACellReleasedInOneBranchReachesTheJoinPoint) {
  EXPECT_THAT(
      compiled(R"(
    def f(xs: List, n: nat) -> List {
      join j(rest: List) { r: List = new cons(n, rest)  ret r }
      case xs | nil { jump j(xs) } | cons { t: List = proj cons[1] xs  jump j(t) }
    })"),
      AllOf(HasSubstr("reset cons xs"), HasSubstr("token<List> = hole"), HasSubstr("new cons(n, rest) in")));
}

TEST(ModuloConstructors, WorkAfterTheCallKeepsItsPlace) {
  EXPECT_THAT(compiled(R"(
    def f(xs: List, t: task<nat>) -> List {
      r: List = call f(xs, t)
      h: nat = prim task_get(t)
      c: List = new cons(h, r)
      ret c
    })"),
              HasSubstr("call f("));
}

constexpr const char* kPushTwice = R"(
def f(a: array<nat>, x: nat) -> Pair { b: array<nat> = prim array_push(a, x)  p: Pair = new mk(b, x)  ret p }
def caller(x: nat) -> Pair {
  a: array<nat> = array(x)
  p: Pair = call f(a, x)
  b: array<nat> = proj mk[0] p
  q: Pair = call f(b, x)
)";

TEST(Uniqueness, FollowsAnArrayThroughCallsAndTuples) {
  EXPECT_THAT(compiled(std::string(kPushTwice) + "ret q }"), HasSubstr("array_push(a, x) unique"));
}

TEST(Uniqueness, EndsWithASecondHolder) {
  EXPECT_THAT(compiled(std::string(kPushTwice) + "ret p }"), Not(HasSubstr("unique")));
}

TEST(Uniqueness, EndsAtACallThatOnlyBorrowsButSpawns) {
  EXPECT_THAT(compiled(R"(
    def size(a: array<nat>, u: unit) -> nat { n: nat = prim array_size(a)  ret n }
    def start(&a: array<nat>, p: nat) -> task<nat> {
      c: fn<unit, nat> = pap size(a)
      t: task<nat> = prim task_spawn(c, p)
      ret t
    }
    def f(x: nat) -> Pair {
      a: array<nat> = array(x)
      t: task<nat> = call start(a, x)
      b: array<nat> = prim array_push(a, x)
      n: nat = prim task_get(t)
      r: Pair = new mk(b, n)
      ret r
    })"),
              Not(HasSubstr("unique")));
}

TEST(StaticLiterals, ListsAndTablesBecomeConstantsButNotArraysThatAreUpdated) {
  EXPECT_THAT(
      compiled(
          "def f(u: unit) -> List { one: nat = 1  e: List = new nil  xs: List = new cons(one, e)  ret xs }"),
      Not(HasSubstr("new cons")));
  EXPECT_THAT(compiled("def f(i: nat) -> u8 { x: u8 = 7  a: array<u8> = array(x, x)  y: u8 = prim "
                       "array_get(a, i)  ret y }"),
              Not(HasSubstr("array(")));
  EXPECT_THAT(compiled("def f(y: u8) -> array<u8> { x: u8 = 7  a: array<u8> = array(x)  b: array<u8> = prim "
                       "array_push(a, y)  ret b }"),
              HasSubstr("array(x)"));
}

std::string in_place_error(const std::string& text) {
  ir::Program program = compile(text);
  for (ir::Function& function : program.functions) {
    function.lean_name = function.name;
    function.in_place = function.name == "f";
  }
  try {
    report::check_in_place(program);
  } catch (const CompileError& error) {
    return error.message;
  }
  return "";
}

TEST(InPlace, AcceptsReuseAndNamesTheCalleeThatAllocates) {
  EXPECT_EQ(in_place_error(kAppend), "");
  EXPECT_EQ(in_place_error(R"(
    def grow(x: nat, xs: List) -> List { r: List = new cons(x, xs)  ret r }
    def f(x: nat, xs: List) -> List { r: List = call grow(x, xs)  ret r })"),
            "`f` is marked in-place, but it calls `grow`, which allocates List.cons");
}

TEST(InPlace, RefusesAnUpdateOfWhatIsStillInUse) {
  EXPECT_EQ(in_place_error(R"(
    def f(a: array<nat>, i: nat) -> Pair {
      b: array<nat> = prim array_set(a, i, i)
      old: nat = prim array_get(a, i)
      r: Pair = new mk(b, old)
      ret r
    })"),
            "`f` is marked in-place, but it copies `a`, which is still in use");
}

}  // namespace
}  // namespace beans::rc
