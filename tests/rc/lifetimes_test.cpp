// Where `lifetimes` keeps a resource alive, and what it leaves alone.
#include <gmock/gmock.h>

#include "tests/rc/fixture.h"

namespace beans::rc {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kServer = R"(
data Server { mk(@promise<nat>, array<@promise<nat>>, nat) }
def main(s: Server, w: world) -> nat inline { r: nat = call f(s, w)  ret r }
)";

ir::Program with_lifetimes(const std::string& text) {
  ir::Program program = parse_pure(text);
  pipeline::finish_lowering(program, {.check = true});
  return program;
}

std::string marked(const std::string& function, const std::string& name = "f") {
  const ir::Program program = with_lifetimes(kServer + function);
  return ir::print(program, function_named(program, name));
}

TEST(Lifetimes, OtherTypesAndPureCodeStayAsTheyAre) {
  const std::string text = R"(
    data Server { mk(@promise<nat>, nat) }
    def size(s: Server) -> nat { n: nat = proj mk[1] s  ret n }
    def action(p: Pair, w: world) -> nat { n: nat = proj mk[1] p  ret n })";
  EXPECT_EQ(ir::print(with_lifetimes(text)), ir::print(parse_pure(text)));
}

TEST(Lifetimes, AReadOfOneFieldKeepsTheResourcesInTheOthers) {
  EXPECT_THAT(marked("def f(s: Server, w: world) -> nat { n: nat = proj mk[2] s  ret n }"),
              ContainsRegex("proj mk.0. s.*keep_alive.*proj mk.1. s.*keep_alive.*proj mk.2. s"));
}

TEST(Lifetimes, AFieldThatIsUpdatedGetsNoSecondHolder) {
  const std::string function = R"(
    def f(s: Server, w: world) -> nat {
      queue: array<@promise<nat>> = proj mk[1] s
      shorter: array<@promise<nat>> = prim array_pop(queue)
      n: nat = prim array_size(shorter)
      ret n
    })";
  EXPECT_THAT(marked(function), AllOf(HasSubstr("keep_alive"), Not(ContainsRegex("mk.1. s.*mk.1. s"))));
  EXPECT_THAT(marked(function, "main"), HasSubstr("call f(s, w)"));
}

std::string recursion_on(const std::string& next) {
  return R"(
    def f(s: Server, w: world) -> nat {
      n: nat = proj mk[2] s
      case n
      | 0 { zero: nat = 0  ret zero }
      | _ { other: Server = call open_server(w)  r: nat = call f()" +
         next + R"(, w)  ret r }
    }
    def open_server(w: world) -> Server { unreachable })";
}

TEST(Lifetimes, OnlyTheCallThatEntersARecursionHoldsItsArgument) {
  EXPECT_THAT(marked(recursion_on("s"), "main"), HasSubstr("call \"f holding\"(s, w)"));
  EXPECT_THAT(marked(recursion_on("s"), "f holding"), ContainsRegex("call f\\(s, w\\).*keep_alive\\(s,"));
  EXPECT_THAT(marked(recursion_on("s")), HasSubstr("call f(s, w)\n    ret r"));
}

TEST(Lifetimes, AnArgumentThatTheRecursionReplacesIsNotHeld) {
  EXPECT_THAT(marked(recursion_on("other"), "main"), HasSubstr("call f(s, w)"));
}

TEST(Lifetimes, NothingIsBuiltOnlyToBeKept) {
  ir::Program program = parse_pure(R"(
    data Job { mk(fn<unit, nat>, string) }
    def zero(p: @promise<nat>, u: unit) -> nat { n: nat = 0  ret n }
    def f(p: @promise<nat>, name: string, w: world) -> unit {
      c: fn<unit, nat> = pap zero(p)  job: Job = new mk(c, name)
      u: unit = prim keep_alive(job, w)
      ret u
    })");
  pipeline::run_passes(program, ir::Stage::Pure, {.check = true});
  EXPECT_THAT(
      ir::print(program, function_named(program, "f")),
      AllOf(HasSubstr("keep_alive(p, w)"), Not(HasSubstr("keep_alive(name")), Not(HasSubstr("pap "))));
}

}  // namespace
}  // namespace beans::rc
