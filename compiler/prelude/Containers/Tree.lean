/-! Weight-balanced search trees, after Adams, with the parameters 3 and 2 of Hirai and Yamamoto. -/

inductive Beans.Tree (α β : Type) where
  | leaf
  | node (count : UInt64) (key : α) (value : β) (left right : Beans.Tree α β)

namespace Beans.Tree

/-- A machine word keeps the arithmetic of balancing free of checks. -/
@[inline] def count (t : Tree α β) : UInt64 := match t with | .leaf => 0 | .node n _ _ _ _ => n
@[inline] def size (t : Tree α β) : Nat := t.count.toNat
@[inline] def join (key : α) (value : β) (left right : Tree α β) : Tree α β :=
  .node (left.count + right.count + 1) key value left right

/-- For a right side that is too heavy. -/
@[noinline] def rotateLeft (key : α) (value : β) (left : Tree α β) : Tree α β → Tree α β
  | .leaf => join key value left .leaf
  | .node _ key₂ value₂ .leaf outer => join key₂ value₂ (join key value left .leaf) outer
  | .node _ key₂ value₂ (.node n key₃ value₃ a b) outer =>
    if n + 1 < 2 * (outer.count + 1) then join key₂ value₂ (join key value left (.node n key₃ value₃ a b)) outer
    else join key₃ value₃ (join key value left a) (join key₂ value₂ b outer)

@[noinline] def rotateRight (key : α) (value : β) (right : Tree α β) : Tree α β → Tree α β
  | .leaf => join key value .leaf right
  | .node _ key₂ value₂ outer .leaf => join key₂ value₂ outer (join key value .leaf right)
  | .node _ key₂ value₂ outer (.node n key₃ value₃ a b) =>
    if n + 1 < 2 * (outer.count + 1) then join key₂ value₂ outer (join key value (.node n key₃ value₃ a b) right)
    else join key₃ value₃ (join key₂ value₂ outer a) (join key value b right)

/-- Joins two sides that were in balance before one entry came or went. -/
@[inline] def balance (key : α) (value : β) (left right : Tree α β) : Tree α β :=
  let leftWeight := left.count + 1
  let rightWeight := right.count + 1
  if 3 * leftWeight < rightWeight then rotateLeft key value left right
  else if 3 * rightWeight < leftWeight then rotateRight key value right left
  else .node (leftWeight + rightWeight - 1) key value left right

def eraseFirst : Tree α β → Tree α β
  | .leaf => .leaf
  | .node _ _ _ .leaf right => right
  | .node _ key value left right => balance key value (eraseFirst left) right

def entryAt? (t : Tree α β) (i : Nat) : Option (α × β) :=
  match t with
  | .leaf => none
  | .node _ key value left right =>
    if i < left.size then entryAt? left i
    else if i = left.size then some (key, value)
    else entryAt? right (i - left.size - 1)

/-- Joins the two sides of a node that is gone. -/
@[noinline] def glue (left right : Tree α β) : Tree α β :=
  match right.entryAt? 0 with
  | some (key, value) => balance key value left right.eraseFirst
  | none => left

@[specialize] def find? (cmp : α → α → Ordering) (t : Tree α β) (a : α) (pick : α → β → γ) : Option γ :=
  match t with
  | .leaf => none
  | .node _ key value left right =>
    match cmp a key with
    | .lt => find? cmp left a pick
    | .eq => some (pick key value)
    | .gt => find? cmp right a pick

@[specialize] def alter (cmp : α → α → Ordering) (t : Tree α β) (a : α) (f : Option β → Option β) :
    Tree α β :=
  match t with
  | .leaf => (match f none with | some b => .node 1 a b .leaf .leaf | none => .leaf)
  | .node n key value left right =>
    match cmp a key with
    | .lt => balance key value (alter cmp left a f) right
    | .gt => balance key value left (alter cmp right a f)
    | .eq => match f (some value) with | some b => .node n a b left right | none => glue left right

/-- How many keys, from the least on, satisfy `before`. -/
@[specialize] def rank (before : α → Bool) (t : Tree α β) (passed : Nat) : Nat :=
  match t with
  | .leaf => passed
  | .node _ key _ left right =>
    if before key then rank before right (passed + left.size + 1) else rank before left passed

/-- From the entries between two indices of a sorted array. -/
def ofSorted (entries : Array (α × β)) (start stop : Nat) : Tree α β :=
  if start < stop then
    let mid := (start + stop) / 2
    let (key, value) := entries.fetch mid
    .node (stop - start).toUInt64 key value (ofSorted entries start mid) (ofSorted entries (mid + 1) stop)
  else .leaf

@[specialize] def map (f : α → β → γ) : Tree α β → Tree α γ
  | .leaf => .leaf
  | .node n key value left right => .node n key (f key value) (map f left) (map f right)

@[specialize] def foldlM [Monad m] (f : δ → α → β → m δ) (done : δ) : Tree α β → m δ
  | .leaf => pure done
  | .node _ key value left right => do foldlM f (← f (← foldlM f done left) key value) right

@[specialize] def foldrM [Monad m] (f : α → β → δ → m δ) (done : δ) : Tree α β → m δ
  | .leaf => pure done
  | .node _ key value left right => do foldrM f (← f key value (← foldrM f done right)) left

@[specialize] def visit [Monad m] (f : α → β → δ → m (ForInStep δ)) (state : δ) : Tree α β → m (ForInStep δ)
  | .leaf => pure (.yield state)
  | .node _ key value left right => do
    match ← visit f state left with
    | .done last => pure (.done last)
    | .yield state =>
      match ← f key value state with
      | .done last => pure (.done last)
      | .yield state => visit f state right

end Beans.Tree
