/-!
Parallel operations on arrays, built on `Task.spawn` alone. There is no grain size to choose: a range
is halved a fixed number of times, and an idle worker takes the largest half that is still waiting.
-/

namespace Parallel

/-- Up to 256 pieces: enough to even out uneven work, and few enough to cost nothing. -/
private def halvings : Nat := 8

/-- `piece` of each part of `[lo, hi)`, joined in order. -/
@[specialize] private def divide (piece : Nat → Nat → β) (join : β → β → β) (lo hi : Nat) : Nat → β
  | 0 => piece lo hi
  | depth + 1 =>
    if hi - lo ≤ 1 then piece lo hi else
      let mid := (lo + hi) / 2
      let right := Task.spawn fun _ => divide piece join mid hi depth
      let left := divide piece join lo mid depth
      join left right.get

@[inline] private def pieces (size : Nat) (piece : Nat → Nat → β) : Array β :=
  divide (fun lo hi => #[piece lo hi]) (· ++ ·) 0 size halvings

private def concat (parts : Array (Array α)) : Array α :=
  parts.foldl (· ++ ·) (Array.emptyWithCapacity (parts.foldl (· + ·.size) 0))

@[specialize] def map (f : α → β) (xs : Array α) : Array β :=
  concat <| pieces xs.size fun lo hi =>
    xs.foldl (fun ys x => ys.push (f x)) (Array.emptyWithCapacity (hi - lo)) lo hi

@[specialize] def filter (keep : α → Bool) (xs : Array α) : Array α :=
  concat <| pieces xs.size fun lo hi => xs.foldl (fun ys x => if keep x then ys.push x else ys) #[] lo hi

/-- `op` must be associative, with `identity` as its identity. It need not be commutative. -/
@[specialize] def reduce (op : α → α → α) (identity : α) (xs : Array α) : α :=
  divide (fun lo hi => xs.foldl op identity lo hi) op 0 xs.size halvings

/-- Element `i` of the result is `xs[0] op ... op xs[i]`. `op` and `identity` are as for `reduce`. -/
@[specialize] def scan (op : α → α → α) (identity : α) (xs : Array α) : Array α :=
  let totals := pieces xs.size fun lo hi => (lo, hi, xs.foldl op identity lo hi)
  let (starts, _) := totals.foldl (init := (#[], identity)) fun (starts, before) (lo, hi, total) =>
    (starts.push (lo, hi, before), op before total)
  concat <| map (xs := starts) fun (lo, hi, before) =>
    let step := fun (ys, sum) x => let sum := op sum x; (Array.push ys sum, sum)
    (xs.foldl step (Array.emptyWithCapacity (hi - lo), before) lo hi).1

/-- Appends the merge of the sorted `xs[i, iEnd)` and `ys[j, jEnd)`. Of equal elements, those of `xs` come first. -/
@[specialize] private def mergeInto (le : α → α → Bool) (xs ys : Array α) (iEnd jEnd : Nat)
    (out : Array α) (i j : Nat) : Array α :=
  if h : (i < iEnd ∧ i < xs.size) ∧ (j < jEnd ∧ j < ys.size) then
    if le xs[i] ys[j] then mergeInto le xs ys iEnd jEnd (out.push xs[i]) (i + 1) j
    else mergeInto le xs ys iEnd jEnd (out.push ys[j]) i (j + 1)
  else ys.foldl Array.push (xs.foldl Array.push out i iEnd) j jEnd
termination_by (iEnd - i) + (jEnd - j)

/-- How many of the first `rank` elements of the merge come from `xs`, given that it is in `[lo, hi]`. -/
@[specialize] private def takenFromFirst (le : α → α → Bool) (xs ys : Array α) (rank lo hi : Nat) : Nat :=
  if lo < hi then
    let i := (lo + hi) / 2
    match xs[i]?, ys[rank - i - 1]? with
    | some x, some y =>
      if le x y then takenFromFirst le xs ys rank (i + 1) hi else takenFromFirst le xs ys rank lo i
    | _, _ => lo
  else lo
termination_by hi - lo

@[specialize] private def merge (le : α → α → Bool) (xs ys : Array α) (depth : Nat) : Array α :=
  let cut := fun rank => takenFromFirst le xs ys rank (rank - ys.size) (min rank xs.size)
  let part := fun lo hi =>
    let (i, iEnd) := (cut lo, cut hi)
    mergeInto le xs ys iEnd (hi - iEnd) (Array.emptyWithCapacity (hi - lo)) i (lo - i)
  if depth == 0 then part 0 (xs.size + ys.size)
  else concat (divide (fun lo hi => #[part lo hi]) (· ++ ·) 0 (xs.size + ys.size) depth)

/-- Sorts `xs` by merging runs of doubling `width`, to and fro between two arrays. -/
@[specialize] private partial def sortRuns (le : α → α → Bool) (xs spare : Array α) (width : Nat) : Array α :=
  if width ≥ xs.size then xs else
    let merged := Nat.fold ((xs.size + 2 * width - 1) / (2 * width)) (init := spare.shrink 0) fun run _ out =>
      let lo := run * 2 * width
      mergeInto le xs xs (lo + width) (lo + 2 * width) out lo (lo + width)
    sortRuns le merged xs (2 * width)

/-- A stable sort: `le` must be a total preorder. -/
@[specialize] def sort (xs : Array α) (le : α → α → Bool) : Array α :=
  let piece := fun lo hi => (sortRuns le (xs.extract lo hi) (Array.emptyWithCapacity (hi - lo)) 1, 0)
  -- The last merges are few, so they are divided too.
  let join := fun (left, level) (right, _) => (merge le left right (level - 4), level + 1)
  (divide piece join 0 xs.size halvings).1

end Parallel
