-- Instances and polymorphic functions as static arguments, with run-time values inside them.

def firstOr [Inhabited α] (xs : List α) : α := xs.headD default

def withDefault (x : Nat) : Nat :=
  let _ : Inhabited Nat := ⟨x * 2⟩
  firstOr [] + firstOr [1]

@[reducible] def byKey (key : α → Nat) : Ord α := ⟨fun a b => compare (key a) (key b)⟩
def smallest [Ord α] (x : α) (xs : List α) : α := xs.foldl (fun m y => if compare y m == .lt then y else m) x
def nearest (target : Nat) := @smallest Nat (byKey fun n => (n - target) + (target - n))

-- The instance grows with each call, so it has to become a run-time record.
def flipped (order : Ord Nat) : Nat → Ordering
  | 0 => order.compare 1 2
  | n + 1 => flipped ⟨fun a b => order.compare b a⟩ n

def orders : List (Ord Nat) := [inferInstance, byKey (· % 3), byKey (100 - ·)]

def both (f : {α : Type} → List α → List α) : Nat → List Nat × List String
  | 0 => (f [1, 2, 3], f ["a", "b"])
  | n + 1 => both f n

structure Shape where
  name : String
  act : {α : Type} → List α → List α

def backwards : Shape := ⟨"backwards", List.reverse⟩

class Collection (γ : Type) where
  Item : Type
  items : γ → List Item
  describe : Item → String

instance : Collection String := ⟨Char, String.toList, toString⟩
instance : Collection Nat := ⟨Bool, fun n => [n > 1, n > 5], fun b => if b then "y" else "n"⟩

def describeAll [c : Collection γ] (x : γ) : List String := (c.items x).map c.describe

def wrapAround (n : Nat) : Fin (n + 1) := 7 + 5

def countIf (p : α → Prop) [DecidablePred p] : List α → Nat
  | [] => 0
  | x :: xs => (if p x then 1 else 0) + countIf p xs

def pairs [ToString α] (x : α) (depth : Nat) : String :=
  if depth = 0 then toString x else pairs (x, depth) (depth - 1)

def main (args : List String) : IO Unit := do
  let n := args.length + 4
  IO.println s!"{withDefault n} {nearest n 100 [1, 5, 9]} {flipped inferInstance (n + 97) == .gt}"
  IO.println (orders.map fun order => @smallest Nat order 5 [4, 9, 7])
  IO.println s!"{both List.reverse n} {both (fun xs => xs.take (n - 3)) 2}"
  let twice := fun {α : Type} (x : α) => (x, x, n)
  IO.println s!"{twice 'c'} {twice 1.5} {backwards.name} {backwards.act [1, 2]} {backwards.act ["x", "y"]}"
  IO.println s!"{describeAll "ab"} {describeAll n} {wrapAround n} {countIf (· > n) [3, 5, 8]} {pairs "p" 3}"
