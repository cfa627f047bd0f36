/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

namespace Std
namespace HashSet

@[inline] def size [BEq α] [Hashable α] (m : HashSet α) : Nat := m.inner.size
@[inline] def isEmpty [BEq α] [Hashable α] (m : HashSet α) : Bool := m.size == 0
@[inline] protected def insert [BEq α] [Hashable α] (m : HashSet α) (a : α) : HashSet α := ⟨m.inner.insertIfNew a ()⟩
@[inline] def erase [BEq α] [Hashable α] (m : HashSet α) (a : α) : HashSet α := ⟨m.inner.erase a⟩
@[inline] def contains [BEq α] [Hashable α] (m : HashSet α) (a : α) : Bool := m.inner.contains a
@[inline] def containsThenInsert [BEq α] [Hashable α] (m : HashSet α) (a : α) : Bool × HashSet α :=
  let (had, inner) := m.inner.containsThenInsertIfNew a (); (had, ⟨inner⟩)
@[inline] def get? [BEq α] [Hashable α] (m : HashSet α) (a : α) : Option α := m.inner.getKey? a
@[inline] protected def get [BEq α] [Hashable α] (m : HashSet α) (a : α) (h : a ∈ m) : α := (m.get? a).get _
@[inline] def getD [BEq α] [Hashable α] (m : HashSet α) (a fallback : α) : α := (m.get? a).getD fallback
@[inline] def get! [BEq α] [Hashable α] [Inhabited α] (m : HashSet α) (a : α) : α := (m.get? a).get!
@[inline] def insertMany [BEq α] [Hashable α] [ForIn Id ρ α] (m : HashSet α) (l : ρ) : HashSet α :=
  Id.run (foldOver l m fun m (a : α) => pure (m.insert a))
@[inline] def filter [BEq α] [Hashable α] (f : α → Bool) (m : HashSet α) : HashSet α := ⟨m.inner.filter fun a _ => f a⟩
@[inline] def partition [BEq α] [Hashable α] (f : α → Bool) (m : HashSet α) : HashSet α × HashSet α :=
  let (yes, no) := m.inner.partition fun a _ => f a; (⟨yes⟩, ⟨no⟩)
@[inline] def foldM [BEq α] [Hashable α] [Monad n] (f : β → α → n β) (init : β) (b : HashSet α) : n β :=
  b.inner.foldM (fun done a _ => f done a) init
@[inline] def fold [BEq α] [Hashable α] (f : β → α → β) (init : β) (m : HashSet α) : β :=
  m.inner.fold (fun done a _ => f done a) init
@[inline] protected def forM [BEq α] [Hashable α] [Monad n] (f : α → n PUnit) (b : HashSet α) : n PUnit :=
  b.inner.forM fun a _ => f a
@[inline] protected def forIn [BEq α] [Hashable α] [Monad n] (f : α → β → n (ForInStep β)) (init : β) (b : HashSet α) : n β :=
  b.inner.forIn (fun a _ => f a) init
@[inline] def any [BEq α] [Hashable α] (m : HashSet α) (p : α → Bool) : Bool := m.inner.any fun a _ => p a
@[inline] def all [BEq α] [Hashable α] (m : HashSet α) (p : α → Bool) : Bool := m.inner.all fun a _ => p a
@[inline] def toList [BEq α] [Hashable α] (m : HashSet α) : List α := m.inner.keys
@[inline] def toArray [BEq α] [Hashable α] (m : HashSet α) : Array α := m.inner.keysArray
@[inline] def iter [BEq α] [Hashable α] (m : HashSet α) : Iter (α := Iter.Keys (HashMap.Cursor α Unit)) α := m.inner.keysIter
@[inline] def union [BEq α] [Hashable α] (m₁ m₂ : HashSet α) : HashSet α := ⟨m₁.inner.union m₂.inner⟩
@[inline] def inter [BEq α] [Hashable α] (m₁ m₂ : HashSet α) : HashSet α := ⟨m₁.inner.inter m₂.inner⟩
@[inline] def diff [BEq α] [Hashable α] (m₁ m₂ : HashSet α) : HashSet α := ⟨m₁.inner.diff m₂.inner⟩
@[inline] protected def beq [BEq α] [Hashable α] (m₁ m₂ : HashSet α) : Bool := m₁.inner.beq m₂.inner

