// Where polls stand, shown on the IR.
#include <gmock/gmock.h>

#include "tests/rc/fixture.h"

namespace beans::rc {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSpawn = R"(
def start(c: fn<unit, nat>, p: nat) -> task<nat> { t: task<nat> = prim task_spawn(c, p)  ret t }
def other(x: u64) -> u64 { ret x }
)";

// The function `f` in a program that spawns. Whatever it is, a second run of the pass must change nothing.
std::string polled(const std::string& text) {
  ir::Program program = compile(text + kSpawn, {"base-cases"});
  const std::string first = ir::print(program);
  pipeline::run_passes(program, ir::Stage::Rc, {.check = true});
  EXPECT_EQ(ir::print(program), first);
  return ir::print(program, function_named(program, "f"));
}

auto runs_in_strips() { return AllOf(HasSubstr("u32 = 1024"), ContainsRegex("\\| 0 \\{\n *poll\n")); }
auto polls_before(const std::string& line) { return ContainsRegex("poll\n *" + line); }
auto polls_each_turn() { return AllOf(HasSubstr("poll\n"), Not(HasSubstr("1024"))); }

constexpr const char* kSpin = "def f(x: u64) -> u64 { y: u64 = prim u64_not(x)  r: u64 = call f(y)  ret r }";

TEST(Polls, StandOnlyInProgramsThatSpawn) {
  EXPECT_THAT(compiled(kSpin), Not(HasSubstr("poll")));
  EXPECT_THAT(polled(kSpin), runs_in_strips());
}

TEST(Polls, AWalkOverAListRunsInStrips) {
  EXPECT_THAT(polled(R"(
    def f(xs: List) -> bool {
      case xs | nil { b: bool = true  ret b } | cons { t: List = proj cons[1] xs  r: bool = call f(t)  ret r }
    })"),
              AllOf(runs_in_strips(), Not(HasSubstr("poll(big)")), Not(HasSubstr("inc "))));
}

TEST(Polls, AnIndexBoundsNothingAndMayBeBig) {
  EXPECT_THAT(polled(R"(
    def f(tape: array<bool>, from: nat) -> nat {
      join loop(i: nat) {
        one: nat = 1
        b: bool = prim array_get(tape, i)
        case b
        | true { left: nat = prim nat_sub(i, one)  jump loop(left) }
        | false { right: nat = prim nat_add(i, one)  jump loop(right) }
      }
      jump loop(from)
    })"),
              AllOf(runs_in_strips(), HasSubstr("poll(big)")));
}

TEST(Polls, ATurnThatDoesLongWorkPolls) {
  EXPECT_THAT(polled("def f(x: u64) -> u64 { y: u64 = call other(x)  r: u64 = call f(y)  ret r }"),
              polls_each_turn());
  EXPECT_THAT(polled("def f(x: nat) -> nat { y: nat = prim nat_pow(x, x)  r: nat = call f(y)  ret r }"),
              polls_each_turn());
}

TEST(Polls, AnUpdateIsLongIfItMayCopyInEachTurn) {
  const auto loop = [](const std::string& next) {
    return polled(
        "def f(a: array<u64>, last: array<u64>, x: u64) -> u64 {"
        "  b: array<u64> = prim array_push(a, x)  r: u64 = call f(" +
        next + ", x)  ret r }");
  };
  EXPECT_THAT(loop("a, b"), polls_each_turn());
  EXPECT_THAT(loop("b, last"), runs_in_strips());
}

TEST(Polls, ARareCallDoesNotCostTheOtherTurnsAPoll) {
  EXPECT_THAT(polled(R"(
    def f(x: u64, rare: bool) -> u64 {
      join next(z: u64) { r: u64 = call f(z, rare)  ret r }
      case rare | true { y: u64 = call other(x)  jump next(y) } | false { jump next(x) }
    })"),
              AllOf(runs_in_strips(), ContainsRegex("call other\\(x[^\n]*\n *poll\n")));
}

