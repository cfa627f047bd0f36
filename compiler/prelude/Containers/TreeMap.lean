/-! Ordered maps and sets. What they share with the hashed ones is in Generated/. -/

namespace Std

structure TreeMap (α β : Type) (cmp : α → α → Ordering := by exact compare) where
  root : Beans.Tree α β

structure TreeSet (α : Type) (cmp : α → α → Ordering := by exact compare) where
  inner : TreeMap α Unit cmp

variable {α β : Type} {cmp : α → α → Ordering}

instance : EmptyCollection (TreeMap α β cmp) := ⟨TreeMap.empty⟩

namespace TreeMap

@[inline] def empty : TreeMap α β cmp := ⟨.leaf⟩
@[inline] def size (t : TreeMap α β cmp) : Nat := t.root.size
@[inline] private def find? (t : TreeMap α β cmp) (a : α) (pick : α → β → γ) : Option γ :=
  t.root.find? cmp a pick
@[inline] def alter (t : TreeMap α β cmp) (a : α) (f : Option β → Option β) : TreeMap α β cmp :=
  ⟨t.root.alter cmp a f⟩
@[inline] protected def insert (t : TreeMap α β cmp) (a : α) (b : β) : TreeMap α β cmp :=
  t.alter a fun _ => some b
@[inline] protected def modify (t : TreeMap α β cmp) (a : α) (f : β → β) : TreeMap α β cmp :=
  t.alter a (Option.map f)
@[inline] def insertIfNew (t : TreeMap α β cmp) (a : α) (b : β) : TreeMap α β cmp :=
  if t.contains a then t else t.insert a b
@[inline] def containsThenInsert (t : TreeMap α β cmp) (a : α) (b : β) : Bool × TreeMap α β cmp :=
  let before := t.size; let t := t.insert a b; (t.size == before, t)
@[inline] def getThenInsertIfNew? (t : TreeMap α β cmp) (a : α) (b : β) : Option β × TreeMap α β cmp :=
  match t.get? a with | some old => (some old, t) | none => (none, t.insert a b)
@[inline] def iter (t : TreeMap α β cmp) : Iter (α := Beans.Tree.Cursor α β) (α × β) := ⟨t.root.cursor .atEnd⟩
@[inline] def erase (t : TreeMap α β cmp) (a : α) : TreeMap α β cmp := t.alter a fun _ => none
@[inline] def eraseMany [ForIn Id ρ α] (t : TreeMap α β cmp) (l : ρ) : TreeMap α β cmp :=
  Id.run (foldOver l t fun t (a : α) => pure (t.erase a))
@[inline] def ofList (l : List (α × β)) (cmp : α → α → Ordering := by exact compare) : TreeMap α β cmp :=
  empty.insertMany l
@[inline] def ofArray (a : Array (α × β)) (cmp : α → α → Ordering := by exact compare) : TreeMap α β cmp :=
  empty.insertMany a
@[inline] def foldlM [Monad m] (f : δ → α → β → m δ) (init : δ) (t : TreeMap α β cmp) : m δ :=
  t.root.foldlM f init
@[inline] def foldrM [Monad m] (f : α → β → δ → m δ) (init : δ) (t : TreeMap α β cmp) : m δ :=
  t.root.foldrM f init
@[inline] def foldl (f : δ → α → β → δ) (init : δ) (t : TreeMap α β cmp) : δ :=
  Id.run (t.foldlM (fun done a b => pure (f done a b)) init)
@[inline] def foldr (f : α → β → δ → δ) (init : δ) (t : TreeMap α β cmp) : δ :=
  Id.run (t.foldrM (fun a b done => pure (f a b done)) init)
@[inline] protected def forIn [Monad m] (f : α → β → δ → m (ForInStep δ)) (init : δ) (t : TreeMap α β cmp) :
    m δ :=
  ForInStep.value <$> t.root.visit f init
@[inline] def map (f : α → β → γ) (t : TreeMap α β cmp) : TreeMap α γ cmp := ⟨t.root.map f⟩
@[inline] def filterMap (f : α → β → Option γ) (m : TreeMap α β cmp) : TreeMap α γ cmp := ⟨m.root.filterMap f⟩

@[inline] def mergeWith (mergeFn : α → β → β → β) (t₁ t₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  t₂.foldl (fun (t : TreeMap α β cmp) a b => t.alter a fun old => some (old.elim b (mergeFn a · b))) t₁

@[inline] def entryAtIdx? (t : TreeMap α β cmp) (n : Nat) : Option (α × β) := t.root.entryAt? n
@[inline] def minEntry? (t : TreeMap α β cmp) : Option (α × β) := t.entryAtIdx? 0
@[inline] def maxEntry? (t : TreeMap α β cmp) : Option (α × β) := t.entryAtIdx? (t.size - 1)
@[inline] def getEntryGE? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.neighbour? true true k
@[inline] def getEntryGT? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.neighbour? true false k
@[inline] def getEntryLE? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.neighbour? false true k
@[inline] def getEntryLT? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.neighbour? false false k
@[inline] private def neighbour? (t : TreeMap α β cmp) (above orEqual : Bool) (k : α) : Option (α × β) :=
  Beans.Tree.neighbour? cmp above orEqual k .leaf t.root

end TreeMap

namespace TreeSet

@[inline] def empty : TreeSet α cmp := ⟨.empty⟩
@[inline] def ofList (l : List α) (cmp : α → α → Ordering := by exact compare) : TreeSet α cmp :=
  empty.insertMany l
@[inline] def ofArray (a : Array α) (cmp : α → α → Ordering := by exact compare) : TreeSet α cmp :=
  empty.insertMany a
@[inline] def eraseMany [ForIn Id ρ α] (t : TreeSet α cmp) (l : ρ) : TreeSet α cmp := ⟨t.inner.eraseMany l⟩
@[inline] def merge (t₁ t₂ : TreeSet α cmp) : TreeSet α cmp :=
  ⟨t₁.inner.mergeWith (fun _ _ _ => ()) t₂.inner⟩
@[inline] def foldrM [Monad m] (f : α → δ → m δ) (init : δ) (t : TreeSet α cmp) : m δ :=
  t.inner.foldrM (fun a _ => f a) init
@[inline] def foldr (f : α → δ → δ) (init : δ) (t : TreeSet α cmp) : δ := t.inner.foldr (fun a _ => f a) init

end TreeSet
end Std

/-- The entries with keys from `start` up to `stop`, before `later`. -/
private def Beans.Tree.between {β : Type} (start : Nat) (stop : Option Nat) (later : List (Nat × β)) :
    Beans.Tree Nat β → List (Nat × β)
  | .leaf => later
  | .node _ key value left right =>
    if key < start then right.between start stop later
    else if stop.any (· ≤ key) then left.between start stop later
    else left.between start stop ((key, value) :: right.between start stop later)

instance {β : Type} : Beans.Sliceable (Std.TreeMap Nat β) (ListSlice (Nat × β)) :=
  ⟨fun t start stop => ⟨t.root.between start stop [], none⟩⟩
instance : Beans.Sliceable (Std.TreeSet Nat) (ListSlice Nat) :=
  ⟨fun t start stop => ⟨(t.inner.root.between start stop []).map Prod.fst, none⟩⟩