end HashSet

instance [BEq α] [Hashable α] : EmptyCollection (HashSet α) := ⟨⟨∅⟩⟩
instance [BEq α] [Hashable α] : Inhabited (HashSet α) := ⟨∅⟩
instance [BEq α] [Hashable α] : Singleton α (HashSet α) := ⟨fun a => (∅ : HashSet α).insert a⟩
instance [BEq α] [Hashable α] : Insert α (HashSet α) := ⟨fun a m => m.insert a⟩
instance [BEq α] [Hashable α] : Membership α (HashSet α) := ⟨fun m a => m.contains a = true⟩
instance [BEq α] [Hashable α] (m : HashSet α) (a : α) : Decidable (a ∈ m) := Beans.decidableOfBool (m.contains a)
instance [BEq α] [Hashable α] : Union (HashSet α) := ⟨HashSet.union⟩
instance [BEq α] [Hashable α] : Inter (HashSet α) := ⟨HashSet.inter⟩
instance [BEq α] [Hashable α] : SDiff (HashSet α) := ⟨HashSet.diff⟩
instance [BEq α] [Hashable α] : BEq (HashSet α) := ⟨HashSet.beq⟩
instance [BEq α] [Hashable α] [Monad n] : ForIn n (HashSet α) α := ⟨fun m init f => m.forIn f init⟩
instance [BEq α] [Hashable α] [Monad n] : ForM n (HashSet α) α := ⟨fun m f => m.forM f⟩
instance [BEq α] [Hashable α] [Repr α] : Repr (HashSet α) :=
  ⟨fun m prec => reprApplication "Std.HashSet.ofList " (reprArg m.toList) prec⟩

end Std

namespace Std
namespace TreeSet

