-- Indices that are run-time values, and instances that are chosen, stored or built at run time.

namespace Chosen
class Monoid' (α : Type) where
  one : α
  mul : α → α → α
instance : Monoid' Nat := ⟨1, (· * ·)⟩
@[reducible] def addM : Monoid' Nat := ⟨0, (· + ·)⟩
def fold [m : Monoid' α] (xs : List α) := xs.foldl m.mul m.one
def run (a : List String) : IO Unit := do
  let mut m := addM
  for i in [0:3] do
    IO.println (@fold _ m [2,3,4])
    m := if i + a.length == 0 then inferInstance else addM
  let r ← IO.mkRef m
  IO.println (@fold _ (← r.get) [5,6])
end Chosen

namespace Matrices
def Set' (α : Type) := α → Prop
structure S where
  s : Set' Nat
  n : Nat
def Matrix (n m : Nat) (α : Type) := Fin n → Fin m → α
def Matrix.mul (a : Matrix n m Nat) (b : Matrix m k Nat) : Matrix n k Nat := fun i j => (List.finRange m).foldl (fun s l => s + a i l * b l j) 0
def ident (n) : Matrix n n Nat := fun i j => if i = j then 1 else 0
def sig (n : Nat) : (k : Nat) × Fin (k + 1) := ⟨n, Fin.last n⟩
def vec (n : Nat) : Σ k, Vector Nat k := ⟨n, Vector.replicate n 3⟩
def run : IO Unit := do
  let s : S := ⟨fun x => x > 2, 3⟩
  IO.println s!"{s.n} {(ident 3).mul (ident 3) 1 1} {(sig 4).2} {(vec 2).2.toList}"
end Matrices

namespace Tables
structure Cfg where
  n : Nat
def table : Nat → Nat :=
  let t := Array.range 10
  fun i => t[i]!
instance : Inhabited Cfg := ⟨⟨(List.range 100).foldl (· + ·) 0⟩⟩
def cst (h : n = m) (x : Fin n) : Fin m := h ▸ x
def g (m : Type → Type) [Monad m] [MonadLiftT IO m] : Nat → m Unit
  | 0 => pure ()
  | n+1 => do (IO.println n : IO Unit); g m n
def k : StateT Nat (ReaderT String IO) Unit := do
  try g _ 2 finally modify (· + 1)
  monadMap (m := IO) (fun x => x <* IO.println "m") (g _ 1)
def run : IO Unit := do
  IO.println s!"{table 1} {table 2} {(default : Cfg).n} {(cst rfl (2 : Fin 3) : Fin 3)}"
  let (_, s) ← (k.run 1).run "a"
  IO.println s
end Tables

namespace Recursive
inductive T (α : Type) | node (v : α) (cs : List (T α))
partial def T.str [ToString α] : T α → String
  | .node v cs => let _ : ToString (T α) := ⟨T.str⟩; s!"{v}{cs}"
instance [ToString α] : ToString (T α) := ⟨T.str⟩
partial def T.code : T Nat → UInt64 | .node v cs => cs.foldl (fun h c => h + c.code) v.toUInt64
instance : Hashable (T Nat) where
  hash := T.code
def gcd' [Mod α] [BEq α] [OfNat α 0] (fuel : Nat) (a b : α) : α := match fuel with | 0 => a | f+1 => if b == 0 then a else gcd' f b (a % b)
structure ZMod (n : Nat) where v : Nat
instance : Mul (ZMod n) := ⟨fun a b => ⟨a.v * b.v % n⟩⟩
instance : OfNat (ZMod n) k := ⟨⟨k % n⟩⟩
def pw [Mul α] [OfNat α 1] (x : α) : Nat → α | 0 => 1 | k+1 => x * pw x k
def run (a : List String) : IO Unit := do
  let t := T.node 1 [.node 2 [], .node 3 []]
  IO.println s!"{t} {hash t} {gcd' 10 (12 : Int) 18}"
  for p in [5, 7, 11] do IO.println (pw (3 : ZMod (p + a.length)) 4).v
end Recursive

def main (args : List String) : IO Unit := do
  Chosen.run args
  Matrices.run
  Tables.run
  Recursive.run args
