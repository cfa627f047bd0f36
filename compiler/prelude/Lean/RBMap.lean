/-! The older ordered containers, over the same trees as `Std.TreeMap`. -/

namespace Lean

structure RBMap (α β : Type) (cmp : α → α → Ordering) where
  private entries : Std.TreeMap α β cmp

def RBTree (α : Type) (cmp : α → α → Ordering) : Type := RBMap α Unit cmp

@[inline] def mkRBMap (α β : Type) (cmp : α → α → Ordering) : RBMap α β cmp := ⟨.empty⟩
@[inline] def mkRBTree (α : Type) (cmp : α → α → Ordering) : RBTree α cmp := RBMap.empty

variable {α β : Type} {cmp : α → α → Ordering}

namespace RBMap

@[inline] def empty : RBMap α β cmp := ⟨.empty⟩
@[inline] def size (t : RBMap α β cmp) : Nat := t.entries.size
@[inline] def isEmpty (t : RBMap α β cmp) : Bool := t.size == 0
@[inline] def isSingleton (t : RBMap α β cmp) : Bool := t.size == 1
@[inline] def insert (t : RBMap α β cmp) (k : α) (v : β) : RBMap α β cmp := ⟨t.entries.insert k v⟩
@[inline] def erase (t : RBMap α β cmp) (k : α) : RBMap α β cmp := ⟨t.entries.erase k⟩
@[inline] def contains (t : RBMap α β cmp) (a : α) : Bool := t.entries.contains a
@[inline] def find? (t : RBMap α β cmp) (k : α) : Option β := t.entries.get? k
@[inline] def findD (t : RBMap α β cmp) (k : α) (v₀ : β) : β := (t.find? k).getD v₀
@[inline] def find! [Inhabited β] (t : RBMap α β cmp) (k : α) : β := (t.find? k).get!
@[inline] def findCore? (t : RBMap α β cmp) (k : α) : Option ((_ : α) × β) := t.entries.find? k (⟨·, ·⟩)
@[inline] def lowerBound (t : RBMap α β cmp) (k : α) : Option ((_ : α) × β) :=
  (t.entries.getEntryLE? k).map fun (a, b) => ⟨a, b⟩
@[inline] protected def min (t : RBMap α β cmp) : Option (α × β) := t.entries.minEntry?
@[inline] protected def max (t : RBMap α β cmp) : Option (α × β) := t.entries.maxEntry?
@[inline] def min! [Inhabited α] [Inhabited β] (t : RBMap α β cmp) : α × β := t.min.get!
@[inline] def max! [Inhabited α] [Inhabited β] (t : RBMap α β cmp) : α × β := t.max.get!
@[inline] def fold (f : σ → α → β → σ) (init : σ) (t : RBMap α β cmp) : σ := t.entries.foldl f init
@[inline] def revFold (f : σ → α → β → σ) (init : σ) (t : RBMap α β cmp) : σ :=
  t.entries.foldr (fun a b done => f done a b) init
@[inline] def foldM [Monad m] (f : σ → α → β → m σ) (init : σ) (t : RBMap α β cmp) : m σ :=
  t.entries.foldlM f init
@[inline] def forM [Monad m] (f : α → β → m PUnit) (t : RBMap α β cmp) : m PUnit := t.foldM (fun _ => f) ()
@[inline] def all (t : RBMap α β cmp) (p : α → β → Bool) : Bool := t.entries.all p
@[inline] def any (t : RBMap α β cmp) (p : α → β → Bool) : Bool := t.entries.any p
@[inline] def toList (t : RBMap α β cmp) : List (α × β) := t.entries.toList
@[inline] def toArray (t : RBMap α β cmp) : Array (α × β) := t.entries.toArray
@[inline] def fromList (l : List (α × β)) (cmp : α → α → Ordering) : RBMap α β cmp := ⟨.ofList l cmp⟩
@[inline] def fromArray (l : Array (α × β)) (cmp : α → α → Ordering) : RBMap α β cmp := ⟨.ofArray l cmp⟩
/-- Unlike `fromList`, this keeps the first entry of a key. -/
@[inline] def ofList (l : List (α × β)) : RBMap α β cmp := fromList l.reverse cmp
@[inline] def filter (f : α → β → Bool) (m : RBMap α β cmp) : RBMap α β cmp :=
  m.filterMap fun a b => if f a b then some b else none
/-- Unlike a `TreeMap`, this calls `f` in the order of the keys. -/
@[inline] def filterMap (f : α → β → Option γ) (m : RBMap α β cmp) : RBMap α γ cmp :=
  ⟨⟨m.fold (fun kept a b => Beans.Tree.graft ((f a b).map (a, ·)) kept .leaf) .leaf⟩⟩
