// The expected types are the ones that Lean 4.33 infers.
#include <gtest/gtest.h>

#include "tests/elab/elaborated.h"

namespace beans::elab {
namespace {

struct Inference {
  const char* name;
  const char* source;
  const char* type_of_f;
};

constexpr Inference kInferences[] = {
    {"NumeralsDefaultToNat", "def f := 1 + 2", "Nat"},
    {"NegationDefaultsToInt", "def f := 2 * -1", "Int"},
    {"DecimalsDefaultToFloat", "def f := 1 + 0.5", "Float"},
    {"LeavesWiden", "def f (a : Nat) (b : Int) := a - 1 + b", "Nat → Int → Int"},
    {"ExponentKeepsItsType", "def f (x : Int) := x ^ 2", "Int → Int"},
    {"LaterUseTypesANumeral", "def f := let x := 0; (x, (x : Int))", "Int × Int"},
    {"IndexingByANumeralAppliesDefaults", "def f (a : Array Nat) := let x := 0; (a[0]!, x, (x : Int))",
     "Array Nat → Nat × Nat × Int"},
    {"ReceiverTypeArrivesLate", "def f := (fun s => s.length) \"text\"", "Nat"},
    {"PushTypesAnEmptyArray", "def f := Id.run do\n  let mut a := #[]\n  a := a.push 'c'\n  return a",
     "Array Char"},
    {"VariablesAreBoundAutomatically", "def f (x : α) := [x]", "{α : Type} → α → List α"},
    {"OnlyUsedSectionVariablesAreTaken", "variable (a : Nat) (b : String)\ndef f := b", "String → String"},
    {"SectionVariablesSkipRecursiveCalls",
     "variable (s : String)\ndef f : Nat → String | 0 => s | n + 1 => f n", "String → Nat → String"},
    {"MonadComesFromTheFirstAction", "def f := do\n  IO.println 1\n  return 'c'", "IO Char"},
    {"LoopBodyDecidesTheMonad", "def f := do\n  for (a, b) in [(\"x\", 1)] do IO.println (a.length + b)",
     "IO Unit"},
    {"AHypothesisDeterminesASize", "def f (n : Nat) (h : n > 0) := (Fin.mk 0 h).val",
     "(n : Nat) → n > 0 → Nat"},
    {"MixedOperatorsKeepTheirResult",
     "structure P\ninstance : HAdd P Nat Nat := ⟨fun _ n => n⟩\ndef f (p : P) := p + 1 + 2", "P → Nat"},
    {"AUniformIndexIsAParameter",
     "inductive L : Type → Type | nil : L α | cons : α → L α → L α\ndef f := L.cons 'a' .nil", "L Char"},
    {"ADefaultSeesItsAutomaticVariables",
     "class C (t : Type → Type) where\n  size (x : t α) : Nat := ([] : List α).length\ninstance : C List := "
     "{}\ndef f := C.size [1]",
     "Nat"},
    {"PredicatesBecomeTests", "def f (p : Nat → Prop) [DecidablePred p] := [1].filter p",
     "(p : Nat → Prop) → [DecidablePred p] → List Nat"},
    {"ANatPatternMatchesAnInt", "def f (i : Int) := match i with | (n : Nat) => n | _ => 0", "Int → Nat"},
    {"AnArrayMatchesAsItsList", "def f (a : Array Char) := match a with | ⟨[_, c]⟩ => c | _ => 'x'",
     "Array Char → Char"},
    {"AConditionalPropositionIsDecided",
     "def f (up : Bool) (a b : Nat) := [a].all fun x => if up then x < b else x > b",
     "Bool → Nat → Nat → Bool"},
    {"AConditionalPropositionIsACondition",
     "def f (up : Bool) (a b : Nat) := if (if up then a < b else a > b) then 'y' else 'n'",
     "Bool → Nat → Nat → Char"},
    {"SizesAreSolved", "def g {n : Nat} (_ : Fin (n + 1)) := Fin.last n\ndef f := (g (0 : Fin 5)).val",
     "Nat"},
    {"OverloadsGoByType",
     "def A.g (n : Nat) := n\ndef B.g (s : String) := s.front\nopen A B\ndef f := g \"\"", "Char"},
    {"MissingArgumentsBecomeParameters", "def g (a : Nat) (b : Char) := (a, b)\ndef f := g (b := 'c')",
     "Nat → Nat × Char"},
};

class Inferences : public testing::TestWithParam<Inference> {};

TEST_P(Inferences, AgreeWithLean) {
  EXPECT_EQ(Elaborated(GetParam().source).type_of("f"), GetParam().type_of_f);
}

INSTANTIATE_TEST_SUITE_P(Types, Inferences, testing::ValuesIn(kInferences),
                         [](const auto& inference) { return inference.param.name; });

}  // namespace
}  // namespace beans::elab
