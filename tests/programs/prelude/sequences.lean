-- Lists, arrays, their views and options, on empty, short and repetitive inputs.

def even (n : Nat) : Bool := n % 2 == 0
def half (n : Nat) : Option Nat := if even n then some (n / 2) else none
def noisy (n : Nat) : IO Bool := do IO.print s!"<{n}>"; return even n

def lists (l : List Nat) : IO Unit := do
  IO.println s!"{l.tail?} {l.getLastD 9} {l.dropLast} {l.concat 0} {l.prod} {l.count 1} {l.countP even} {hash l}"
  IO.println s!"{l.span even} {l.partition even} {l.splitBy (· ≤ ·)} {l.splitOn 1} {l.intersperse 0} {l.eraseReps}"
  IO.println s!"{l.findIdx even} {l.idxOf? 4} {l.idxOf 4} {l.findRev? even} {l.findSome? half} {l.eraseP even} {l.replace 1 7}"
  IO.println s!"{l.scanl (· + ·) 0} {l.scanr (· + ·) 0} {l.mapIdx (· * ·)} {l.insert 4} {l.removeAll [1, 2]} {l.eraseDups}"
  IO.println s!"{l.maxOn? (· % 3)} {l.minOn? (· % 3)} {l.maxIdxOn? (· % 3)} {l.mergeSort (· % 3 ≤ · % 3)} {l.merge [2, 3]}"
  IO.println s!"{l.zipWithAll (·.getD 0 + ·.getD 9) [1, 2]} {(l.zipIdx 5).unzip} {l.leftpad 3 0} {[0].intercalate [l, l]}"
  for i in [0, 1, 3, 20] do
    IO.println s!"{l.splitAt i} {l.rotateLeft i} {l.rotateRight i} {l.insertIdx i 0} {l.eraseIdx i} {l.modify i (· + 9)} {l.extract 1 i}"
  for other in [[], [4], [4, 1], [1, 4, 1], l.reverse] do
    IO.print s!"{other.isPrefixOf l} {other.isSuffixOf? l} {other.isSublist l} {other.isPerm l} "
    IO.println s!"{repr (compare other l)} {decide (other < l)} {decide (other ≤ l)} {decide (other ⊆ l)} {decide other.Nodup}"
  IO.println s!"{← l.filterM noisy} {← l.filterRevM noisy} {← l.allM noisy} {← l.findM? noisy} {← l.partitionM noisy}"
  IO.println s!"{l.mapM half} {l.firstM half} {← l.foldrM (fun n s => do return s ++ toString (← noisy n)) ""}"

def arrays (a : Array Nat) : IO Unit := do
  IO.println s!"{a.reverse} {a.sum} {a.max?} {a.getMax? (· % 3 < · % 3)} {a.count 1} {a.allDiff} {a.eraseReps} {hash a}"
  IO.println s!"{a.takeWhile even} {a.popWhile even} {a.partition even} {a.filterMap half} {a.erase 1} {a.replace 1 7}"
  IO.println s!"{a.findRev? even} {a.findIdx even} {a.idxOf? 4} {a.flatMap fun n => #[n, n]} {a.zip #['a']} {(a.zipIdx 2).unzip}"
  IO.println s!"{a.qsort (· % 3 < · % 3)} {a.insertionSort (· % 3 < · % 3)} {a.mergeSort (· % 3 ≤ · % 3)} {a.qsortOrd}"
  for i in [0, 1, 3, 20] do
    IO.println s!"{a.take i} {a.drop i} {a.shrink i} {a.eraseIdxIfInBounds i} {a.insertIdxIfInBounds i 0} {a.rightpad i 0}"
    IO.println s!"{a.foldl (· * 10 + ·) 0 1 i} {a.foldr (· + · * 10) 0 i 1} {a.any even i} {a.filter even 1 i} {a.qsort (· < ·) 1 i}"
    IO.println s!"{a.qsort.binSearch i (· < ·)} {a.qsort.binInsert (· < ·) i} {a.qsort (· < ·) i}"
    let view := a[1:i]
    IO.println s!"{view} {view.size} {view[0]?} {view.foldr (· :: ·) []} {repr view} {a[i...*]} {a[*...=i].toList} {a[i:][1...3]}"
  IO.println s!"{repr (compare a #[4, 1])} {decide (a < #[4, 2])} {#[4].isPrefixOf a} {a ++ [0]} {a.toList[1...3].toList}"
  IO.println s!"{← a.filterM noisy} {← a.anyM noisy} {← a.findRevM? noisy} {← a.mapM noisy}"

def options : IO Unit := do
  let values := [none, some 1, some 2]
  for x in values do
    IO.println s!"{x.filter even} {x.all even} {x.any even} {x.toList} {x.elim 0 (· + 1)} {hash x} {← x.mapM noisy}"
    for y in values do
      IO.println s!"{x.or y} {Option.merge (· + ·) x y} {max x y} {min x y} {repr (compare x y)}"

def others : IO Unit := do
  let v := Vector.ofFn fun (i : Fin 4) => i.val * 3
  IO.println s!"{repr v} {repr (v.set 1 9).reverse} {repr (v ++ #v[1])} {v[2]} {v[7]?} {v.sum} {repr (v.zipWith (· + ·) v)}"
  let bytes := ByteArray.mk #[1, 2, 3, 4, 5, 6, 7, 8]
  IO.println s!"{bytes.toUInt64BE!} {bytes.toUInt64LE!} {bytes.copySlice 1 (bytes.extract 0 3) 2 4} {hash bytes} {bytes.get! 9}"
  IO.println s!"{bytes.findIdx? (· > 3)} {(FloatArray.empty.push 1.5).set! 0 2} {(Sum.inl "a b" : String ⊕ Nat)}"
  IO.println s!"{((Std.Queue.empty.enqueue 1).enqueueAll [2, 3]).dequeue?.map fun (a, q) => (a, q.toArray)}"
  IO.println s!"{repr (some (EStateM.Result.ok 1 2 : EStateM.Result Nat Nat Nat))} {repr (IO.FS.DirEntry.mk "a" "b")}"
  IO.println s!"{decide ((0.0 : Float) = -0.0)} {decide ((0 / 0 : Float) = 0 / 0)} {decide (v < v.reverse)} {decide (#[1] = #[])}"
  IO.println (runST fun σ => do let r : ST.Ref σ Nat ← ST.mkRef 1; r.modify (· + 1); r.get)

def main : IO Unit := do
  for l in [[], [4], [4, 1, 1, 6, 2, 9, 4, 3, 8]] do
    lists l
    arrays l.toArray
  options
  others
