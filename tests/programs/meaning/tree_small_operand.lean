-- Taking a small tree set from a large one walks the small one, so a sieve by `\` is not quadratic.
import Std.Data.TreeSet

def main (args : List String) : IO Unit := do
  let size := 200000 + args.length
  let mut left : Std.TreeSet Nat := .ofList (List.range size)
  for n in [0:size / 3] do
    left := left \ Std.TreeSet.ofList [3 * n, 3 * n + 1]
  IO.println left.size
