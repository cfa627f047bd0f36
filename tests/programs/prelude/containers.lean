-- Hashed and ordered maps and sets under a long mixed run of updates. Iteration order is part of the output.
import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap
import Std.Data.TreeSet
open Std

def step (seed : Nat) : Nat := (seed * 1103515245 + 12345) % 2147483648

def hashed : IO Unit := do
  let mut m : HashMap Nat Nat := {}
  let mut seed := 1
  for i in [0:600] do
    seed := step seed
    let key := seed / 256 % 60 * 4
    m := match seed / 16 % 7 with
      | 0 => m.erase key
      | 1 => m.modify key (· + 1)
      | 2 => m.alter key fun old => if old.isSome && i % 2 == 0 then none else some i
      | 3 => m.insertIfNew key i
      | _ => m.insert key i
    if i % 75 == 10 then IO.println s!"{m.size} {m.toList}"
  let small := HashMap.ofList [(0, 1), (16, 2), (32, 3), (5, 4), (21, 5), (4, 6)]
  for other in [m.filter fun _ v => v % 2 == 0, m.map fun k _ => k, m.filterMap fun k v => if k < 99 then some v else none,
      m ∪ small, small ∪ m, m ∩ small, small ∩ m, m \ small, small \ m, (m.partition fun k _ => k < 99).2] do
    IO.println other.toArray
  IO.println s!"{small.keys} {small.valuesArray} {small == small.insert 5 4} {small == m} {repr (some small)}"
  IO.println s!"{small.any fun k v => k < v} {small.getKey? 5} {(small.getThenInsertIfNew? 9 9).1} {small.iter.toList}"
  for (k, v) in small do IO.print s!"{k}:{v} "
  for capacity in [0, 1, 3, 12, 13] do
    IO.println ((HashSet.emptyWithCapacity capacity).insertMany (List.range 7 |>.map (· * 6))).toList
  IO.println (HashSet.ofList ("the quick brown fox jumps over a lazy dog once more".splitOn " ")).toList
  IO.println (HashSet.ofArray #[((1 : Int), 'a'), (-1, 'b'), (0, 'c'), (9, 'd')]).toArray
  IO.println s!"{((List.range 9).groupByKey (· % 3)).toList} {((Array.range 9).groupByKey (· % 3)).toList}"
  let s : HashSet Nat := {1, 17, 2}
  IO.println s!"{repr s} {repr (s ∪ {33})} {repr (s ∩ {17, 1})} {repr (s.filter (· > 1))} {s.all (· > 0)} {decide (2 ∈ s)}"

def ordered : IO Unit := do
  let mut t : TreeMap Nat Nat := {}
  let mut seed := 2
  for i in [0:3000] do
    seed := step seed
    let key := seed / 256 % 200
    t := if seed / 16 % 5 < 1 + i / 1000 then t.erase key else t.alter key fun old => some (old.getD i + 1)
    if i % 500 == 0 then IO.println s!"{t.size} {t.foldl (fun h k v => step (h + k * v)) 0} {t.minEntry?} {t.maxKey?}"
  let few := TreeMap.ofList [(10, 1), (20, 2), (30, 3)]
  for k in [5, 10, 25, 30, 35] do
    IO.println s!"{few.getEntryGE? k} {few.getKeyGT? k} {few.getKeyLE? k} {few.getKeyLTD k 0} {few.keyAtIdx? (k / 10)} {few[k]?}"
  let more := TreeMap.ofArray #[(20, 7), (40, 8)]
  for other in [few ∪ more, more ∪ few, few ∩ more, few \ more, few.mergeWith (fun _ a b => a * 10 + b) more,
      few.modify 20 (· + 5), few.map (· + ·), few.eraseMany [10, 11]] do
    IO.println (repr other)
  IO.println (few.foldr (fun k _ l => k :: l) [])
  let s : TreeSet String := {"pear", "apple", "fig"}
  IO.println s!"{repr s} {s.min?} {s.max!} {s.getGE? "b"} {s.atIdx? 1} {(s.erase "fig").toArray} {(s.partition (·.length > 3)).1.size}"
  for name in s do
    if name == "pear" then break
    IO.println name

def main : IO Unit := do
  hashed
  ordered
