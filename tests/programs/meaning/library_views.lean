-- Views, ranges and orders at their edges. Walking one of the huge ranges would never end.
import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap
import Std.Data.TreeSet
import Std.Data.Iterators
import Lean.Data.Json
open Std

def ranges (huge : Nat) : IO Unit := do
  IO.println [(3...huge).size, (3...=huge).size, (3<...huge).size, (3<...=huge).size, (*...huge).size, (huge...3).size]
  IO.println [((-5 : Int)...huge).size, ((5 : UInt64)...*).size, ((255 : UInt8)<...*).size, ((-3 : Int64)...=9).size]
  IO.println [(*...* : Rii Int8).size, ('a'...*).size, ('a'...='\ue000').size, ((2 : Fin 7)...*).size, (4...=4).size]
  IO.println [(0...huge).iter.atIdx? (huge - 1), (0...huge).iter.atIdx? huge, (7...*).iter.atIdx? huge]
  IO.println (((1...=huge).iter.stepSize (huge / 3)).toList, ((0...4).iter.stepSize 0).toList)
  IO.println ((((200 : UInt8)...*).iter.stepSize 11).toList, (((-128 : Int8)...=127).iter.stepSize 85).toList)
  IO.println ((('\ud7fe'...='\ue003').iter.stepSize 2).toList.map Char.toNat, ((1 : Fin 5)...*).iter.atIdx? 4)

def texts : IO Unit := do
  for text in ["", ",", "a", ",a,,é,", "a,b", "\n", "a\r\n\r\nb\r", "é\n\n"] do
    let s := ("<" ++ text ++ ">").toSlice.drop 1 |>.dropEnd 1
    IO.println <| repr <| List.map (·.map (·.copy))
      [(s.split ',').toList, (s.split "").toList, (s.split ",,").toList, (s.splitInclusive ',').toList,
       (s.splitInclusive "").toList, (s.revSplit ',').toList, s.lines.toList]
    IO.println (repr (s.revChars.toList, s.bytes.toList, s.positions.toList.map (·.1.offset.byteIdx), s.replace "" "-"))
  let slices := ["xab", "xabc", "xAB", "xé", "x"].map (·.drop 1)
  for a in slices do
    IO.println (slices.map fun b => s!"{repr (compare a b)} {decide (a < b)} {decide (a ≤ b)} {a.eqIgnoreAsciiCase b}")
  IO.println ((List.range 9).map fun i => String.Pos.Raw.offsetOfPos "aé→b" ⟨i⟩)

/-- Each token is cut out between two iterators, which compares their texts. -/
def tokens (size : Nat) : Nat := Id.run do
  let mut it := String.Legacy.iter ("".pushn 'a' size)
  let mut total := 0
  while it.hasNext do
    total := total + (it.extract it.next).length
    it := it.next
  return total

def containers (n : Nat) : IO Unit := do
  let entries := (List.range n).map fun i => (i * 37 % 23, i)
  let hashed := HashMap.ofList entries
  let tree := TreeMap.ofList entries
  IO.println (hashed.iter.toList, hashed.keysIter.toList, hashed.valuesIter.toList, (HashSet.ofList hashed.values).iter.toList)
  IO.println (tree.iter.toList, tree.keysIter.toList, tree.valuesIter.toList, (TreeSet.ofList tree.values).iter.toList)
  IO.println ((∅ : HashMap Nat Nat).iter.toList, (∅ : TreeMap Nat Nat).iter.toList, (∅ : TreeMap Nat Nat).maxEntry?)
  let byTens (l : List Nat) := TreeSet.ofList l (compareOn (· / 10))
  for (a, b) in [(byTens [1, 11, 21], byTens [12, 32]), (byTens [12, 32], byTens [1, 11, 21])] do
    IO.println [(a ∪ b).toList, (a ∩ b).toList, (a \ b).toList, (a.merge b).toList]
  let bag := TreeSet.ofList [3, 1, 3, 2] fun a b => if a < b then .lt else .gt
  IO.println (bag.toList, [bag.getGE? 2, bag.getGT? 2, bag.getLE? 2, bag.getLT? 2])

def sequences (n : Nat) : IO Unit := do
  let l := List.range n
  IO.println ([l[2...5].toList, l[5...2].toList, l[9...*].toList, l[9...=99].toList], l[2...5].size, l[*...2].toArray)
  for a in l[1<...4] do IO.print a
  IO.println [l.take 0, l.take n, l.take (n - 1), l.set n 0, l.set 1 0, l.eraseIdx n, l.eraseIdx 0, l.erase n, l.replace 2 0]
  IO.println ((List.range 14).map fun size => (Array.range size).mergeSort fun a b => (a + 2 * b) % 3 == 0)
  IO.println ([0, 10, 20, 30].map fun k => #[1, 2, 11, 12, 13, 21, 22].binInsert (· / 10 < · / 10) k)
  let say (a : Nat) : IO Nat := do IO.print s!"{a} "; return a + 1
  IO.println (← l.mapIdxM (say <| · * ·), ← l.zipWithM (say <| · + ·) [5, 6], ← List.ofFnM (n := 3) (say ·))
  IO.println (← [1, 2].scanlM (say <| · + ·) 4, ← [1, 2].scanrM (say <| · + ·) 4, ← #[1, 2].zipWithM (say <| · + ·) #[5])
  IO.println (← l.toArray.filterRevM (fun a => (· % 2 == 0) <$> say a) 7 2, l.toArray.firstM (Option.guard (3 < ·)))

def numbers (huge : Nat) : IO Unit := do
  let values : List Rat := [0, 1, -1 / 6, 1 / 6, 5 / 12, -9 / 4]
  for a in values do IO.println (a⁻¹, values.map (a + ·), values.map (a * ·), values.map (a / ·))
  let ordered : List Lean.JsonNumber := [⟨-25, 1⟩, ⟨-3, huge⟩, ⟨7, huge⟩, ⟨999, 3⟩, ⟨1, 0⟩, ⟨1024, 1⟩]
  IO.println (ordered.map fun a => ordered.countP (a < ·))

def main (args : List String) : IO Unit := do
  ranges (10 ^ 18 + args.length)
  texts
  IO.println (tokens (4000000 + args.length))
  containers (12 + args.length)
  sequences (11 + args.length)
  numbers (10 ^ 15 + args.length)
