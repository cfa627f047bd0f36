-- The parallel building blocks beside their sequential twins, at sizes around the number of pieces.
import Parallel

def main : IO Unit := do
  for size in [0, 1, 2, 3, 127, 255, 256, 257, 5000] do
    let xs := (Array.range size).map fun i => (i * 7919 % 101, i)
    let words := xs.map fun (key, _) => toString key
    let byKey (a b : Nat × Nat) : Bool := a.1 ≤ b.1
    let totals := Parallel.scan (· + ·) 0 (xs.map (·.1))
    IO.println s!"{size}: {Parallel.map (fun (key, _) => toString key) xs == words} \
      {Parallel.filter (·.1 % 3 == 0) xs == xs.filter (·.1 % 3 == 0)} \
      {Parallel.reduce (· ++ ·) "" words == String.join words.toList} \
      {totals.toList == ((xs.toList.map (·.1)).scanl (· + ·) 0).tail} \
      {(Parallel.sort xs byKey).toList == xs.toList.mergeSort byKey} \
      {Parallel.mapReduce String.length (· + ·) 0 words} {totals.back?} {(Parallel.sort words).back?}"
