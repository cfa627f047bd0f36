import Tally
import Columns

initialize Tally.note "report"

def word (i : Nat) : String := #["pod", "bean", "stalk", "sprout", "leaf"][i * i % 11 % 5]!

def main (arguments : List String) : IO Unit := do
  let size := (arguments.head?.bind String.toNat?).getD 100
  let parts := (List.range 4).map fun part => Task.spawn fun _ =>
    Tally.count ((part * size)...((part + 1) * size)).toList word
  let total := parts.foldl (Tally.merge · ·.get) {}
  IO.print <| Columns.render (row!["word", "count"] :: total.toList.map fun (word, count) => row![word, count])
  IO.println s!"started: {← Tally.notes.get}"
