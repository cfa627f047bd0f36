/-! Hash maps and sets: an array of chains, updated in place when unique. The number of buckets, the choice
of a bucket and the order within one follow what Lean shows, so iteration has Lean's order. Most of their
functions are in Generated/. -/

namespace Std

inductive HashMap.Chain (α β : Type) where
  | nil
  | cons (key : α) (value : β) (tail : HashMap.Chain α β)

/-- The number of buckets is a power of two. -/
structure HashMap (α β : Type) [BEq α] [Hashable α] where
  size : Nat
  buckets : Array (HashMap.Chain α β)

structure HashSet (α : Type) [BEq α] [Hashable α] where
  inner : HashMap α Unit

instance [BEq α] [Hashable α] : EmptyCollection (HashMap α β) := ⟨HashMap.emptyWithCapacity⟩

namespace HashMap
namespace Chain

@[specialize] def find? [BEq α] (chain : Chain α β) (a : α) (pick : α → β → γ) : Option γ :=
  match chain with
  | .nil => none
  | .cons key value tail => if key == a then some (pick key value) else find? tail a pick

@[inline] def contains [BEq α] (chain : Chain α β) (a : α) : Bool := (chain.find? a fun _ _ => ()).isSome

/-- Gives the entry of `a` the value that `f` makes of it, or removes it. -/
@[specialize] def alter [BEq α] (chain : Chain α β) (a : α) (f : β → Option β) : Chain α β :=
  match chain with
  | .nil => .nil
  | .cons key value tail =>
    if key == a then (match f value with | some value => .cons a value tail | none => tail)
    else .cons key value (alter tail a f)

@[specialize] def foldM [Monad m] (f : γ → α → β → m γ) (done : γ) : Chain α β → m γ
  | .nil => pure done
  | .cons key value tail => f done key value >>= fun done => foldM f done tail

@[inline] def fold (f : γ → α → β → γ) (init : γ) (chain : Chain α β) : γ :=
  Id.run (chain.foldM (fun done a b => pure (f done a b)) init)

/-- Visits `chain`, and then the buckets from `next` on. -/
@[specialize] def visit [Monad m] (f : α → β → γ → m (ForInStep γ)) (buckets : Array (Chain α β))
    (chain : Chain α β) (next : Nat) (done : γ) : m γ :=
  match chain with
  | .cons key value tail => continueWith (f key value done) fun done => visit f buckets tail next done
  | .nil => if buckets.has next then visit f buckets (buckets.fetch next) (next + 1) done else pure done

end Chain

@[inline] private def bucketOf [Hashable α] (buckets : Array (Chain α β)) (a : α) : Nat :=
  let code := hash a
  let code := code ^^^ (code >>> 32)
  ((code ^^^ (code >>> 16)) &&& (buckets.size.toUInt64 - 1)).toNat

/-- Reuses the cells of a unique chain. -/
private def scatter [Hashable α] (buckets : Array (Chain α β)) : Chain α β → Array (Chain α β)
  | .nil => buckets
  | .cons key value tail =>
    let i := bucketOf buckets key
    scatter (buckets.store i (.cons key value (buckets.fetch i))) tail

private def rehash [Hashable α] (old : Array (Chain α β)) (i : Nat) (new : Array (Chain α β)) :
    Array (Chain α β) :=
  if old.has i then
    let chain := old.fetch i
    let old := old.release i
    rehash old (i + 1) (scatter new chain)
  else new

/-- Adds a key that is not in bucket `i`, where it belongs. -/
@[inline] private def addAt [BEq α] [Hashable α] (size : Nat) (buckets : Array (Chain α β)) (i : Nat)
    (a : α) (b : β) : HashMap α β :=
  let buckets := buckets.store i (.cons a b (buckets.fetch i))
  let count := buckets.size
  ⟨size + 1, if (size + 1) * 4 / 3 ≤ count then buckets else rehash buckets 0 (.replicate (2 * count) .nil)⟩

def emptyWithCapacity [BEq α] [Hashable α] (capacity : Nat := 8) : HashMap α β :=
  ⟨0, .replicate (capacity * 4 / 3).nextPowerOfTwo .nil⟩

@[inline] private def find? [BEq α] [Hashable α] (m : HashMap α β) (a : α) (pick : α → β → γ) : Option γ :=
  (m.buckets.fetch (bucketOf m.buckets a)).find? a pick

@[inline] def containsThenInsert [BEq α] [Hashable α] (m : HashMap α β) (a : α) (b : β) : Bool × HashMap α β :=
  let before := m.size; let m := m.insert a b; (m.size == before, m)

protected def insert [BEq α] [Hashable α] (m : HashMap α β) (a : α) (b : β) : HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  if (buckets.fetch i).contains a then ⟨size, buckets.modify i (·.alter a fun _ => some b)⟩
  else addAt size buckets i a b

@[inline] def getThenInsertIfNew? [BEq α] [Hashable α] (m : HashMap α β) (a : α) (b : β) :
    Option β × HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  match (buckets.fetch i).find? a fun _ old => old with
  | some old => (some old, ⟨size, buckets⟩)
  | none => (none, addAt size buckets i a b)

