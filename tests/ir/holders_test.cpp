// What closures may call and hold, and which types may hold a resource.
#include <gmock/gmock.h>

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/resources.h"
#include "compiler/ir/parse.h"

namespace beans::ir {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(ClosureKinds, AnApplicationEntersWhatItSaturatesAndWhatThatReturns) {
  const SourceFile file("test.lrc", R"(lrc 1 pure
    def add(a: nat, b: nat) -> nat { r: nat = prim nat_add(a, b)  ret r }
    def same(b: nat) -> nat { ret b }
    def pick(a: nat) -> fn<nat, nat> { c: fn<nat, nat> = pap same()  ret c }
    def test(two: fn<nat, nat, nat>, one: fn<nat, nat>, n: nat) -> nat {
      a: fn<nat, nat, nat> = pap add()
      p: fn<nat, nat, nat> = pap pick()
      half: fn<nat, nat> = apply two(n)
      r: nat = apply two(n, n)
      ret r
    })");
  const Program program = parse_fragment(file);
  const Function& test = program.functions.back();
  const ClosureKinds closures(program);
  auto callees = [&](size_t param, size_t count) {
    std::vector<std::string> names;
    for (FunctionId callee : closures.callees(test.type_of(test.params[param].var), count))
      names.push_back(program[callee].name);
    return names;
  };
  EXPECT_THAT(callees(0, 1), ElementsAre("pick"));
  EXPECT_THAT(callees(0, 2), ElementsAre("add", "same", "pick"));
  EXPECT_THAT(callees(1, 1), ElementsAre("add", "same"));
  EXPECT_THAT(closures.argument_counts(test.type_of(test.params[0].var)), ElementsAre(1, 2));
}

// The names of those among `parameters` that may hold a resource, in a program that also has `more`.
std::vector<std::string> resource_holders(const std::string& parameters, const std::string& more = "") {
  const SourceFile file("test.lrc", "lrc 1 pure data Log { mk(string, @handle) } " + more + " def test(" +
                                        parameters + ", u: unit) -> unit { ret u }");
  const Program program = parse_fragment(file);
  const std::vector<bool> holders = find_resource_holders(program);
  std::vector<std::string> names;
  for (const Variable& variable : program.functions.back().vars) {
    if (holders[variable.type.index]) names.push_back(variable.name);
  }
  return names;
}

TEST(Resources, AHandleCountsOnlyWhereAFileIsOpened) {
  EXPECT_THAT(resource_holders("logs: array<Log>"), IsEmpty());
  EXPECT_THAT(resource_holders("logs: array<Log>, names: array<string>", R"(
    def start(s: string, m: u8, w: world) -> @handle { h: @handle = prim handle_open(s, m, w)  ret h })"),
              ElementsAre("logs"));
}

TEST(Resources, AClosureOrThunkHoldsWhatItCapturesAndNotWhatItTakes) {
  EXPECT_THAT(resource_holders("takes: fn<@promise<nat>, nat>, captures: fn<unit, nat>, "
                               "delays: thunk<nat>, other: thunk<bool>",
                               R"(
    def zero(p: @promise<nat>, u: unit) -> nat { n: nat = 0  ret n }
    def delay(p: @promise<nat>) -> thunk<nat> {
      c: fn<unit, nat> = pap zero(p)  t: thunk<nat> = prim thunk_new(c)  ret t
    })"),
              ElementsAre("captures", "delays"));
}

}  // namespace
}  // namespace beans::ir
