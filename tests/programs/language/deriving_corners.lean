-- Derived instances of mutual, nested, parameterised and dependent types, with Lean's hashes and layout.

mutual
inductive Expr (α : Type) where
  | block (body : List (Stmt α)) (result : Expr α)
  | value (x : α)
  deriving Repr, BEq, Hashable, Inhabited
inductive Stmt (α : Type) where
  | run (e : Expr α)
  | branch (arms : Array (Nat × Option (Stmt α)))
  deriving Repr, BEq, Hashable, Inhabited
end

mutual
inductive Even | zero | succ (n : Odd) deriving DecidableEq, Ord, Repr
inductive Odd | succ (n : Even) deriving DecidableEq, Ord, Repr
end

inductive Suit | clubs | «red hearts» | spades deriving DecidableEq, Hashable, Repr, Nonempty

structure Bounded (n : Nat) where
  digit : Fin n
  count : Nat
  positive : count > 0
  deriving Repr, DecidableEq, Hashable, Ord

structure Bag (α : Type) [BEq α] where
  items : List α
  größe : Nat := items.length + 1
  deriving Repr, Inhabited

structure Base where
  id : Nat := 7
  name : String
  deriving Repr, Inhabited, Hashable, DecidableEq

structure Derived (α β : Type) extends Base where
  name := "derived"
  first : α
  rest : Option β
  deriving Repr, Inhabited, DecidableEq

structure NoDefault where
  n : Nat
  deriving Repr

inductive Pick (α : Type) | given (x : α) | strange (x : NoDefault) | plain (n : Int) {tag : Nat}
  deriving Repr, Inhabited

inductive Never deriving Repr, BEq, Hashable

def Metres := Nat deriving Repr, BEq, Inhabited

def main : IO Unit := do
  let e : Expr Int := .block [.run (.value (-1)), .branch #[(1, none), (2, some (.run (.value 2)))]] (.value 0)
  IO.println s!"{repr e}\n{e == e} {e == .value 0} {hash e} {repr (default : Expr Nat)} {repr (default : Stmt Nat)}"
  let two := Even.succ (.succ .zero)
  IO.println s!"{repr two} {decide (two = two)} {two == .zero} {repr (compare two (.succ (.succ two)))}"
  IO.println s!"{repr ((List.range 4).map Suit.ofNat)} {hash Suit.spades} {Suit.clubs == .spades}"
  let b : Bounded 10 := ⟨3, 2, by decide⟩
  IO.println s!"{repr b} {hash b} {b == b} {repr (compare b { b with digit := 4 })}"
  IO.println s!"{repr (default : Bag Char)} {repr ({ items := List.range 45 } : Bag Nat)}"
  let d : Derived Bool NoDefault := default
  IO.println s!"{repr d} {decide ((default : Derived Nat Nat) = { first := 0, rest := none })}"
  IO.println s!"{repr (default : Pick NoDefault)} {repr (default : Metres)} {repr ([] : List Never)}"
