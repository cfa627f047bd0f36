import Std.Internal.Parsec
/-! Forms that few programs use, each of which some do. -/

def Counter (α : Type) := Nat → Option (α × Nat)
-- Inside a protected definition, its short name is not itself.
protected def Counter.pure (a : α) : Counter α := fun n => pure (a, n + 1)
protected def Counter.max (a b : Nat) := max a b

def evens (count : Nat := 3) : List Nat := (List.range count).map (2 * ·)

class abbrev Arithmetic (α : Type) := Add α, Mul α
def poly [Arithmetic α] (x : α) : α := x * x + x

inductive Reach | local | scoped | far (steps : Nat)
  deriving Repr

structure Both (α : Type u) (β : Type v) : Type max u v where
  one : α
  other : β

mutual
inductive Tree | node (label : Nat) (kids : Forest)
inductive Forest | nil | cons (first : Tree) (rest : Forest)
end
deriving instance Repr, BEq for Tree, Forest

open Int in
def depth : Int → Nat
  | -[n+1] => n
  | _ => 0

def lowBits : BitVec 2 → String
  | 0#2 => "none"
  | 3 => "all"
  | _ => "some"

open Std.Internal.Parsec Std.Internal.Parsec.String in
def sign : Parser Int := attempt (pchar '-' *> pure (-1)) <|> attempt (pchar '+' *> pure 1) <|> pure 0

def main : IO Unit := do
  IO.println (Counter.pure 'a' 1, Counter.max 1 2, evens.length, evens.reverse, poly 3)
  IO.println (repr [Reach.local, .scoped], (Reach.far 2).casesOn (motive := fun _ => Nat) 0 1 (· + 10))
  IO.println ((Nat.casesOn 5 0 id : Nat), { (1, 2) with 2 := 3 : Nat × Nat }, (Both.mk 1 2).other)
  IO.println s!"{repr (Tree.node 1 (.cons (.node 2 .nil) .nil))} {Forest.nil == .nil}"
  IO.println (depth (-4), [0, 1, 3].map lowBits, ["-", "+", ""].map sign.run)
  IO.println (`a.b, `a ++ `c == `a.c, hash `a.b, repr `x, "p.q".toName)
  let zeros := Array.replicate 2 0
  for i in [0:1] do
    let element : Int := zeros[i]!
    IO.println (element - 1, zeros.map (· - 1))
  let xs := #[5]
  IO.println (if h : ∃ _ : xs.size = 1, xs[0] > 4 then "one" else "other")
