/-!
Parallel operations on arrays. This is an ordinary module on `Task.spawn`, so a program that imports it also builds
under Lean, with this file beside it.

There is no grain size to tune, and a result is the same for any number of workers: how values are combined depends on
sizes alone.
-/

namespace Parallel

/-! ## The core

Lean runs the four public definitions here. beans replaces them by equivalents whose tasks write into one array. -/

/-- Runs `f start stop` as a task on each of up to 256 ranges that cover the indices below `size`, and joins the results. -/
@[specialize] private def inRanges (size : Nat) (f : Nat → Nat → Array β) : Array β :=
  let count := min size 256
  let tasks := (Array.range count).map fun i => Task.spawn fun _ => f (size * i / count) (size * (i + 1) / count)
  tasks.foldl (· ++ ·.get) #[]

/-- `f 0` to `f (count - 1)`. -/
-- beans: implemented-by Beans.Parallel.tabulate
@[specialize] def tabulate (count : Nat) (f : Nat → β) : Array β :=
  inRanges count fun start stop => (Array.range' start (stop - start)).map f

-- beans: implemented-by Beans.Parallel.mapIdx
@[specialize] def mapIdx (f : Nat → α → β) (xs : Array α) : Array β :=
  inRanges xs.size fun start stop => (xs.extract start stop).mapIdx fun i => f (start + i)

/-- `count` parts in a row. A part has `size part` elements, which `next` gives one by one from the state `start part`. -/
-- beans: implemented-by Beans.Parallel.generate
@[specialize] def generate (count : Nat) (size : Nat → Nat) (start : Nat → σ)
    (next : (part j : Nat) → j < size part → σ → α × σ) : Array α :=
  inRanges count fun first stop => (Array.range' first (stop - first)).foldl (init := #[]) fun done part =>
    Prod.fst <| (size part).fold (init := (done, start part)) fun j below (done, state) =>
      let (value, state) := next part j below state
      (done.push value, state)

/-- `xs` sorted stably by key, and the start of each bucket followed by the end of the last. A larger key counts as
that of the last bucket. -/
-- beans: implemented-by Beans.Parallel.distribute
@[specialize] def distribute (buckets : Nat) (key : α → Nat) (xs : Array α) : Array α × Array Nat :=
  let groups := xs.foldl (fun groups x => groups.modify (min (key x) (buckets - 1)) (·.push x)) (Array.replicate buckets #[])
  groups.foldl (fun (all, starts) (group : Array α) => (all ++ group, starts.push (all.size + group.size))) (#[], #[0])

/-! ## Mapping and combining

Each `combine` must be associative, with `unit` as its identity. -/

@[inline] def map (f : α → β) (xs : Array α) : Array β := mapIdx (fun _ => f) xs

/-- Runs `f start stop` on each of up to 256 ranges that cover the indices below `size`. -/
@[inline] private def blocks (size : Nat) (f : Nat → Nat → β) : Array β :=
  let count := min size 256
  tabulate count fun i => f (size * i / count) (size * (i + 1) / count)

/-- Combines `f start` to `f (stop - 1)`. -/
@[specialize] def reduceRange (start stop : Nat) (f : Nat → β) (combine : β → β → β) (unit : β) : β :=
  let totals := blocks (stop - start) fun first last =>
    (last - first).fold (fun i _ total => combine total (f (start + first + i))) unit
  totals.foldl combine unit

@[specialize] def mapReduce (f : α → β) (combine : β → β → β) (unit : β) (xs : Array α) : β :=
  let totals := blocks xs.size fun start stop => xs.foldl (fun total x => combine total (f x)) unit start stop
  totals.foldl combine unit

@[inline] def reduce (combine : α → α → α) (unit : α) (xs : Array α) : α := mapReduce id combine unit xs

/-- Element `i` of the result combines the elements up to and including `i`. -/
@[specialize] def scan (combine : α → α → α) (unit : α) (xs : Array α) : Array α :=
  let totals := blocks xs.size fun start stop => xs.foldl combine unit start stop
  let before := totals.foldl (fun before total => before.push (combine (before.back?.getD unit) total)) #[unit]
  let count := totals.size
  let startOf (block : Nat) := xs.size * block / count
  generate count (fun block => startOf (block + 1) - startOf block) (fun block => (startOf block, before.getD block unit))
    fun _ j _ (start, total) =>
      let total := combine total (xs.getD (start + j) unit)
      (total, start, total)

/-! ## Selecting and joining -/

@[specialize] def flatten (parts : Array (Array α)) : Array α :=
  generate parts.size (fun part => (parts.getD part #[]).size) (fun _ => ()) fun part j below _ =>
    ((parts.getD part #[])[j]'below, ())

/-- The elements at the indices for which `keep` holds. Until they are copied, each is a 16-bit offset in its block. -/
@[specialize] private def pack (keep : Nat → α → Bool) (xs : Array α) : Array α :=
  if h : 0 < xs.size then
    let any := xs[0]
    let width := min (xs.size / 256 + 1) 65536
    let kept : Array (Array UInt16) := tabulate ((xs.size - 1) / width + 1) fun block =>
      let start := block * width
      let count := min width (xs.size - start)
      -- Each offset is stored, and then kept or written over, so there is no branch to mispredict.
      let (offsets, size) := count.fold (init := (Array.replicate count 0, 0)) fun j _ (offsets, size) =>
        (offsets.setIfInBounds size j.toUInt16, size + (keep (start + j) (xs.getD (start + j) any)).toNat)
      offsets.extract 0 size
    generate kept.size (fun block => (kept.getD block #[]).size) (fun block => (block * width, kept.getD block #[]))
      fun _ j _ (start, offsets) => (xs.getD (start + (offsets.getD j 0).toNat) any, start, offsets)
  else #[]

@[inline] def filter (p : α → Bool) (xs : Array α) : Array α := pack (fun _ => p) xs

/-- Those for which `p` holds, and the others. -/
@[specialize] def partition (p : α → Bool) (xs : Array α) : Array α × Array α :=
  let holds := map p xs
  (pack (fun i _ => holds.getD i false) xs, pack (fun i _ => !holds.getD i false) xs)

/-! ## Sorting -/

/-- How many of the first `n` elements of the merge of `xs` and `ys` come from `xs`. It is from `lo` to `hi`. -/
@[specialize] private def takenFromLeft (le : α → α → Bool) (xs ys : Array α) (n lo hi : Nat) : Nat :=
  if lo < hi then
    let mid := (lo + hi) / 2
    match xs[mid]?, ys[n - mid - 1]? with
    | some x, some y => if le x y then takenFromLeft le xs ys n (mid + 1) hi else takenFromLeft le xs ys n lo mid
    | _, _ => lo
  else lo
termination_by hi - lo

@[specialize] private def merge (le : α → α → Bool) (any : α) (xs ys : Array α) (limit : Nat) : Array α :=
  let size := xs.size + ys.size
  let count := min size limit
  let startOf (part : Nat) := size * part / count
  let start (part : Nat) :=
    let i := takenFromLeft le xs ys (startOf part) (startOf part - ys.size) (min (startOf part) xs.size)
    (i, startOf part - i)
  generate count (fun part => startOf (part + 1) - startOf part) start fun _ _ _ (i, j) =>
    if hx : i < xs.size then
      if hy : j < ys.size then (if le xs[i] ys[j] then (xs[i], i + 1, j) else (ys[j], i, j + 1))
      else (xs[i], i + 1, j)
    else (ys.getD j any, i, j + 1)

/-- Sorts `xs[start:stop]` in `2 ^ depth` pieces. -/
@[specialize] private def sortRange (le : α → α → Bool) (any : α) (xs : Array α) (start stop : Nat) : Nat → Array α
  | 0 => (xs.extract start stop).mergeSort le
  | depth + 1 =>
    let mid := (start + stop) / 2
    let left := Task.spawn fun _ => sortRange le any xs start mid depth
    let right := sortRange le any xs mid stop depth
    merge le any left.get right (2 ^ (depth + 1))

/-- A stable sort. `le` must be a total preorder. -/
@[inline] def sort (xs : Array α) (le : α → α → Bool := by exact (· ≤ ·)) : Array α :=
  if h : 0 < xs.size then sortRange le xs[0] xs 0 xs.size (min 7 xs.size.log2) else xs

/-- A stable sort by `key`, in time that grows with the number of bits in the largest. -/
@[specialize] def integerSort (key : α → Nat) (xs : Array α) : Array α :=
  let bits := (mapReduce key max 0 xs).log2 + 1
  let rounds := (bits + 10) / 11
  let width := (bits + rounds - 1) / rounds
  let mask := 2 ^ width - 1
  rounds.fold (fun round _ xs => (distribute (mask + 1) (fun x => key x >>> (round * width) &&& mask) xs).1) xs

/-! ## Gathering by key -/

/-- `target`, with each update `(i, x)` combined into element `i`, in the order of `updates`. One beyond the end is ignored. -/
@[specialize] def scatter (combine : β → α → β) (target : Array β) (updates : Array (Nat × α)) : Array β :=
  let width := target.size / 256 + 1
  let (sorted, starts) := distribute 257 (·.1 / width) updates
  flatten <| tabulate 256 fun part =>
    sorted.foldl (fun slice (i, x) => slice.modify (i - part * width) (combine · x))
      (target.extract (part * width) ((part + 1) * width)) (starts.getD part 0) (starts.getD (part + 1) 0)

/-- How many elements have each key below `buckets`. -/
@[specialize] def histogram (buckets : Nat) (key : α → Nat) (xs : Array α) : Array Nat :=
  let count := max 1 (min 64 (xs.size / (4 * buckets)))
  let partials := tabulate count fun block =>
    xs.foldl (fun counts x => counts.modify (key x) (· + 1)) (Array.replicate buckets 0)
      (xs.size * block / count) (xs.size * (block + 1) / count)
  tabulate buckets fun bucket => partials.foldl (· + ·.getD bucket 0) 0

/-- The elements that have each key below `buckets`, in their order. -/
@[specialize] def groupBy (buckets : Nat) (key : α → Nat) (xs : Array α) : Array (Array α) :=
  let (sorted, starts) := distribute (buckets + 1) key xs
  tabulate buckets fun bucket => sorted.extract (starts.getD bucket 0) (starts.getD (bucket + 1) 0)

/-! ## Lazy sequences -/

/-- An array that is never built: a chain of these operations runs as one loop. -/
structure Delayed (α : Type) where
  size : Nat
  get : Nat → α

namespace Delayed

@[inline] def range (size : Nat) : Delayed Nat := ⟨size, id⟩
@[inline] def ofArray [Inhabited α] (xs : Array α) : Delayed α := ⟨xs.size, (xs[·]!)⟩
@[inline] def map (f : α → β) (s : Delayed α) : Delayed β := ⟨s.size, fun i => f (s.get i)⟩
@[inline] def zipWith (f : α → β → γ) (a : Delayed α) (b : Delayed β) : Delayed γ :=
  ⟨min a.size b.size, fun i => f (a.get i) (b.get i)⟩
@[inline] def zip (a : Delayed α) (b : Delayed β) : Delayed (α × β) := zipWith Prod.mk a b
@[inline] def reduce (combine : α → α → α) (unit : α) (s : Delayed α) : α := reduceRange 0 s.size s.get combine unit
@[inline] def toArray (s : Delayed α) : Array α := tabulate s.size s.get

end Delayed

end Parallel
