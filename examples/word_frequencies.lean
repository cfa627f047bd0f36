-- Counts words in parallel: one task for each chunk of a shared text, then a merge.
import Std.Data.HashMap
open Std (HashMap)

def vocabulary := #["the", "of", "bean", "count", "task", "heap", "cell", "reuse", "borrow", "share"]

/-- A text in which earlier words of the vocabulary are more common. -/
def generate (lines : Nat) : Array String := Id.run do
  let mut seed : UInt64 := 2024
  let mut text := Array.mkEmpty lines
  for _ in [:lines] do
    let mut line := ""
    for i in [:12] do
      seed := seed * 6364136223846793005 + 1442695040888963407
      let pick := min ((seed >>> 33).toNat % 10) ((seed >>> 48).toNat % 10)
      let word := vocabulary[pick]!
      line := line ++ (if i == 0 then word.capitalize else " " ++ word)
    text := text.push (line.push '.')
  return text

def words (line : String) : List String :=
  line.toLower.split (fun c : Char => !c.isAlpha) |>.filter (!·.isEmpty) |>.map (·.toString) |>.toList

def count (lines : Subarray String) : HashMap String Nat := Id.run do
  let mut counts := {}
  for line in lines do
    for word in words line do
      counts := counts.insert word (counts.getD word 0 + 1)
  return counts

def main (args : List String) : IO Unit := do
  let lines := (args.head? >>= String.toNat?).getD 20000
  let text := generate lines
  let chunk := (lines + 7) / 8
  let tasks := (List.range 8).map fun i => Task.spawn fun _ => count text[i * chunk:(i + 1) * chunk]
  let total := tasks.foldl (init := (∅ : HashMap String Nat)) fun total task =>
    task.get.fold (fun total word n => total.alter word (some <| ·.getD 0 + n)) total
  let ranking := total.toList.mergeSort (·.2 ≥ ·.2)
  let all := total.values.sum
  for (word, n) in ranking do
    let share := Float.ofNat n / all.toFloat * 100
    IO.println s!"{word}\t{n}\t{"".pushn '#' share.round.toUInt8.toNat}"
