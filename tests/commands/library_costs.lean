-- For test_library_costs.py. `CASE SIZE ROUNDS` repeats one operation that should not depend on the size of
-- its operand. Without arguments it lists the cases.
import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap
import Std.Data.TreeSet
import Std.Data.Iterators
import Std.Internal.Parsec
open Std

abbrev Case := (size rounds : Nat) → Nat

/-- Looks at a value again and again. -/
@[inline] def looks (make : Nat → α) (look : α → Nat → Nat) : Case := fun size rounds =>
  let value := make size
  rounds.fold (fun i _ total => total + look value i) 0

/-- Updates a value that has no other owner. -/
@[inline] def updates (make : Nat → α) (update : α → Nat → α) (measure : α → Nat) : Case := fun size rounds =>
  measure (rounds.fold (fun i _ value => update value i) (make size))

-- The elements are objects, so that to copy one is to count it.
@[noinline] def words (n : Nat) : List String := (List.range n).map toString
@[noinline] def array (n : Nat) : Array String := (words n).toArray
@[noinline] def text (n : Nat) : String := "\n".intercalate (words n)
@[noinline] def hashMap (n : Nat) : HashMap String String := .ofList ((words n).map fun w => (w, w))
@[noinline] def treeMap (n : Nat) : TreeMap String String := .ofList ((words n).map fun w => (w, w))
@[noinline] def hashSet (n : Nat) : HashSet String := .ofList (words n)
@[noinline] def treeSet (n : Nat) : TreeSet String := .ofList (words n)
@[noinline] def hashedRow (n : Nat) : HashMap Nat (Array String) := {(0, array n)}
@[noinline] def orderedRow (n : Nat) : TreeMap Nat (Array String) := {(0, array n)}
@[noinline] def grow (row : Array String) : Array String := row.push "x"
@[noinline] def refuse (i : Nat) (word : String) : Option Nat := if word.length ≤ i + 9 then none else some i

