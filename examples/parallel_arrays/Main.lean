-- The Parallel module's operations beside their sequential twins.
import Parallel

def scattered (size : Nat) : Array Nat := (Array.range size).map fun i => (i * 7919 + 13) % 1009

def runningSums (xs : Array Nat) : Array Nat :=
  (xs.foldl (fun (sums, sum) x => (sums.push (sum + x), sum + x)) (#[], 0)).1

def main : IO Unit := do
  let xs := scattered 8
  IO.println s!"map     {Parallel.map (· * 2) xs}"
  IO.println s!"filter  {Parallel.filter (· % 2 == 0) xs}"
  IO.println s!"reduce  {Parallel.reduce (· ++ ·) "" (xs.map (s!"<{·}>"))}"
  IO.println s!"scan    {Parallel.scan (· + ·) 0 xs}"
  IO.println s!"sort    {Parallel.sort xs (· ≤ ·)}"
  for size in [0, 1, 2, 255, 257, 5000] do
    let xs := scattered size
    let byLastDigit := fun (a b : Nat) => decide (a % 10 ≤ b % 10)
    let agree := [
      Parallel.map (· + 1) xs == xs.map (· + 1),
      Parallel.filter (· > 500) xs == xs.filter (· > 500),
      Parallel.reduce (· + ·) 0 xs == xs.foldl (· + ·) 0,
      Parallel.scan (· + ·) 0 xs == runningSums xs,
      (Parallel.sort xs byLastDigit).toList == xs.toList.mergeSort byLastDigit]
    IO.println s!"{size} elements: {agree}"
