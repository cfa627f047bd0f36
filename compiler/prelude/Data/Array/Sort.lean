/-! Arrays: sorting and binary search. -/

namespace Array

@[inline] private def orderPair (lt : α → α → Bool) (as : Array α) (i j : Nat) : Array α :=
  if lt (as.fetch i) (as.fetch j) then as.exchange i j else as

/-- Gathers the elements below `pivot`, which stands at `hi`, in front of it, and returns its new place. -/
@[specialize] private def partitionAround (lt : α → α → Bool) (pivot : α) (hi : Nat) (as : Array α)
    (split i : Nat) : Nat × Array α :=
  if i < hi then
    if lt (as.fetch i) pivot then partitionAround lt pivot hi (as.exchange split i) (split + 1) (i + 1)
    else partitionAround lt pivot hi as split (i + 1)
  else (split, as.exchange split hi)

/-- The pivot is a median of three. Its choice decides the order of equal elements, which is Lean's. -/
@[specialize] private def quicksort (lt : α → α → Bool) (as : Array α) (lo hi : Nat) : Array α :=
  if lo < hi then
    let mid := (lo + hi) / 2
    let as := orderPair lt (orderPair lt (orderPair lt as mid lo) hi lo) mid hi
    let (split, as) := partitionAround lt (as.fetch hi) hi as lo lo
    if hi ≤ split then as else quicksort lt (quicksort lt as lo split) (split + 1) hi
  else as

@[inline] def qsort (as : Array α) (lt : α → α → Bool := by exact (· < ·)) (lo : Nat := 0)
    (hi : Nat := as.size - 1) : Array α :=
  let last := as.size - 1
  quicksort lt as lo (Nat.min hi last)

def qsortOrd [ord : Ord α] (xs : Array α) : Array α := xs.qsort fun a b => (compare a b).isLT

@[specialize] private def sinkLeft (lt : α → α → Bool) (as : Array α) (i : Nat) : Array α :=
  if i != 0 && lt (as.fetch i) (as.fetch (i - 1)) then sinkLeft lt (as.exchange i (i - 1)) (i - 1) else as

@[inline] def insertionSort (xs : Array α) (lt : α → α → Bool := by exact (· < ·)) : Array α :=
  repeatUp 1 xs.size xs fun i xs => sinkLeft lt xs i

@[specialize] private def mergeOnto (le : α → α → Bool) (as : Array α) (i mid j stop : Nat) (done : Array α) :
    Array α :=
  if i < mid then
    if Nat.ble stop j || le (as.fetch i) (as.fetch j) then
      mergeOnto le as (i + 1) mid j stop (done.push (as.fetch i))
    else mergeOnto le as i mid (j + 1) stop (done.push (as.fetch j))
  else as.foldl push done j stop

/-- Halves a range `depth` times, and merges the two sorted halves of each piece. -/
@[specialize] private def mergeLevel (le : α → α → Bool) (as : Array α) (depth start stop : Nat) (done : Array α) :
    Array α :=
  let mid := (start + stop + 1) / 2
  if depth = 0 then mergeOnto le as start mid mid stop done
  else mergeLevel le as (depth - 1) mid stop (mergeLevel le as (depth - 1) start mid done)

/-- Splits where Lean does, so the result is Lean's even if `le` is no total order. -/
@[inline] def mergeSort (xs : Array α) (le : α → α → Bool := by exact (· ≤ ·)) : Array α :=
  let n := xs.size
  repeatDown n.nextPowerOfTwo.log2 0 xs fun depth as => mergeLevel le as depth 0 n (emptyWithCapacity n)

/-- Searches from `lo` up to but not including `stop`. -/
@[specialize] private def bisect (lt : α → α → Bool) (as : Array α) (k : α) (lo stop : Nat) : Option α :=
  if lo < stop then
    let mid := (lo + stop - 1) / 2
    if lt (as.fetch mid) k then bisect lt as k (mid + 1) stop
    else if lt k (as.fetch mid) then bisect lt as k lo mid
    else some (as.fetch mid)
  else none

@[inline] def binSearch (as : Array α) (k : α) (lt : α → α → Bool) (lo : Nat := 0) (hi : Nat := as.size - 1) :
    Option α :=
  bisect lt as k lo (Nat.min (hi + 1) as.size)

@[inline] def binSearchContains (as : Array α) (k : α) (lt : α → α → Bool) (lo : Nat := 0)
    (hi : Nat := as.size - 1) : Bool :=
  (as.binSearch k lt lo hi).isSome

/-- An index of `k`, or else where it belongs, which is after `below` and not after `above`. -/
@[specialize] private def placeBetween (lt : α → α → Bool) (as : Array α) (k : α) (below above : Nat) :
    Sum Nat Nat :=
  let mid := (below + above) / 2
  if mid = below then .inr (below + 1)
  else if lt (as.fetch mid) k then placeBetween lt as k mid above
  else if lt k (as.fetch mid) then placeBetween lt as k below mid
  else .inl mid

/-- Looks at both ends first. That makes adding in order cheap, and picks the same of several equals as Lean. -/
@[specialize] private def placeOf (lt : α → α → Bool) (as : Array α) (k : α) : Sum Nat Nat :=
  let last := as.size - 1
  if as.isEmpty || lt k (as.fetch 0) then .inr 0
  else if !lt (as.fetch 0) k then .inl 0
  else if lt (as.fetch last) k then .inr as.size
  else if lt k (as.fetch last) then placeBetween lt as k 0 last
  else .inl last

@[inline] def binInsertM [Monad m] (lt : α → α → Bool) (merge : α → m α) (add : Unit → m α) (as : Array α)
    (k : α) : m (Array α) :=
  match placeOf lt as k with
  | .inl i => as.modifyM i merge
  | .inr i => add () >>= fun a => pure (as.insertIdx i a)

@[inline] def binInsert (lt : α → α → Bool) (as : Array α) (k : α) : Array α :=
  Id.run (binInsertM lt (fun _ => pure k) (fun _ => pure k) as k)

end Array