TEST(Polls, ALoopAroundShortLoopsPolls) {
  EXPECT_THAT(polled(R"(
    def f(x: u64) -> u64 {
      join outer(a: u64) {
        join inner(b: u64) { case b | 0 { jump outer(a) } | _ { c: u64 = prim u64_log2(b)  jump inner(c) } }
        jump inner(a)
      }
      jump outer(x)
    })"),
              AllOf(runs_in_strips(), polls_before("jump j0")));
}

TEST(Polls, OnlyARangeThatRisesToAFixedStopTestsALimitInsteadOfACount) {
  const auto loop = [](const std::string& step, const std::string& next) {
    return polled(
        "def f(i: nat, stop: nat) -> nat { b: bool = prim nat_lt(i, stop)  case b | false { ret i }"
        "| true { step: nat = " +
        step + "  j: nat = prim nat_add(i, step)  r: nat = call f(" + next + ")  ret r } }");
  };
  EXPECT_THAT(loop("2", "j, stop"),
              AllOf(HasSubstr("u64 = 1024"), polls_before("r:"), Not(HasSubstr("u32_sub"))));
  EXPECT_THAT(loop("0", "j, stop"), runs_in_strips());
  EXPECT_THAT(loop("1", "j, i"), runs_in_strips());
  EXPECT_THAT(loop("1", "stop, j"), runs_in_strips());
}

std::string recursion_then(const std::string& step) {
  return polled("def f(x: u64) -> u64 { case x | 0 { ret x } | _ { y: u64 = call f(x)  z: u64 = " + step +
                "  s: u64 = prim u64_add(y, z)  ret s } }");
}

TEST(Polls, ARecursionPollsOnceAfterItsBaseCase) {
  EXPECT_THAT(recursion_then("call f(y)"),
              AllOf(polls_before("y: u64 = call f"), HasSubstr("0 {\n    ret x"), Not(polls_before("z:"))));
}

TEST(Polls, ARecursionThatUnwindsPollsBeforeLongWork) {
  EXPECT_THAT(recursion_then("call other(y)"), polls_before("z:"));
  EXPECT_THAT(recursion_then("prim u64_not(y)"), Not(polls_before("z:")));
}

TEST(Polls, CyclesMayGoThroughOtherFunctionsClosuresTasksAndThunks) {
  const auto through = [](const std::string& steps) {
    return polled("def f(x: u64, u: unit) -> u64 { c: fn<unit, u64> = pap f(x)  " + steps + "  ret r }" +
                  "def g(x: u64, u: unit) -> u64 { r: u64 = call f(x, u)  ret r }");
  };
  EXPECT_THAT(through("r: u64 = call g(x, u)"), polls_before("r:"));
  EXPECT_THAT(through("r: u64 = apply c(u)"), polls_before("r:"));
  EXPECT_THAT(through("t: thunk<u64> = prim thunk_new(c)  r: u64 = prim thunk_get(t)"), HasSubstr("poll\n"));
  EXPECT_THAT(through("p: nat = 0  t: task<u64> = prim task_spawn(c, p)  r: u64 = prim task_get(t)"),
              polls_before("t:"));
}

TEST(Polls, CallsThatDoubleAtEachLevelPollWithoutACycle) {
  const auto tower = [](int levels) {
    std::string text;
    std::string below = "other";
    for (int level = 1; level <= levels; ++level) {
      const std::string name = level == levels ? "f" : "g" + std::to_string(level);
      text += "def " + name + "(x: u64) -> u64 {";
      text += "  y: u64 = call " + below + "(x)";
      text += "  z: u64 = call " + below + "(y)  ret z }";
      below = name;
    }
    return polled(text);
  };
  EXPECT_THAT(tower(5), Not(HasSubstr("poll")));
  EXPECT_THAT(tower(12), polls_before("y:"));
}

}  // namespace
}  // namespace beans::rc
