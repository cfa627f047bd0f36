// Effects, folding, and the analyses that the stages share.
#include <gmock/gmock.h>

#include <algorithm>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/reach.h"
#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/ir/analysis/updates.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/parse.h"

namespace beans::ir {
namespace {

using testing::ElementsAre;

// A program whose last function is the one in question.
struct Analysed {
  explicit Analysed(const std::string& text)
      : file("test.lrc", "lrc 1 pure " + text), program(parse_fragment(file)) {}

  const Function& function() const { return program.functions.back(); }
  VarId var(std::string_view name) const {
    return VarId(std::ranges::find(function().vars, name, &Variable::name) - function().vars.begin());
  }
  const Instr& instr(std::string_view name) const { return *Definitions(function()).of(var(name)); }
  TypeId type(std::string_view name) const { return function().type_of(var(name)); }

  SourceFile file;
  Program program;
};

TEST(Primitives, EachRowIsFoundUnderItsOwnName) {
  for (const Primitive& row : all_primitives()) EXPECT_EQ(&primitive(find_primitive(row.name).value()), &row);
  EXPECT_EQ(primitive(Prim::u16_xor).name, "u16_xor");
  EXPECT_EQ(find_primitive("nat_frobnicate"), std::nullopt);
}

TEST(Primitives, SignaturesGiveEffectsAndTraits) {
  EXPECT_TRUE(primitive(Prim::path_remove_file).has(kActs));
  EXPECT_FALSE(primitive(Prim::string_append).has(kActs));
  EXPECT_TRUE(primitive(Prim::u64_mul).has(kConstantTime));
  EXPECT_FALSE(primitive(Prim::nat_mul).has(kConstantTime));
}

TEST(Effects, SortInstructionsByWhatMayBeDoneToThem) {
  const Analysed code(R"(data Pair { mk(nat, nat) }
    def f(n: nat, a: array<nat>, g: fn<world, nat>, h: fn<nat, nat>, w: world) -> nat {
      pair: Pair = new mk(n, n)  size: nat = prim array_size(a)  text: string = prim nat_to_string(n)
      more: array<nat> = prim array_push(a, n)  acted: nat = apply g(w)  pure: nat = apply h(n)
      told: nat = prim debug_report(text, n)  ret n })");
  const auto classes = [&](std::string_view name) {
    const Effects effects = effects_of(code.instr(name));
    return std::vector{effects.is_free(), effects.only_reads(), effects.only_computes(),
                       must_run(code.function(), code.instr(name))};
  };
  EXPECT_THAT(classes("pair"), ElementsAre(true, true, true, false));
  EXPECT_THAT(classes("size"), ElementsAre(false, true, true, false));
  EXPECT_THAT(classes("text"), ElementsAre(false, false, true, false));
  EXPECT_THAT(classes("more"), ElementsAre(false, false, false, false));
  EXPECT_THAT(classes("pure"), ElementsAre(false, false, false, false));
  EXPECT_THAT(classes("acted"), ElementsAre(false, false, false, true));
  EXPECT_THAT(classes("told"), ElementsAre(false, false, false, true));
}

TEST(Fold, WrapsWordsAndLeavesWhatItCannotKnow) {
  const Instr zero{.text = "0"};
  const Instr word{.bits = 200};
  EXPECT_EQ(fold(Prim::u8_add, {&word, &word}, kU8)->bits, 144);
  EXPECT_EQ(fold(Prim::u8_add, {&word, nullptr}, kU8), std::nullopt);
  EXPECT_EQ(fold(Prim::i8_lt, {&word, &word}, kBool), std::nullopt);
  EXPECT_EQ(fold(Prim::f64_cbrt, {&word}, kF64), std::nullopt);
  EXPECT_EQ(integer_literal("-1", kU16).bits, 65535);
  EXPECT_EQ(fold_identity(Prim::nat_add, {&zero, nullptr}), 1);
  EXPECT_EQ(fold_identity(Prim::nat_sub, {&zero, nullptr}), std::nullopt);
}

TEST(Definitions, TellLoopsFromOtherJoinPoints) {
  const Analysed code(R"(def f(n: nat) -> nat {
    join done(r: nat) { ret r }  join turn(i: nat) { case i | 0 { jump done(i) } | _ { jump turn(n) } }  jump turn(n) })");
  EXPECT_THAT(find_loops(code.function()), ElementsAre(false, true));
  EXPECT_EQ(Definitions(code.function()).of(code.var("i")), nullptr);
}

TEST(Types, RecursionAndContentsAreFoundThroughOtherTypes) {
  const Analysed code(
      R"(data Tree { leaf, node(Twins) } data Twins { mk(Tree, Tree) } data Job { mk(array<task<Tree>>) }
    def f(tree: Tree, twins: Twins, job: Job, maker: fn<nat, Job>) -> Tree { ret tree })");
  const TypeTable& types = code.program.types;
  EXPECT_TRUE(is_recursive(types, code.type("twins")));
  EXPECT_FALSE(is_record(types, code.type("twins")));
  EXPECT_TRUE(is_record(types, code.type("job")));
  const std::vector<bool> holds = types_holding(types, [](TypeKind kind) { return kind == TypeKind::Task; });
  EXPECT_TRUE(holds[code.type("job").index]);
  EXPECT_FALSE(holds[code.type("tree").index]);
  EXPECT_FALSE(holds[code.type("maker").index]);
}

TEST(Calls, OnlyTailCallsFormAGroupAndPanicsAreFoundInCallees) {
  const Analysed code(R"(def even(n: nat) -> nat { r: nat = call odd(n)  ret r }
    def odd(n: nat) -> nat { case n | 0 { r: nat = call even(n)  ret r } | _ { s: nat = call fail(n)  ret n } }
    def fail(n: nat) -> nat { r: nat = call report(n)  ret r }
    def report(n: nat) -> nat { t: string = "no"  r: nat = prim debug_report(t, n)  s: nat = call even(r)  ret r })");
  const Components groups = tail_call_groups(code.program);
  EXPECT_EQ(groups.of[0], groups.of[1]);
  EXPECT_NE(groups.of[0], groups.of[3]);
  EXPECT_TRUE(find_panics(code.program)[3]);
  EXPECT_FALSE(find_panics(code.program)[1]);
}

TEST(Reach, FollowsClosuresByTheirTypes) {
  const Analysed code(R"(def wait(t: task<nat>, u: unit) -> nat { r: nat = prim task_get(t)  ret r }
    def double(n: nat) -> nat { r: nat = prim nat_add(n, n)  ret r }
    def spin(n: nat) -> nat { r: nat = call spin(n)  ret r }
    def f(t: task<nat>, n: nat, u: unit) -> nat {
      g: fn<unit, nat> = pap wait(t)  h: fn<nat, nat> = pap double()  lazy: thunk<nat> = prim thunk_new(g)
      direct: nat = apply g(u)  other: nat = apply h(n)  forced: nat = prim thunk_get(lazy)
      cheap: nat = call double(n)  endless: nat = call spin(n)  ret n })");
  const Reach reach(code.program);
  EXPECT_TRUE(reach.may_wait_for_task(code.function(), code.instr("direct")));
  EXPECT_TRUE(reach.may_wait_for_task(code.function(), code.instr("forced")));
  EXPECT_FALSE(reach.may_wait_for_task(code.function(), code.instr("other")));
  EXPECT_FALSE(reach.is_costly(code.instr("cheap")));
  EXPECT_TRUE(reach.is_costly(code.instr("endless")));
}

TEST(Updates, ReachBackThroughFieldsCallsAndReferences) {
  const Analysed code(R"(data Box { mk(array<nat>, string) }
    def grow(b: Box, n: nat) -> array<nat> { a: array<nat> = proj mk[0] b  c: array<nat> = prim array_push(a, n)  ret c }
    def f(box: Box, read: array<nat>, stored: array<nat>, cell: ref<array<nat>>, text: string, n: nat, w: world) -> string {
      grown: array<nat> = call grow(box, n)  size: nat = prim array_size(read)
      u: unit = prim ref_set(cell, stored, w)  ret text })");
  const Updates updates(code.program);
  const std::vector<Updates::Kinds> later = updates.later_in(code.function());
  const Updates::Kinds arrays = updates.within(code.type("read"));
  EXPECT_EQ(updates.by(code.function(), code.instr("grown"), 0), arrays);
  EXPECT_EQ(later[code.var("box").index], arrays);
  EXPECT_EQ(later[code.var("read").index], 0);
  EXPECT_EQ(later[code.var("stored").index], arrays);
  EXPECT_EQ(later[code.var("text").index], updates.within(kString));
  EXPECT_NE(arrays, updates.within(kString));
}

}  // namespace
}  // namespace beans::ir
