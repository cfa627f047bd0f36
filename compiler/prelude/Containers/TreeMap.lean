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

@[inline] def filterMap (f : α → β → Option γ) (m : TreeMap α β cmp) : TreeMap α γ cmp :=
  let kept := m.toArray.filterMap fun (a, b) => (f a b).map (a, ·)
  ⟨.ofSorted kept 0 kept.size⟩

@[inline] def mergeWith (mergeFn : α → β → β → β) (t₁ t₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  t₂.foldl (fun (t : TreeMap α β cmp) a b => t.alter a fun old => some (old.elim b (mergeFn a · b))) t₁

@[inline] def union (t₁ t₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  if t₁.size ≤ t₂.size then t₁.foldl insertIfNew t₂ else t₂.foldl TreeMap.insert t₁
@[inline] def inter (t₁ t₂ : TreeMap α β cmp) : TreeMap α β cmp := t₁.filter fun a _ => t₂.contains a
@[inline] def diff (t₁ t₂ : TreeMap α β cmp) : TreeMap α β cmp := t₁.filter fun a _ => !t₂.contains a

@[inline] private def countBelow (t : TreeMap α β cmp) (k : α) : Nat :=
  t.root.rank (fun key => (cmp key k).isLT) 0
@[inline] private def countUpTo (t : TreeMap α β cmp) (k : α) : Nat :=
  t.root.rank (fun key => (cmp key k).isLE) 0
@[inline] private def entryBefore? (t : TreeMap α β cmp) (n : Nat) : Option (α × β) :=
  if n = 0 then none else t.entryAtIdx? (n - 1)

@[inline] def entryAtIdx? (t : TreeMap α β cmp) (n : Nat) : Option (α × β) := t.root.entryAt? n
@[inline] def minEntry? (t : TreeMap α β cmp) : Option (α × β) := t.entryAtIdx? 0
@[inline] def maxEntry? (t : TreeMap α β cmp) : Option (α × β) := t.entryBefore? t.size
@[inline] def getEntryGE? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.entryAtIdx? (t.countBelow k)
@[inline] def getEntryGT? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.entryAtIdx? (t.countUpTo k)
@[inline] def getEntryLE? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.entryBefore? (t.countUpTo k)
@[inline] def getEntryLT? (t : TreeMap α β cmp) (k : α) : Option (α × β) := t.entryBefore? (t.countBelow k)

end TreeMap

namespace TreeSet

@[inline] def empty : TreeSet α cmp := ⟨.empty⟩
@[inline] def ofList (l : List α) (cmp : α → α → Ordering := by exact compare) : TreeSet α cmp :=
  empty.insertMany l
@[inline] def ofArray (a : Array α) (cmp : α → α → Ordering := by exact compare) : TreeSet α cmp :=
  empty.insertMany a
@[inline] def eraseMany [ForIn Id ρ α] (t : TreeSet α cmp) (l : ρ) : TreeSet α cmp := ⟨t.inner.eraseMany l⟩
@[inline] def merge (t₁ t₂ : TreeSet α cmp) : TreeSet α cmp := t₁.insertMany t₂
@[inline] def foldrM [Monad m] (f : α → δ → m δ) (init : δ) (t : TreeSet α cmp) : m δ :=
  t.inner.foldrM (fun a _ => f a) init
@[inline] def foldr (f : α → δ → δ) (init : δ) (t : TreeSet α cmp) : δ := t.inner.foldr (fun a _ => f a) init

end TreeSet
end Std