@[inline] def mergeBy (mergeFn : α → β → β → β) (t₁ t₂ : RBMap α β cmp) : RBMap α β cmp :=
  ⟨t₁.entries.mergeWith mergeFn t₂.entries⟩
@[inline] def intersectBy (mergeFn : α → β → γ → δ) (t₁ : RBMap α β cmp) (t₂ : RBMap α γ cmp) : RBMap α δ cmp :=
  t₁.filterMap fun a b => (t₂.find? a).map (mergeFn a b)

instance : EmptyCollection (RBMap α β cmp) := ⟨empty⟩
instance : Inhabited (RBMap α β cmp) := ⟨empty⟩
instance [Monad m] : ForIn m (RBMap α β cmp) (α × β) := ⟨fun t init f => forIn t.entries init f⟩
instance [Repr α] [Repr β] : Repr (RBMap α β cmp) :=
  ⟨fun t prec => Repr.addAppParen (.text "Lean.rbmapOf " ++ repr t.toList) prec⟩

end RBMap

namespace RBTree

@[inline] def empty : RBTree α cmp := RBMap.empty
@[inline] def isEmpty (t : RBTree α cmp) : Bool := RBMap.isEmpty t
@[inline] def insert (t : RBTree α cmp) (a : α) : RBTree α cmp := RBMap.insert t a ()
@[inline] def erase (t : RBTree α cmp) (a : α) : RBTree α cmp := RBMap.erase t a
@[inline] def contains (t : RBTree α cmp) (a : α) : Bool := RBMap.contains t a
@[inline] def find? (t : RBTree α cmp) (a : α) : Option α := (RBMap.findCore? t a).map (·.1)
@[inline] protected def min (t : RBTree α cmp) : Option α := (RBMap.min t).map (·.1)
@[inline] protected def max (t : RBTree α cmp) : Option α := (RBMap.max t).map (·.1)
@[inline] def fold (f : β → α → β) (init : β) (t : RBTree α cmp) : β := RBMap.fold (fun b a _ => f b a) init t
@[inline] def revFold (f : β → α → β) (init : β) (t : RBTree α cmp) : β :=
  RBMap.revFold (fun b a _ => f b a) init t
@[inline] def foldM [Monad m] (f : β → α → m β) (init : β) (t : RBTree α cmp) : m β :=
  RBMap.foldM (fun b a _ => f b a) init t
@[inline] def forM [Monad m] (f : α → m PUnit) (t : RBTree α cmp) : m PUnit := RBMap.forM (fun a _ => f a) t
@[inline] def all (t : RBTree α cmp) (p : α → Bool) : Bool := RBMap.all t fun a _ => p a
@[inline] def any (t : RBTree α cmp) (p : α → Bool) : Bool := RBMap.any t fun a _ => p a
@[inline] def filter (f : α → Bool) (m : RBTree α cmp) : RBTree α cmp := RBMap.filter (fun a _ => f a) m
def toList (t : RBTree α cmp) : List α := t.revFold (fun l a => a :: l) []
def toArray (t : RBTree α cmp) : Array α := t.fold Array.push #[]
@[inline] def fromList (l : List α) (cmp : α → α → Ordering) : RBTree α cmp := l.foldl insert empty
@[inline] def fromArray (l : Array α) (cmp : α → α → Ordering) : RBTree α cmp := l.foldl insert empty
@[inline] def ofList (l : List α) : RBTree α cmp := fromList l.reverse cmp
def subset (t₁ t₂ : RBTree α cmp) : Bool := t₁.all t₂.contains
def seteq (t₁ t₂ : RBTree α cmp) : Bool := t₁.subset t₂ && t₂.subset t₁
def union (t₁ t₂ : RBTree α cmp) : RBTree α cmp := if t₁.isEmpty then t₂ else t₂.fold insert t₁
def diff (t₁ t₂ : RBTree α cmp) : RBTree α cmp := t₂.fold erase t₁

instance : EmptyCollection (RBTree α cmp) := ⟨empty⟩
instance : Inhabited (RBTree α cmp) := ⟨empty⟩
instance [Monad m] : ForIn m (RBTree α cmp) α := ⟨fun t init f => (RBMap.entries t).forIn (fun a _ => f a) init⟩
instance [Repr α] : Repr (RBTree α cmp) :=
  ⟨fun t prec => Repr.addAppParen (.text "Lean.rbtreeOf " ++ repr t.toList) prec⟩

end RBTree
end Lean

@[inline] def Lean.rbmapOf (l : List (α × β)) (cmp : α → α → Ordering) : Lean.RBMap α β cmp := .fromList l cmp
@[inline] def Lean.rbtreeOf (l : List α) (cmp : α → α → Ordering) : Lean.RBTree α cmp := .fromList l cmp
