-- Looking at the front of a map through its iterator does not copy the map.
import Std.Data.TreeMap
import Std.Data.Iterators

def main (args : List String) : IO Unit := do
  let size := 200000 + args.length
  let mut agenda : Std.TreeMap Nat Nat := .ofList ((List.range size).map fun time => (time, time % 5))
  let mut total := 0
  for _ in [0:size / 2] do
    for (time, cost) in (agenda.iter.take 2).toList do
      total := total + cost
      agenda := agenda.erase time
  IO.println total
