-- Dynamic programming: edit distance, a line diff, and a memoised count of coin changes.
import Std.Data.HashMap

def editDistance (a b : String) : Nat := Id.run do
  let b := b.toList.toArray
  let mut previous := Array.range (b.size + 1)
  for (x, i) in a.toList.zipIdx 1 do
    let mut current := #[i]
    for h : j in 0...b.size do
      let cost := if x = b[j] then 0 else 1
      current := current.push <| min (previous[j]! + cost) (previous[j + 1]!.min current.back! + 1)
    previous := current
  return previous.back!

inductive Edit (α) where
  | keep (x : α) | insert (x : α) | delete (x : α)

instance [ToString α] : ToString (Edit α) where
  toString
  | .keep x => s!"  {x}"
  | .insert x => s!"+ {x}"
  | .delete x => s!"- {x}"

def diff [BEq α] (old new : Array α) : List (Edit α) :=
  walk 0 0
where
  table : Array (Array Nat) := Id.run do
    let mut t := Array.replicate (old.size + 1) (.replicate (new.size + 1) 0)
    for i in (List.finRange old.size).reverse do
      for j in (List.finRange new.size).reverse do
        let best := if old[i] == new[j] then t[i.val + 1]![j.val + 1]! + 1
                    else max t[i.val + 1]![j]! t[i]![j.val + 1]!
        t := t.modify i (·.set! j best)
    return t
  walk (i j : Nat) : List (Edit α) :=
    if h : i < old.size ∧ j < new.size then
      have := h.1; have := h.2
      if old[i] == new[j] then .keep old[i] :: walk (i + 1) (j + 1)
      else if table[i + 1]![j]! ≥ table[i]![j + 1]! then .delete old[i] :: walk (i + 1) j
      else .insert new[j] :: walk i (j + 1)
    else (old.toList.drop i).map .delete ++ (new.toList.drop j).map .insert
  termination_by (old.size - i) + (new.size - j)

def memo [BEq κ] [Hashable κ] (key : κ) (compute : StateM (Std.HashMap κ ν) ν) : StateM (Std.HashMap κ ν) ν := do
  if let some known := (← get)[key]? then return known
  let value ← compute
  modify (·.insert key value)
  return value

partial def changes : Nat → List Nat → StateM (Std.HashMap (Nat × List Nat) Nat) Nat
  | 0, _ => pure 1
  | _, [] => pure 0
  | amount, coins@(c :: smaller) => memo (amount, coins) do
    let using' ← if c ≤ amount then changes (amount - c) coins else pure 0
    (using' + ·) <$> changes amount smaller

def main : IO Unit := do
  IO.println <| [("kitten", "sitting"), ("", "abc"), ("größe", "grosse")].map (Function.uncurry editDistance)
  let words (s : String) := s.splitOn.toArray
  for edit in diff (words "the quick brown fox jumps") (words "the slow brown dog jumps high") do
    IO.println edit
  let (ways, cache) := changes 1000 [200, 100, 50, 20, 10, 5, 2, 1] |>.run {}
  IO.println s!"{ways} ways, {cache.size} entries"
