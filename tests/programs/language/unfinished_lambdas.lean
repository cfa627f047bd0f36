-- Methods and predicates that are passed on before all of their parts have a type.

structure Grid where
  width : Nat
  cells : Array Char

instance : GetElem Grid (Nat × Nat) Char (fun g p => p.1 < g.width ∧ p.2 * g.width + p.1 < g.cells.size) where
  getElem g p h := g.cells[p.2 * g.width + p.1]'h.2

class Scored (α : Type) where
  score : α → Nat
  bonus (x : α) : Nat := score x + score x / 2

instance : Scored (List String) where
  score words := (words.map (·.length)).foldl (fun a n => if n > 2 then a + n else a) 0

def keep (p : α → Prop) (x : α) [Decidable (p x)] : Option α := if p x then some x else none
def select (p : α → Prop) [DecidablePred p] (xs : List α) : List α := xs.filter p

structure Retry where
  delay : Nat → Nat := fun n => n
  total : Nat := delay 1 + delay 2

def main : IO Unit := do
  let grid : Grid := ⟨2, #['a', 'b', 'c', 'd']⟩
  IO.println s!"{grid[(1, 1)]?} {grid[(2, 0)]?} {grid[(0, 1)]!}"
  IO.println (Scored.bonus ["one", "to", "three"])
  IO.println s!"{keep (·.length > 3) "four"} {keep (·.length > 3) "two"}"
  IO.println (select (fun s => s.length % 2 = 1) ["a", "bb", "ccc"])
  IO.println (decide (∀ s ∈ ["a", "bb"], s.length < 3))
  IO.println ({ delay := fun n => ([n].map (·.succ)).sum } : Retry).total