@[inline] def size {cmp : α → α → Ordering} (m : TreeSet α cmp) : Nat := m.inner.size
@[inline] def isEmpty {cmp : α → α → Ordering} (m : TreeSet α cmp) : Bool := m.size == 0
@[inline] protected def insert {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : TreeSet α cmp := ⟨m.inner.insertIfNew a ()⟩
@[inline] def erase {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : TreeSet α cmp := ⟨m.inner.erase a⟩
@[inline] def contains {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : Bool := m.inner.contains a
@[inline] def containsThenInsert {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : Bool × TreeSet α cmp :=
  let (had, inner) := m.inner.containsThenInsertIfNew a (); (had, ⟨inner⟩)
@[inline] def get? {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : Option α := m.inner.getKey? a
@[inline] protected def get {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) (h : a ∈ m) : α := (m.get? a).get _
@[inline] def getD {cmp : α → α → Ordering} (m : TreeSet α cmp) (a fallback : α) : α := (m.get? a).getD fallback
@[inline] def get! {cmp : α → α → Ordering} [Inhabited α] (m : TreeSet α cmp) (a : α) : α := (m.get? a).get!
@[inline] def insertMany {cmp : α → α → Ordering} [ForIn Id ρ α] (m : TreeSet α cmp) (l : ρ) : TreeSet α cmp :=
  Id.run (foldOver l m fun m (a : α) => pure (m.insert a))
@[inline] def filter {cmp : α → α → Ordering} (f : α → Bool) (m : TreeSet α cmp) : TreeSet α cmp := ⟨m.inner.filter fun a _ => f a⟩
@[inline] def partition {cmp : α → α → Ordering} (f : α → Bool) (m : TreeSet α cmp) : TreeSet α cmp × TreeSet α cmp :=
  let (yes, no) := m.inner.partition fun a _ => f a; (⟨yes⟩, ⟨no⟩)
@[inline] def foldlM {cmp : α → α → Ordering} [Monad n] (f : β → α → n β) (init : β) (b : TreeSet α cmp) : n β :=
  b.inner.foldlM (fun done a _ => f done a) init
@[inline] def foldl {cmp : α → α → Ordering} (f : β → α → β) (init : β) (m : TreeSet α cmp) : β :=
  m.inner.foldl (fun done a _ => f done a) init
@[inline] protected def forM {cmp : α → α → Ordering} [Monad n] (f : α → n PUnit) (b : TreeSet α cmp) : n PUnit :=
  b.inner.forM fun a _ => f a
@[inline] protected def forIn {cmp : α → α → Ordering} [Monad n] (f : α → β → n (ForInStep β)) (init : β) (b : TreeSet α cmp) : n β :=
  b.inner.forIn (fun a _ => f a) init
@[inline] def any {cmp : α → α → Ordering} (m : TreeSet α cmp) (p : α → Bool) : Bool := m.inner.any fun a _ => p a
@[inline] def all {cmp : α → α → Ordering} (m : TreeSet α cmp) (p : α → Bool) : Bool := m.inner.all fun a _ => p a
@[inline] def toList {cmp : α → α → Ordering} (m : TreeSet α cmp) : List α := m.inner.keys
@[inline] def toArray {cmp : α → α → Ordering} (m : TreeSet α cmp) : Array α := m.inner.keysArray
@[inline] def iter {cmp : α → α → Ordering} (m : TreeSet α cmp) : Iter (α := Iter.Keys (Beans.Tree.Cursor α Unit)) α := m.inner.keysIter
@[inline] def union {cmp : α → α → Ordering} (m₁ m₂ : TreeSet α cmp) : TreeSet α cmp := ⟨m₁.inner.union m₂.inner⟩
@[inline] def inter {cmp : α → α → Ordering} (m₁ m₂ : TreeSet α cmp) : TreeSet α cmp := ⟨m₁.inner.inter m₂.inner⟩
@[inline] def diff {cmp : α → α → Ordering} (m₁ m₂ : TreeSet α cmp) : TreeSet α cmp := ⟨m₁.inner.diff m₂.inner⟩
@[inline] protected def beq {cmp : α → α → Ordering} (m₁ m₂ : TreeSet α cmp) : Bool := m₁.inner.beq m₂.inner

end TreeSet

instance {cmp : α → α → Ordering} : EmptyCollection (TreeSet α cmp) := ⟨⟨∅⟩⟩
instance {cmp : α → α → Ordering} : Inhabited (TreeSet α cmp) := ⟨∅⟩
instance {cmp : α → α → Ordering} : Singleton α (TreeSet α cmp) := ⟨fun a => (∅ : TreeSet α cmp).insert a⟩
instance {cmp : α → α → Ordering} : Insert α (TreeSet α cmp) := ⟨fun a m => m.insert a⟩
instance {cmp : α → α → Ordering} : Membership α (TreeSet α cmp) := ⟨fun m a => m.contains a = true⟩
instance {cmp : α → α → Ordering} (m : TreeSet α cmp) (a : α) : Decidable (a ∈ m) := Beans.decidableOfBool (m.contains a)
instance {cmp : α → α → Ordering} : Union (TreeSet α cmp) := ⟨TreeSet.union⟩
instance {cmp : α → α → Ordering} : Inter (TreeSet α cmp) := ⟨TreeSet.inter⟩
instance {cmp : α → α → Ordering} : SDiff (TreeSet α cmp) := ⟨TreeSet.diff⟩
instance {cmp : α → α → Ordering} : BEq (TreeSet α cmp) := ⟨TreeSet.beq⟩
instance {cmp : α → α → Ordering} [Monad n] : ForIn n (TreeSet α cmp) α := ⟨fun m init f => m.forIn f init⟩
instance {cmp : α → α → Ordering} [Monad n] : ForM n (TreeSet α cmp) α := ⟨fun m f => m.forM f⟩
instance {cmp : α → α → Ordering} [Repr α] : Repr (TreeSet α cmp) :=
  ⟨fun m prec => reprApplication "Std.TreeSet.ofList " (reprArg m.toList) prec⟩

end Std
