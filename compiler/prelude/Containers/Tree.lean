/-! Weight-balanced search trees, after Adams, with the parameters 3 and 2. The same updates give the shape
that they give in Lean, so a comparison is called as often and on the same keys. -/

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
    if n < 2 * outer.count then join key₂ value₂ (join key value left (.node n key₃ value₃ a b)) outer
    else join key₃ value₃ (join key value left a) (join key₂ value₂ b outer)

@[noinline] def rotateRight (key : α) (value : β) (right : Tree α β) : Tree α β → Tree α β
  | .leaf => join key value .leaf right
  | .node _ key₂ value₂ outer .leaf => join key₂ value₂ outer (join key value .leaf right)
  | .node _ key₂ value₂ outer (.node n key₃ value₃ a b) =>
    if n < 2 * outer.count then join key₂ value₂ outer (join key value (.node n key₃ value₃ a b) right)
    else join key₃ value₃ (join key₂ value₂ outer a) (join key value b right)

/-- Joins two sides that were in balance before one entry came or went. -/
@[inline] def balance (key : α) (value : β) (left right : Tree α β) : Tree α β :=
  let l := left.count
  let r := right.count
  if 3 * l < r && 1 < r then rotateLeft key value left right
  else if 3 * r < l && 1 < l then rotateRight key value right left
  else .node (l + r + 1) key value left right

def eraseFirst : Tree α β → Tree α β
  | .leaf => .leaf
  | .node _ _ _ .leaf right => right
  | .node _ key value left right => balance key value (eraseFirst left) right

def eraseLast : Tree α β → Tree α β
  | .leaf => .leaf
  | .node _ _ _ left .leaf => left
  | .node _ key value left right => balance key value left (eraseLast right)

def entryAt? (t : Tree α β) (i : Nat) : Option (α × β) :=
  match t with
  | .leaf => none
  | .node _ key value left right =>
    if i < left.size then entryAt? left i
    else if i = left.size then some (key, value)
    else entryAt? right (i - left.size - 1)

/-- Joins the two sides of a node that is gone. The larger gives up the entry that takes its place. -/
@[noinline] def glue (left right : Tree α β) : Tree α β :=
  if left.count == 0 then right
  else if right.count == 0 then left
  else if left.count < right.count then
    let (key, value) := (right.entryAt? 0).get _; balance key value left right.eraseFirst
  else let (key, value) := (left.entryAt? (left.size - 1)).get _; balance key value left.eraseLast right

/-- Joins two trees of any sizes, with an entry between them or without. -/
def graft (between : Option (α × β)) (left right : Tree α β) : Tree α β :=
  if between.isNone && (left.count == 0 || right.count == 0) then glue left right
  else if 3 * left.count < right.count then
    match right with
    | .node _ key value inner outer => balance key value (graft between left inner) outer
    | .leaf => left
  else if 3 * right.count < left.count then
    match left with
    | .node _ key value outer inner => balance key value outer (graft between inner right)
    | .leaf => right
  else match between with | some (key, value) => join key value left right | none => glue left right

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

/-- The entry next to `a` on the side `above` or below it, or that of `a` itself if `orEqual`. `best` is the
nearest node so far. -/
@[specialize] def neighbour? (cmp : α → α → Ordering) (above orEqual : Bool) (a : α) (best t : Tree α β) :
    Option (α × β) :=
  match t with
  | .leaf => (match best with | .leaf => none | .node _ key value _ _ => some (key, value))
  | .node _ key value left right =>
    match cmp a key with
    | .lt => neighbour? cmp above orEqual a (cond above t best) left
    | .gt => neighbour? cmp above orEqual a (cond above best t) right
    | .eq => if orEqual then some (key, value) else neighbour? cmp above orEqual a best (cond above right left)

@[specialize] def filterMap (f : α → β → Option γ) : Tree α β → Tree α γ
  | .leaf => .leaf
  | .node _ key value left right => graft ((f key value).map (key, ·)) (filterMap f left) (filterMap f right)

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

/-- The entries yet to come in a walk: one, those of a tree, and then the rest. -/
inductive Cursor (α β : Type) where
  | atEnd
  | before (key : α) (value : β) (right : Tree α β) (rest : Cursor α β)

def cursor (t : Tree α β) (rest : Cursor α β) : Cursor α β :=
  match t with
  | .leaf => rest
  | .node _ key value left right => cursor left (.before key value right rest)

instance : Std.Stream (Cursor α β) (α × β) :=
  ⟨fun | .atEnd => none | .before key value right rest => some ((key, value), right.cursor rest)⟩

end Beans.Tree
