import Life.Grid

/-! Rules in the notation "B3/S23", and one generation under a rule. -/

namespace Life
open Grid

inductive Cell | dead | alive
  deriving DecidableEq, Hashable, Inhabited

structure Rule where
  (born survives : List Nat)
  deriving Repr

def Rule.parse? (text : String) : Option Rule := do
  let [b, s] := text.splitOn "/" | none
  guard (b.startsWith "B" ∧ s.startsWith "S")
  return { born := ← digits b, survives := ← digits s }
where
  digits (part : String) := part.toList.tail.mapM (·.toString.toNat?)

def neighbours (g : Grid Cell) (x y : Int) : Nat := Id.run do
  let mut total := 0
  for dx in [-1, 0, 1] do
    for dy in [-1, 0, 1] do
      if (dx, dy) != (0, 0) && g⟦x + dx, y + dy⟧ matches .alive then total := total + 1
  total

def Rule.step (rule : Rule) (g : Grid Cell) : Grid Cell :=
  .tabulate g.width g.height fun x y =>
    let wanted := match g⟦x, y⟧ with
      | .alive => rule.survives
      | .dead => rule.born
    if wanted.elem (neighbours g x y) then .alive else .dead

end Life
