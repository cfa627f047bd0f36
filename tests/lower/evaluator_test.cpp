// What the partial evaluator computes, and what it leaves as code.
#include "compiler/lower/type_forms.h"
#include "tests/lower/lowered.h"

namespace beans::lower {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string kSlow = "def slow (n : Nat) : Nat := n * n\n";

MATCHER(IsConstant, "") { return arg->is_constant(); }

TEST(Specialising, CompilesADefinitionOnceForEachType) {
  const Lowered lowered("def size (xs : List α) : Nat := xs.length\ndef unused := 1",
                        "size [n] + size [n, 1] + size args");
  EXPECT_THAT(lowered.functions_of("size"), SizeIs(2));
  EXPECT_THAT(lowered.functions_of("unused"), IsEmpty());
  EXPECT_FALSE(lowered.has_box());
}

TEST(Specialising, PassesOnlyTheRunTimePartsOfAnInstance) {
  const Lowered lowered(
      "def pick [Inhabited α] [ToString α] (b : Bool) : String := if b then toString (default : α) else \"\"",
      "let _ : Inhabited Nat := ⟨n⟩; pick (α := Nat) args.isEmpty");
  EXPECT_THAT(lowered.parameter_types("pick"), ElementsAre("nat", "bool"));
}

TEST(Specialising, ADefinitionTakesTheArgumentsOfItsUnfoldedType) {
  const Lowered lowered("def Adder := Nat → Nat\ndef adder (n : Nat) : Adder := Nat.add n", "adder n 1");
  EXPECT_THAT(lowered.parameter_types("adder"), ElementsAre("nat", "nat"));
}

TEST(Specialising, DropsALetThatIsNotUsed) {
  EXPECT_THAT(Lowered(kSlow, "let _unused := slow n; n").callers_of("slow"), IsEmpty());
}

TEST(Specialising, APolymorphicArgumentNeedsNoBox) {
  const Lowered lowered("def both (f : {α : Type} → List α → Nat) (n : Nat) := f [n] + f [true]",
                        "both List.length n");
  EXPECT_FALSE(lowered.has_box());
}

TEST(Specialising, PolymorphicRecursionEndsInABox) {
  const Lowered lowered("def nest (x : α) : Nat → Nat | 0 => 0 | k + 1 => nest (x, x) k", "nest n n");
  EXPECT_THAT(lowered.functions_of("nest"), SizeIs(1));
  EXPECT_TRUE(lowered.has_box());
}

TEST(Specialising, KeepsTheMarksThatConcernClosedTerms) {
  const Lowered lowered(
      "@[never_extract, inline] def fresh (n : Nat) : Nat := n + 1\n"
      "set_option compiler.extract_closed false in\n"
      "def kept (n : Nat) : List Nat := [n].map fun k => fresh k + n",
      "kept n");
  EXPECT_TRUE(lowered.functions_of("fresh").at(0)->never_extract);
  EXPECT_THAT(lowered.callers_of("fresh"), SizeIs(1));
  EXPECT_THAT(lowered.functions_of("kept"), SizeIs(2));
  for (const ir::Function* function : lowered.functions_of("kept")) EXPECT_FALSE(function->extracts_closed);
  EXPECT_TRUE(lowered.functions_of("main").at(0)->extracts_closed);
}

TEST(StaticResults, TheDataBesideATypeIsAConstant) {
  const Lowered lowered(kSlow +
                            "structure Game where\n  α : Type\n  score : Nat\n  best : Nat\n"
                            "def game : Game := let s := slow 3; ⟨Nat, s, s + 1⟩",
                        "game.score + game.best + n");
  EXPECT_THAT(lowered.callers_of("slow"), ElementsAre(IsConstant()));
  EXPECT_FALSE(lowered.has_box());
}

TEST(StaticResults, AFieldOfAClosedInstanceIsAConstant) {
  const Lowered lowered(kSlow +
                            "structure Sized (α : Type) where size : Nat\n"
                            "instance : Inhabited (Sized α) := ⟨⟨slow 3⟩⟩",
                        "(default : Sized Bool).size + (default : Sized Bool).size + n");
  EXPECT_THAT(lowered.callers_of("slow"), ElementsAre(IsConstant()));
}

TEST(StaticResults, ANamedInstanceIsComputedOnceForAllItsFields) {
  const Lowered lowered(kSlow +
                            "class Two where\n  one : Nat\n  other : Nat\n"
                            "def two (n : Nat) : Two := let s := slow n; ⟨s, s + 1⟩",
                        "let both := two n; both.one + both.other");
  EXPECT_THAT(lowered.callers_of("slow"), SizeIs(1));
}

TEST(StaticResults, AFieldThatIsNotUsedIsNotComputed) {
  const Lowered lowered(kSlow +
                            "class Two (n : Nat) where\n  one : Nat\n  other : Nat\n"
                            "instance : Two n := ⟨n, slow n⟩\ndef first (n : Nat) [Two n] := Two.one n",
                        "first n");
  EXPECT_THAT(lowered.callers_of("slow"), IsEmpty());
}

const std::string kHidden = "structure Hidden where\n  α : Type\n  items : Array α\n  step : α → α\n";

TEST(Layouts, OnlyTheTypesThatCrossHoldBoxes) {
  const Lowered lowered(kHidden +
                            "def sizes (a : Array Nat) (b : Array Bool) (f : Nat → Nat) (g : Nat → Bool) :=\n"
                            "  ([⟨Nat, a, f⟩] : List Hidden).length + b.size + (g 0).toNat",
                        "sizes #[n] #[true] (· + n) (· == n)");
  EXPECT_THAT(lowered.parameter_types("sizes"),
              ElementsAre("array<Box>", "array<bool>", "fn<Box, Box>", "fn<nat, bool>"));
}

TEST(Layouts, APromiseAndItsTaskAgree) {
  const Lowered lowered(
      "structure Job where\n  α : Type\n  task : Task α\n"
      "def jobs (p : IO.Promise Nat) : List Job := [⟨_, p.result?⟩]\n"
      "def count (p : Option (IO.Promise Nat)) := (p.map jobs).isSome",
      "count none");
  EXPECT_THAT(ir::print(lowered.program), testing::HasSubstr("promise<Box>"));
}

TEST(Layouts, NoBoxHidesAWorld) {
  ir::TypeTable types;
  const Boxing boxing{.box = types.declare_data("Box")};
  const ir::TypeId general = types.function(boxing.box, boxing.box);
  EXPECT_TRUE(
      may_be_same(types, boxing, general, types.function(ir::kNat, types.function(ir::kWorld, ir::kNat))));
  EXPECT_FALSE(may_be_same(types, boxing, general, types.function(ir::kWorld, ir::kNat)));
  EXPECT_FALSE(may_be_same(types, boxing, types.array(ir::kNat), types.array(ir::kInt)));
}

}  // namespace
}  // namespace beans::lower