def views : List (String × Case) := [
  ("array order", looks array fun a i => (decide (a < #[toString i])).toNat + (decide (#[toString i] ≤ a)).toNat),
  ("array attach", looks array fun a i => (a.attach[i]?.map (·.val.length)).getD 0),
  ("list attach", looks words fun l i => (l.attach.any fun ⟨w, _⟩ => w.length < i + 2).toNat),
  ("HashMap.iter", looks hashMap fun m i => (m.iter.take (i % 3)).length + (m.keysIter.take (i % 3)).length +
    (m.valuesIter.take (i % 3)).length),
  ("TreeMap.iter", looks treeMap fun m i => (m.iter.take (i % 3)).length + (m.keysIter.take (i % 3)).length +
    (m.valuesIter.take (i % 3)).length),
  ("HashSet.iter", looks hashSet fun s i => ((s.insertMany (words (i / 999))).iter.take 2).length),
  ("TreeSet.iter", looks treeSet fun s i => ((s.erase (toString i)).iter.take 2).length),
  ("list slice", looks words fun l i => (l[(i % 3)...l.length].iter.take 2).length),
  ("Subarray.findRev?", looks array fun a i => (a[i:].findRev? (!·.isEmpty)).toList.length),
  ("split", looks text fun s i => (((s.drop i).split '\n').take 2).length + ((s.drop i).lines.take 2).length +
    (((s.drop i).splitInclusive "\n").take 2).length + (((s.drop i).revSplit '\n').take 2).length),
  ("revChars", looks text fun s i => ((s.drop i).revChars.take 2).length),
  ("positions", looks text fun s i => ((s.drop i).positions.take 2).length),
  ("bytes", looks text fun s i => ((s.drop i).bytes.take 2).length),
  ("slice order", looks text fun s i => (compare (s.drop i) (s.drop 1)).isLT.toNat +
    (decide (s.drop i < s.drop 1)).toNat + ((s.drop i).eqIgnoreAsciiCase (s.drop 1)).toNat)]

def earlyEnds : List (String × Case) := [
  ("List.mapIdxM", looks words fun l i => (l.mapIdxM fun j w => refuse (i + j) w).toList.length),
  ("List.zipWithM", looks words fun l i => (l.zipWithM (fun _ w => refuse i w) l).toList.length),
  ("List.ofFnM", looks id fun n i => (List.ofFnM (n := n + i) fun j => refuse j "").toList.length),
  ("Array.zipWithM", looks array fun a i => (a.zipWithM (fun _ w => refuse i w) a).toList.length),
  ("Array.filterRevM", looks array fun a i => (a.filterRevM fun w => (refuse i w).map (· == 0)).toList.length),
  ("Array.firstM", looks array fun a i => (a.firstM fun w => some (i + w.length)).getD 0)]

def operands : List (String × Case) := [
  ("TreeSet \\", updates treeSet (fun s i => s \ {toString i}) (·.size)),
  ("HashSet \\", updates hashSet (fun s i => s \ {toString i}) (·.size)),
  ("TreeSet ∪", updates treeSet (fun s i => {s!"a{i}"} ∪ s ∪ {s!"b{i}"}) (·.size)),
  ("HashSet ∪", updates hashSet (fun s i => {s!"{i}"} ∪ s ∪ {s!"{i}"}) (·.size)),
  ("TreeSet ∩", looks treeSet fun s i => (s ∩ {toString i}).size + ({toString i} ∩ s).size),
  ("HashSet ∩", looks hashSet fun s i => (s ∩ {toString i}).size + ({toString i} ∩ s).size)]

def unchanged : List (String × Case) := [
  ("List.erase", looks List.range fun l i => (l.erase (l.length + i)).length + (l.replace (l.length + i) 0).length),
  ("List.take", looks List.range fun l i => (l.take (l.length + i)).length + (l.takeWhile (· + i ≥ i / 2)).length)]

def inPlace : List (String × Case) := [
  ("HashMap.modify", updates hashedRow (fun m _ => m.modify 0 grow) (·[0]!.size)),
  ("HashMap.alter", updates hashedRow (fun m _ => m.alter 0 (·.map grow)) (·[0]!.size)),
  ("HashMap.map", updates hashedRow (fun m _ => m.map fun _ => grow) (·[0]!.size)),
  ("HashMap.filterMap", updates hashedRow (fun m _ => m.filterMap fun _ row => some (grow row)) (·[0]!.size)),
  ("HashMap.getThenInsertIfNew?", updates hashMap (fun m i => (m.getThenInsertIfNew? s!"{i}" "").2) (·.size)),
  ("HashMap.containsThenInsert", updates hashMap (fun m i => (m.containsThenInsert s!"{i}" "").2) (·.size)),
  ("HashSet.containsThenInsert", updates hashSet (fun s i => ((s.erase s!"{i}").containsThenInsert s!"{i}").2) (·.size)),
  ("TreeMap.modify", updates orderedRow (fun m _ => m.modify 0 grow) (·[0]!.size)),
  ("TreeMap.alter", updates orderedRow (fun m _ => m.alter 0 (·.map grow)) (·[0]!.size)),
  ("TreeMap.map", updates orderedRow (fun m _ => m.map fun _ => grow) (·[0]!.size)),
  ("TreeMap.filterMap", updates orderedRow (fun m _ => m.filterMap fun _ row => some (grow row)) (·[0]!.size)),
  ("TreeMap.mergeWith", updates orderedRow (fun m i => m.mergeWith (fun _ a b => a ++ b) (orderedRow (i % 2))) (·[0]!.size)),
  ("Array.modify", updates (#[array ·]) (fun a _ => a.modify 0 grow) (·[0]!.size)),
  ("Array.map", updates (#[array ·]) (fun a _ => a.map grow) (·[0]!.size)),
  ("Array.mapM", updates (#[array ·]) (fun a _ => (a.mapM fun row => some (grow row)).getD #[]) (·[0]!.size)),
  ("Array.binInsertM", updates (#[array ·]) (fun a _ => Id.run <| a.binInsertM (fun _ _ => false) (pure <| grow ·) (fun _ => pure #[]) #[]) (·[0]!.size)),
  ("Array.swapAt", updates (#[array ·]) (fun a _ => let (row, a) := a.swapAt! 0 #[]; a.set! 0 (grow row)) (·[0]!.size)),
  ("List.modify", updates ([array ·]) (fun l _ => l.modify 0 grow) (·[0]!.size)),
  ("List.map", updates ([array ·]) (fun l _ => (l.map grow).mapIdx fun _ => grow) (·[0]!.size)),
  ("List.mapM", updates ([array ·]) (fun l _ => (l.mapM fun row => some (grow row)).getD []) (·[0]!.size)),
  ("List.mapIdxM", updates ([array ·]) (fun l _ => (l.mapIdxM fun _ row => some (grow row)).getD []) (·[0]!.size)),
  ("List.filterMap", updates ([array ·]) (fun l _ => l.filterMap fun row => some (grow row)) (·[0]!.size)),
  ("List.zipWith", updates ([array ·]) (fun l i => l.zipWith (fun row _ => grow row) [i]) (·[0]!.size)),
  ("Queue", updates (Queue.empty.enqueue <| array ·) (fun q _ => q.dequeue?.elim ∅ fun (row, q) => q.enqueue (grow row)) (·.toArray.size)),
  ("Iter.fold", updates array (fun a i => (i...i + 2).iter.fold (fun a _ => grow a) a) (·.size)),
  ("HashMap.fold", updates array (fun a i => (hashMap (i % 3)).fold (fun a _ _ => grow a) a) (·.size)),
  ("TreeMap.foldr", updates array (fun a i => (treeMap (i % 3)).foldr (fun _ _ => grow) a) (·.size)),
  ("groupByKey", fun size rounds => ((array (size + rounds)).groupByKey (·.isEmpty)).size),
  ("partition", fun size rounds => ((array (size + rounds)).partition (·.length % 2 == 0)).1.size),
  ("manyChars", fun size rounds => open Internal.Parsec in
    (String.Parser.run (manyChars String.asciiLetter <* many any) ("".pushn 'a' (size + rounds) ++ text (size + rounds))).toBool.toNat)]

def main (args : List String) : IO Unit := do
  let cases := views ++ earlyEnds ++ operands ++ unchanged ++ inPlace
  match args with
  | [name, size, rounds] => IO.println ((cases.lookup name).get! size.toNat! rounds.toNat!)
  | _ => for (name, _) in cases do IO.println name
