import Std.Data.HashMap
import Life.Rule

/-! Conway's Game of Life, in three modules: runs a glider until the grid repeats. -/

open Life

def glider : Grid Cell := Grid.tabulate 8 6 fun x y =>
  if (x, y) ∈ [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] then .alive else .dead

def draw (g : Grid Cell) : IO Unit :=
  ((if · = Cell.alive then '#' else '.') <$> g).rows.forM (IO.println ∘ String.ofList)

/-- The first generation that comes again, and after how long. -/
def findCycle [BEq α] [Hashable α] (step : α → α) (start : α) (fuel := 1000) : Option (Nat × Nat) :=
  let rec go (seen : Std.HashMap α Nat) (state : α) : Nat → Option (Nat × Nat)
    | 0 => none
    | fuel + 1 =>
      match seen.get? state with
      | some first => some (first, seen.size - first)
      | none => go (seen.insert state seen.size) (step state) fuel
  go {} start fuel

def main : IO Unit := do
  for name in ["B3/S23", "B2/S", "23/3"] do
    let some rule := Rule.parse? name
      | IO.println s!"{name} is not a rule"
        continue
    let later := Nat.repeat rule.step 6 glider
    IO.println s!"{repr rule}: {later.count (· == .alive)} alive, cycle {findCycle rule.step glider}"
    draw later
