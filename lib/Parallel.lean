/-!
Parallel map, filter, reduce, scan and sort over arrays. This is an ordinary module on `Task.spawn`, so a
program that imports it also builds under Lean, with this file beside it.

Work is cut into a fixed number of pieces, many more than a machine has cores, so there is no grain size to
tune. The pieces depend on the array's size alone, so a result is the same on every machine.
-/

namespace Parallel

/-- Runs `f 0` to `f (count - 1)` as tasks, and gives their results in order. -/
@[specialize] def tabulate (count : Nat) (f : Nat → β) : Array β :=
  let tasks := (Array.range count).map fun i => Task.spawn fun _ => f i
  tasks.map Task.get

/-- Runs `f piece start stop` as a task on each of at most `limit` ranges that cover the indices below `size`. -/
@[inline] private def pieces (size : Nat) (f : Nat → Nat → Nat → β) (limit : Nat := 256) : Array β :=
  let count := min size limit
  tabulate count fun i => f i (size * i / count) (size * (i + 1) / count)

private def concatenate (parts : Array (Array α)) : Array α :=
  parts.foldl (· ++ ·) (Array.emptyWithCapacity (parts.foldl (· + ·.size) 0))

@[specialize] def map (f : α → β) (xs : Array α) : Array β :=
  concatenate <| pieces xs.size fun _ start stop =>
    xs.foldl (fun done x => done.push (f x)) (Array.emptyWithCapacity (stop - start)) start stop

@[specialize] def filter (p : α → Bool) (xs : Array α) : Array α :=
  concatenate <| pieces xs.size fun _ start stop => xs.filter p start stop

/-- `combine` must be associative, with `unit` as its identity. -/
@[specialize] def mapReduce (f : α → β) (combine : β → β → β) (unit : β) (xs : Array α) : β :=
  let totals := pieces xs.size fun _ start stop => xs.foldl (fun total x => combine total (f x)) unit start stop
  totals.foldl combine unit

/-- `combine` must be associative, with `unit` as its identity. -/
@[inline] def reduce (combine : α → α → α) (unit : α) (xs : Array α) : α := mapReduce id combine unit xs

/-- The running totals of `xs[start:stop]`, counted on from `total`. -/
@[specialize] private def runningTotals (combine : α → α → α) (xs : Array α) (start stop : Nat) (total : α)
    (done : Array α) : Array α :=
  if h : start < stop ∧ start < xs.size then
    let total := combine total xs[start]
    runningTotals combine xs (start + 1) stop total (done.push total)
  else done
termination_by stop - start

/-- Element `i` of the result combines the elements up to and including `i`. `combine` must be associative,
with `unit` as its identity. -/
@[specialize] def scan (combine : α → α → α) (unit : α) (xs : Array α) : Array α :=
  let totals := pieces xs.size fun _ start stop => xs.foldl combine unit start stop
  let offsets := runningTotals combine totals 0 totals.size unit #[unit]
  concatenate <| pieces xs.size fun piece start stop =>
    runningTotals combine xs start stop (offsets.getD piece unit) (Array.emptyWithCapacity (stop - start))

/-- How many of the first `n` elements of the merge of `xs` and `ys` come from `xs`. It is from `lo` to `hi`. -/
@[specialize] private def takenFromLeft (le : α → α → Bool) (xs ys : Array α) (n lo hi : Nat) : Nat :=
  if lo < hi then
    let mid := (lo + hi) / 2
    match xs[mid]?, ys[n - mid - 1]? with
    | some x, some y => if le x y then takenFromLeft le xs ys n (mid + 1) hi else takenFromLeft le xs ys n lo mid
    | _, _ => lo
  else lo
termination_by hi - lo

/-- Goes on with the merge from `xs[i]` and `ys[j]`, for `count` elements. -/
@[specialize] private def mergeSome (le : α → α → Bool) (xs ys : Array α) (i j count : Nat) (done : Array α) :
    Array α :=
  if count = 0 then done
  else if hx : i < xs.size then
    if hy : j < ys.size then
      if le xs[i] ys[j] then mergeSome le xs ys (i + 1) j (count - 1) (done.push xs[i])
      else mergeSome le xs ys i (j + 1) (count - 1) (done.push ys[j])
    else xs.foldl Array.push done i (i + count)
  else ys.foldl Array.push done j (j + count)

@[specialize] private def merge (le : α → α → Bool) (xs ys : Array α) (limit : Nat) : Array α :=
  concatenate <| pieces (limit := limit) (xs.size + ys.size) fun _ start stop =>
    let i := takenFromLeft le xs ys start (start - ys.size) (min start xs.size)
    mergeSome le xs ys i (start - i) (stop - start) (Array.emptyWithCapacity (stop - start))

/-- Sorts `xs[start:stop]` in `2 ^ depth` pieces. -/
@[specialize] private def sortRange (le : α → α → Bool) (xs : Array α) (start stop : Nat) : Nat → Array α
  | 0 => (xs.extract start stop).mergeSort le
  | depth + 1 =>
    let mid := (start + stop) / 2
    let left := Task.spawn fun _ => sortRange le xs start mid depth
    let right := sortRange le xs mid stop depth
    merge le left.get right (2 ^ (depth + 1))

/-- A stable sort. `le` must be a total preorder. -/
@[inline] def sort (xs : Array α) (le : α → α → Bool := by exact (· ≤ ·)) : Array α :=
  sortRange le xs 0 xs.size (min 7 xs.size.log2)

end Parallel
