-- The library calls a comparison, a hash or a callback as often as Lean's does, and on the same arguments.
-- Each line has a result, the number of calls, and a checksum of their arguments that ignores their order.
import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap
import Std.Data.TreeSet
import Std.Data.Iterators
open Std

abbrev Log := IO.Ref (Nat × Nat)

@[noinline] unsafe def noteUnsafe (log : Log) (argument : Nat) (answer : Bool) : Bool :=
  unsafeBaseIO do log.modify (fun (calls, sum) => (calls + 1, sum + argument)); return answer
@[implemented_by noteUnsafe] def note (_log : Log) (_argument : Nat) (answer : Bool) : Bool := answer

@[noinline] def report (log : Log) (name : String) (run : Unit → String) : IO Unit := do
  log.set (0, 0)
  IO.print s!"{name}: {run ()}"
  IO.println s!" {← log.get}"

def less (log : Log) (a b : Nat) : Bool := note log (3 * a + b) (a < b)
def order (log : Log) (a b : Nat) : Ordering := if less log a b then .lt else if a = b then .eq else .gt
def even (log : Log) (a : Nat) : Bool := note log a (a % 2 == 0)
def scattered (n : Nat) : List Nat := (List.range n).map fun i => i * i * 7 % 1009

structure Key where
  log : Log
  id : Nat
instance : BEq Key := ⟨fun a b => note a.log (3 * a.id + b.id) (a.id == b.id)⟩
instance : Hashable Key := ⟨fun a => if note a.log a.id true then a.id.toUInt64 else 0⟩

def trees (log : Log) (n : Nat) : IO Unit := do
  let large ← IO.lazyPure fun _ => TreeSet.ofList (scattered n) (order log)
  let small ← IO.lazyPure fun _ => TreeSet.ofList [7, 28, 29, 63] (order log)
  let probe (t : TreeSet Nat (order log)) := toString (t.size, (List.range 1009).countP t.contains)
  IO.println (large.size, small.size)
  report log "ascending" fun _ => probe (.ofList (List.range n) _)
  report log "erase" fun _ => probe (large.eraseMany (List.range 700))
  report log "filter" fun _ => probe (large.filter fun a => a % 5 == 0 || 900 < a)
  report log "large \\ small" fun _ => toString (large \ small).size
  report log "small \\ large" fun _ => toString (small \ large).toList
  report log "large ∩ small" fun _ => toString (large ∩ small).toList
  report log "small ∩ large" fun _ => toString (small ∩ large).toList
  report log "union" fun _ => toString ((large ∪ small).size, (small ∪ large).size)
  report log "merge" fun _ => toString (large.merge small).size
  report log "neighbours" fun _ => toString <| [0, 28, 30, 2000].map fun a =>
    [large.getGE? a, large.getGT? a, large.getLE? a, large.getLT? a].map (·.getD 9999)
  let map ← IO.lazyPure fun _ => TreeMap.ofList ((scattered n).map (·, 0)) (order log)
  IO.println map.size
  report log "tree containsThenInsert" fun _ => let (had, m) := map.containsThenInsert 28 1; toString (had, m.size)

def hashes (log : Log) (n : Nat) : IO Unit := do
  let map ← IO.lazyPure fun _ => HashMap.ofList ((scattered n).map fun i => (Key.mk log i, i))
  let set ← IO.lazyPure fun _ => HashSet.ofList ((scattered n).map (Key.mk log))
  IO.println (map.size, set.size)
  for id in [28, 29] do
    let key := Key.mk log id
    report log "containsThenInsert" fun _ => let (had, m) := map.containsThenInsert key 1; toString (had, m.values.sum)
    report log "containsThenInsertIfNew" fun _ =>
      let (had, m) := map.containsThenInsertIfNew key 1; toString (had, m.size)
    report log "getThenInsertIfNew?" fun _ => let (old, m) := map.getThenInsertIfNew? key 1; toString (old, m.size)
    report log "set containsThenInsert" fun _ => let (had, s) := set.containsThenInsert key; toString (had, s.size)
    report log "alter" fun _ => toString (map.alter key fun old => old.map (· + 1)).size

def iterators (log : Log) (n : Nat) : IO Unit := do
  let numbers := List.range n
  let halves := fun (_ : Unit) => numbers.iter.map fun a => if even log a then a / 2 else a
  report log "unread drop" fun _ => toString (((halves ()).drop 50).take (n - n / 1)).toList
  report log "drop" fun _ => toString (((numbers.iter.filter (even log)).drop 5).take 2).toList
  report log "dropWhile" fun _ => toString (((halves ()).dropWhile (less log · 4)).take 3).toList
  report log "unread dropWhile" fun _ =>
    toString ((numbers.iter.append (numbers.iter.dropWhile (less log · 90))).take 2).toList
  report log "append" fun _ => toString ((numbers.iter.filter (less log · 2)).append numbers.iter).toList.length
  report log "zip" fun _ => toString ([1, 2].iter.zip (halves ())).toList
  let text := "a b c d e f".pushn ' ' n
  let space (c : Char) := note log c.toNat (c == ' ')
  report log "split" fun _ => toString ((text.split space).take 2).toList
  report log "splitInclusive" fun _ => toString ((text.splitInclusive space).take 2).toList
  report log "revSplit" fun _ => toString (((text ++ "y z").toSlice.revSplit space).take 2).toList

def arrays (log : Log) (n : Nat) : IO Unit := do
  let xs := (scattered n).toArray
  let sorted := Array.range n
  let keys := sorted.map (Key.mk log)
  report log "mergeSort" fun _ => toString ((xs.mergeSort fun a b => !less log b a).extract 0 4)
  report log "List.mergeSort" fun _ => toString ((xs.toList.mergeSort fun a b => !less log b a).take 4)
  report log "qsort" fun _ => toString ((xs.qsort (less log)).extract 0 4)
  report log "binSearch" fun _ => toString ([0, 17, n].map (sorted.binSearch · (less log)))
  report log "binInsert" fun _ => toString ([0, 17, n - 1, n].map fun a => (sorted.binInsert (less log) a).size)
  report log "==" fun _ => toString (keys.push ⟨log, 1⟩ == keys.push ⟨log, 2⟩)
  report log "allDiff" fun _ => toString ((keys.extract 0 9).push ⟨log, 8⟩).allDiff
  report log "findRev?" fun _ => toString (xs[3:50].findRev? (even log))
  report log "erase, replace" fun _ =>
    toString ((keys.toList.erase ⟨log, 5⟩).length, (keys.toList.replace ⟨log, 7⟩ ⟨log, 0⟩).length)
  report log "takeWhile" fun _ => toString (sorted.toList.takeWhile (less log · 3))

def main (args : List String) : IO Unit := do
  let log ← IO.mkRef (0, 0)
  let n := 300 + args.length
  trees log n
  hashes log n
  iterators log n
  arrays log n
  let promise ← IO.Promise.new (α := Bool)
  promise.resolve true
  report log "resultD" fun _ => toString (promise.resultD (even log n)).get
