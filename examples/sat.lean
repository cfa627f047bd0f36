-- A DPLL satisfiability solver, tried on pigeonholes and on colouring a graph.
import Std.Data.TreeSet
import Std.Data.TreeMap

def Literal := { n : Int // n ≠ 0 }
deriving DecidableEq

namespace Literal
def pos (v : Nat) : Literal := ⟨v + 1, by omega⟩
instance : Neg Literal := ⟨fun ⟨n, h⟩ => ⟨-n, by omega⟩⟩
def var (l : Literal) : Nat := l.val.natAbs - 1
def sign (l : Literal) : Bool := l.1 > 0
end Literal

abbrev Clause := List Literal
abbrev Formula := List Clause

def Formula.assume (f : Formula) (l : Literal) : Formula :=
  f.filterMap fun clause => if l ∈ clause then none else some (clause.erase (-l))

def Formula.vars (f : Formula) : Std.TreeSet Nat :=
  f.flatten.foldl (·.insert ·.var) ∅

structure Stats where
  (decisions propagations : Nat := 0)
  deriving Repr

partial def dpll (f : Formula) (model : Std.TreeMap Nat Bool := ∅) : OptionT (StateM Stats) (Std.TreeMap Nat Bool) :=
  let tryLiteral l := dpll (f.assume l) (model.insert l.var l.sign)
  match f.mergeSort (·.length ≤ ·.length) with
  | [] => return model
  | [] :: _ => failure
  | [l] :: _ => do
    modify fun s => { s with propagations := s.propagations + 1 }
    tryLiteral l
  | (l :: _) :: _ => do
    modify fun ⟨d, p⟩ => ⟨d + 1, p⟩
    tryLiteral l <|> tryLiteral (-l)

def pairs : List α → List (α × α)
  | [] => []
  | x :: xs => xs.map (Prod.mk x) ++ pairs xs

/-- Gives each vertex one of `k` colours, different along every edge. -/
def colouring (n k : Nat) (edges : List (Nat × Nat)) : Formula :=
  let has v c := Literal.pos (v * k + c)
  let colours := List.range k
  (List.range n).map (colours.map <| has ·) ++
    edges.flatMap fun (u, v) => colours.map fun c => [-has u c, -has v c]

def petersen := List.range 5 |>.flatMap fun i => [(i, (i + 1) % 5), (i, i + 5), (i + 5, (i + 2) % 5 + 5)]

def main : IO Unit := do
  for (name, n, k, edges) in [("Petersen", 10, 2, petersen), ("Petersen", 10, 3, petersen),
                              ("pigeons", 6, 5, pairs (List.range 6))] do
    let formula := colouring n k edges
    let (model, stats) := dpll formula |>.run |>.run {}
    IO.println s!"{name} with {k}: {formula.vars.size} variables, {repr stats}"
    match model with
    | none => IO.println "  unsatisfiable"
    | some m => IO.println s!"  {(m.filter fun _ b => b).keys.map (· % k)}"
