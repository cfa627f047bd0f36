-- Polymorphic functions and types as arguments: all of them must be known at compile time.

namespace Numerals
def Church := ∀ α : Type, (α → α) → α → α
def two : Church := fun _ f x => f (f x)
def mul (a b : Church) : Church := fun α f => a α (b α f)
def run : IO Unit := IO.println (mul two (mul two two) Nat (· + 1) 0)
end Numerals

namespace Regions
def sumST (n : Nat) : Nat := runST fun σ => do
  let r : ST.Ref σ Nat ← ST.mkRef 0
  for i in [0:n] do r.modify (· + i)
  r.get
def run : IO Unit := IO.println (sumST 10)
end Regions

namespace Effects
inductive Free (f : Type → Type) (α : Type) where
  | pure : α → Free f α
  | op : f Nat → (Nat → Free f α) → Free f α
def Free.bind : Free f α → (α → Free f β) → Free f β
  | .pure a, k => k a
  | .op o c, k => .op o fun n => (c n).bind k
instance : Monad (Free f) := { pure := .pure, bind := Free.bind }
def Free.run [Monad m] (h : {β : Type} → f β → m β) : Free f α → m α
  | .pure a => Pure.pure a
  | .op o c => do let n ← h o; (c n).run h
def prog : Free Option Nat := do let a ← .op (some 2) .pure; let b ← .op (some 3) .pure; return a * b
def run : IO Unit := do IO.println (← prog.run (m := IO) fun o => match o with | some x => pure x | none => throw (IO.userError "n"))
end Effects

namespace Packages
class Shape (α : Type) where
  area : α → Float
structure AnyShape where
  {α : Type}
  [inst : Shape α]
  val : α
instance : Shape Float := ⟨fun r => r * r⟩
def AnyShape.area (s : AnyShape) := s.inst.area s.val
def run : IO Unit := IO.println (AnyShape.area ⟨(2.0 : Float)⟩)
end Packages

namespace Lenses
structure Lens (s a : Type) where
  get : s → a
  set : a → s → s
def VL (s a : Type) := {f : Type → Type} → [Functor f] → (a → f a) → s → f s
def fstL : VL (α × β) α := fun {_} _ g (a, b) => (·, b) <$> g a
def over (l : VL s a) (f : a → a) (x : s) : s := l (f := Id) f x
def pickId (b : Bool) : {α : Type} → α → α → α := if b then fun x _ => x else fun _ y => y
def useP (f : {α : Type} → α → α → α) := (f 1 2, f "a" "b")
def run (a : List String) : IO Unit := do
  IO.println (over fstL (· + 1) (1, "x"))
  IO.println (pickId a.isEmpty 1 2)
  IO.println (useP (pickId a.isEmpty))
end Lenses

def main (args : List String) : IO Unit := do
  Numerals.run
  Regions.run
  Effects.run
  Packages.run
  Lenses.run args