def insertIfNew [BEq α] [Hashable α] (m : HashMap α β) (a : α) (b : β) : HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  if (buckets.fetch i).contains a then ⟨size, buckets⟩ else addAt size buckets i a b

def erase [BEq α] [Hashable α] (m : HashMap α β) (a : α) : HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  if (buckets.fetch i).contains a then ⟨size - 1, buckets.modify i (·.alter a fun _ => none)⟩
  else ⟨size, buckets⟩

@[specialize] protected def modify [BEq α] [Hashable α] (m : HashMap α β) (a : α) (f : β → β) : HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  if (buckets.fetch i).contains a then ⟨size, buckets.modify i (·.alter a fun b => some (f b))⟩
  else ⟨size, buckets⟩

@[specialize] def alter [BEq α] [Hashable α] (m : HashMap α β) (a : α) (f : Option β → Option β) :
    HashMap α β :=
  let ⟨size, buckets⟩ := m
  let i := bucketOf buckets a
  if (buckets.fetch i).contains a then
    let buckets := buckets.modify i (·.alter a fun b => f (some b))
    ⟨if (buckets.fetch i).contains a then size else size - 1, buckets⟩
  else
    match f none with
    | some b => addAt size buckets i a b
    | none => ⟨size, buckets⟩

@[inline] def foldM [BEq α] [Hashable α] [Monad m] (f : γ → α → β → m γ) (init : γ) (b : HashMap α β) : m γ :=
  b.buckets.foldlM (Chain.foldM f) init
@[inline] def fold [BEq α] [Hashable α] (f : γ → α → β → γ) (init : γ) (b : HashMap α β) : γ :=
  b.buckets.foldl (Chain.fold f) init
@[inline] protected def forIn [BEq α] [Hashable α] [Monad m] (f : α → β → γ → m (ForInStep γ)) (init : γ)
    (b : HashMap α β) : m γ :=
  Chain.visit f b.buckets .nil 0 init

/-- Reverses each chain. -/
@[specialize] def filterMap [BEq α] [Hashable α] (f : α → β → Option γ) (m : HashMap α β) : HashMap α γ :=
  let buckets := m.buckets.map fun chain => chain.fold (init := Chain.nil) fun kept a b =>
    match f a b with
    | some c => Chain.cons a c kept
    | none => kept
  ⟨buckets.foldl (Chain.fold fun n _ _ => n + 1) 0, buckets⟩

@[inline] def map [BEq α] [Hashable α] (f : α → β → γ) (m : HashMap α β) : HashMap α γ :=
  m.filterMap fun a b => some (f a b)
def ofList [BEq α] [Hashable α] (l : List (α × β)) : HashMap α β := emptyWithCapacity.insertMany l
def ofArray [BEq α] [Hashable α] (a : Array (α × β)) : HashMap α β := emptyWithCapacity.insertMany a

/-- The entries yet to come in a walk: those of `chain`, and then of the buckets from `next` on. -/
structure Cursor (α β : Type) where
  chain : Chain α β
  buckets : Array (Chain α β)
  next : Nat

/-- The first bucket from `i` on that has an entry, or else their number. -/
private def firstFilled (buckets : Array (Chain α β)) (i : Nat) : Nat :=
  if buckets.has i && buckets.fetch i matches .nil then firstFilled buckets (i + 1) else i

instance : Stream (Cursor α β) (α × β) where
  next?
    | ⟨.cons key value tail, buckets, i⟩ => some ((key, value), ⟨tail, buckets, i⟩)
    | ⟨.nil, buckets, i⟩ =>
      let i := firstFilled buckets i
      match buckets.getD i .nil with
      | .cons key value tail => some ((key, value), ⟨tail, buckets, i + 1⟩)
      | .nil => none

@[inline] def iter [BEq α] [Hashable α] (m : HashMap α β) : Iter (α := Cursor α β) (α × β) :=
  ⟨⟨.nil, m.buckets, 0⟩⟩

end HashMap

@[inline] def HashSet.emptyWithCapacity [BEq α] [Hashable α] (capacity : Nat := 8) : HashSet α :=
  ⟨.emptyWithCapacity capacity⟩
def HashSet.ofList [BEq α] [Hashable α] (l : List α) : HashSet α := HashSet.emptyWithCapacity.insertMany l
def HashSet.ofArray [BEq α] [Hashable α] (l : Array α) : HashSet α := HashSet.emptyWithCapacity.insertMany l

end Std

@[specialize] def Array.groupByKey [BEq α] [Hashable α] (key : β → α) (xs : Array β) :
    Std.HashMap α (Array β) :=
  xs.foldl (init := ∅) fun (groups : Std.HashMap α (Array β)) b =>
    groups.alter (key b) fun group => some ((group.getD #[]).push b)

@[specialize] def List.groupByKey [BEq α] [Hashable α] (key : β → α) (xs : List β) : Std.HashMap α (List β) :=
  xs.foldr (init := ∅) fun b (groups : Std.HashMap α (List β)) =>
    groups.alter (key b) fun group => some (b :: group.getD [])
