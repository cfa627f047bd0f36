-- A `def` may name the type of a polymorphic function, whose implicit parameters are then bound unseen.
def Church := {α : Type} → (α → α) → α → α
def three : Church := fun s z => s (s (s z))
def succ (n : Church) : Church := fun s z => s (n s z)
def times (m n : Church) : Church := fun s => m (n s)

def Lens (σ α : Type) := {f : Type → Type} → [Functor f] → (α → f α) → σ → f σ
def first : Lens (Nat × String) Nat := fun change (a, b) => (·, b) <$> change a

def main : IO Unit := do
  IO.println (times three (succ three) (· + 1) 0, succ three ("a" ++ ·) "")
  IO.println (first (f := Option) (fun n => some (n + 1)) (1, "x"))
