-- Namespaces, overloads, scoped and local instances, notations, and definitions that name each other.

namespace Geometry
structure Point (α : Type := Int) where
  x : α
  y : α
  deriving Repr, BEq

def origin : Point := ⟨0, 0⟩
protected def Point.map (f : α → β) (p : Point α) : Point β := { p with x := f p.x, y := f p.y }
scoped instance [Add α] : Add (Point α) := ⟨fun a b => ⟨a.x + b.x, a.y + b.y⟩⟩
scoped notation "‖" p "‖" => Int.natAbs (Point.x p) + Int.natAbs (Point.y p)

def List.second (xs : List Nat) := xs.getD 1 0
def useSecond := List.second [4, 5]
end Geometry

inductive Token | num (n : Nat) | plus | name (s : String)
inductive Value | num (n : Int) | none

open Token Value in
def evaluate : Token → Value
  | Token.num n => num n
  | plus | name _ => Value.none

@[match_pattern] def Token.zero : Token := .num 0

def Token.describe : Token → String
  | .zero => "zero"
  | .num (n := k) => s!"number {k}"
  | .name .. => "name"
  | _ => "other"

section
variable {σ : Type} [BEq σ] (wanted : σ)

def count : List σ → Nat
  | [] => 0
  | x :: xs => (if x == wanted then 1 else 0) + count xs

inductive Zipper where
  | top
  | step (here : σ) (rest : Zipper)

local instance : ToString Token := ⟨Token.describe⟩
def shown := s!"{Token.zero} {Token.num 3} {Token.name ""}"
end

def Zipper.depth : @Zipper σ → Nat
  | .top => 0
  | .step _ rest => rest.depth + 1

def Meters := Nat deriving Repr, Inhabited, BEq
def Meters.of (n : Nat) : Meters := n
def Stack (α : Type) := List α
def Stack.empty : Stack α := []
def Stack.push (s : Stack α) (x : α) : Stack α := x :: s

def collatz (n : Nat) : Nat := go n 0 1000
where
  go (n steps : Nat) : Nat → Nat
    | 0 => steps
    | fuel + 1 => if n ≤ 1 then steps else go (next n) (steps + 1) fuel
  next (n : Nat) := if n % 2 = 0 then n / 2 else 3 * n + 1

def IsEven (n : Nat) : Prop := n % 2 = 0
instance (n : Nat) : Decidable (IsEven n) := by unfold IsEven; infer_instance

inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | one (x) : Sorted [x]

structure Config where
  verbose := false
  depth : Nat := 3
  scale := 1.5
  label := s!"depth {depth}"
  onError (message : String) : IO Unit := IO.println message

class Shape (α : Type) where
  sides : Nat
  area : α → Float

instance : Shape Float := { sides := 4, area := fun s => s * s }

opaque hidden : Nat
opaque answer : Nat := 42

def Function.twice (f : α → α) := f ∘ f

open Geometry in
def main : IO Unit := do
  let p := origin + ⟨3, -4⟩
  IO.println s!"{repr p} {‖p‖} {repr (p.map (· > 0 : Int → Bool))} {useSecond} {[7, 8].second}"
  if let .num n := evaluate (.num 3) then IO.println n
  IO.println s!"{count 'a' "banana".toList} {shown} {(Zipper.step 1 .top).depth}"
  IO.println s!"{repr (Meters.of 3)} {repr (default : Meters)} {((Stack.empty.push 1).push 2).length}"
  IO.println s!"{collatz 27} {collatz.next 5} {(List.range 5).filter (IsEven ·)}"
  let config : Config := { depth := 7 }
  config.onError s!"{config.verbose} {config.scale} {config.label}"
  IO.println s!"{Shape.sides Float} {Shape.area 1.5} {hidden} {answer} {Nat.succ.twice 1}"
