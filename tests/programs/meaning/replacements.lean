-- `csimp` and `implemented_by` hold for the code after them. The two sides differ here, to show which ran.
set_option linter.unusedVariables false
set_option warn.sorry false

@[noinline] def slow (n : Nat) := s!"slow {n}"
@[noinline] def fast (n : Nat) := s!"fast ({slow n})"
@[noinline] def faster (n : Nat) := s!"faster {n}"
@[noinline] def early (n : Nat) := slow n ++ "."
@[inline] def earlyInline (n : Nat) := slow n ++ "."
@[macro_inline] def earlyMacro (n : Nat) := slow n ++ "."
structure Job where
  label : String := slow 7

@[csimp] theorem slow_eq : @slow = @fast := sorry
@[noinline] def between (n : Nat) := [n].map slow ++ [earlyInline n, earlyMacro n, ({} : Job).label]
theorem fast_eq : fast = faster := sorry
attribute [csimp] fast_eq
@[noinline] def oneStepOnly (n : Nat) := [slow n, fast n]

section Reach
@[noinline] def plain (n : Nat) := s!"plain {n}"
@[noinline] def other (n : Nat) := s!"other {n}"
theorem plain_eq : (@plain) = (@other) := sorry
section
attribute [local csimp] plain_eq
@[noinline] def inSection (n : Nat) := plain n
end
attribute [local csimp] plain_eq in
@[noinline] def inCommand (n : Nat) := go n where go (k : Nat) := plain k
@[noinline] def afterSection (n : Nat) := plain n
namespace Quick
@[scoped csimp] axiom plain_is_other : @plain = @other
end Quick
@[noinline] def Quick.inside (n : Nat) := plain n
open Quick in
@[noinline] def opened (n : Nat) := plain n
end Reach

-- Polymorphic functions, the library's, and those that have no code of their own.
def twice.{u} {α : Type u} (xs : List α) : List α := xs ++ xs
@[csimp] theorem reverse_eq.{u} : @List.reverse.{u} = @twice.{u} := sorry
noncomputable def chosen (n : Nat) : Nat := Classical.choice ⟨n⟩
def computed (n : Nat) : Nat := n + 40
@[csimp] theorem chosen_eq : chosen = computed := sorry

-- Types still see the original.
def width := 2
@[irreducible] def hiddenWidth := 2
@[csimp] theorem width_eq : @width = @hiddenWidth := sorry
def Row : Nat → Type | 2 => String | _ => Unit
def row : Row width := "row"

structure Key where
  n : Nat
instance keysByValue : BEq Key := ⟨fun a b => a.n == b.n⟩
@[reducible] def keysByParity : BEq Key := ⟨fun a b => a.n % 2 == b.n % 2⟩
structure Bag (α : Type) [BEq α] where
  items : List α
@[noinline] def Bag.has [BEq α] (bag : Bag α) (a : α) := bag.items.contains a
@[noinline] def keys (n : Nat) : Bag Key := ⟨[⟨n⟩]⟩
@[csimp] theorem keys_eq : @keysByValue = @keysByParity := sorry

namespace Implemented

@[noinline] def spec (n : Nat) := n + 1
@[noinline] def checked (n : Nat) := spec n + 100
@[noinline] def before (n : Nat) := spec n * 2
@[inline] def beforeInline (n : Nat) := spec n * 2
class Step where
  step : Nat → Nat
instance : Step := ⟨spec⟩
attribute [implemented_by checked] spec

unsafe def secretImpl {α : Type} (xs : List α) : Nat := xs.length
@[implemented_by secretImpl] opaque secret {α : Type} (xs : List α) : Nat
@[implemented_by secret] def chained {α : Type} (xs : List α) : Nat := 0
def five := 5
@[implemented_by five] abbrev six := 6
@[implemented_by checked, macro_inline] def expanded (n : Nat) := n
@[inline] def unfolded (n : Nat) := n * 3 + 1
attribute [implemented_by checked] unfolded
@[implemented_by withHelper.quick] def withHelper (n : Nat) := go n
where
  @[implemented_by checked] go (k : Nat) : Nat := k
  quick (k : Nat) : Nat := go k + 1000

class Size where
  size : Nat
@[reducible] def large : Size := ⟨9⟩
@[implemented_by large] instance : Size := ⟨1⟩

structure Point where
  x : Nat
  y : Nat
def wrongX (p : Point) := p.y
attribute [implemented_by wrongX] Point.x
inductive Shape | dot (n : Nat) | line (n : Nat)
  deriving Repr
@[noinline] def asLine (n : Nat) : Shape := .line (n + 1)
attribute [implemented_by asLine] Shape.dot

def report (n : Nat) : IO Unit := do
  IO.println [before n, beforeInline n, Step.step n, spec n, secret [n], chained ["a", "b"], six]
  IO.println [expanded n, unfolded n, withHelper n, Size.size, (Point.mk n 2).x]
  IO.println (repr (Shape.dot n))

end Implemented

def main (args : List String) : IO Unit := do
  let n := args.length
  IO.println (early n :: between n ++ oneStepOnly n)
  IO.println [inSection n, inCommand n, afterSection n, Quick.inside n, opened n]
  IO.println s!"{[n, 1].reverse} {["a"].reverse} {chosen n} {width} {String.length row} {(keys n).has ⟨2⟩}"
  Implemented.report n
