/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

namespace Std
namespace HashMap

@[inline] def isEmpty [BEq α] [Hashable α] (m : HashMap α β) : Bool := m.size == 0
@[inline] def get? [BEq α] [Hashable α] (m : HashMap α β) (a : α) : Option β := m.find? a fun _ b => b
@[inline] def getKey? [BEq α] [Hashable α] (m : HashMap α β) (a : α) : Option α := m.find? a fun key _ => key
@[inline] def contains [BEq α] [Hashable α] (m : HashMap α β) (a : α) : Bool := (m.find? a fun _ _ => ()).isSome
@[inline] protected def get [BEq α] [Hashable α] (m : HashMap α β) (a : α) (h : a ∈ m) : β := (m.get? a).get _
@[inline] def getD [BEq α] [Hashable α] (m : HashMap α β) (a : α) (fallback : β) : β := (m.get? a).getD fallback
@[inline] def get! [BEq α] [Hashable α] [Inhabited β] (m : HashMap α β) (a : α) : β :=
  (m.get? a).getD (panic "PANIC: key is not present in the map")
@[inline] def getKey [BEq α] [Hashable α] (m : HashMap α β) (a : α) (h : a ∈ m) : α := (m.getKey? a).get _
@[inline] def getKeyD [BEq α] [Hashable α] (m : HashMap α β) (a fallback : α) : α := (m.getKey? a).getD fallback
@[inline] def getKey! [BEq α] [Hashable α] [Inhabited α] (m : HashMap α β) (a : α) : α := (m.getKey? a).get!
@[inline] def containsThenInsertIfNew [BEq α] [Hashable α] (m : HashMap α β) (a : α) (b : β) : Bool × HashMap α β :=
  let before := m.size; let m := m.insertIfNew a b; (m.size == before, m)
@[inline] def insertMany [BEq α] [Hashable α] [ForIn Id ρ (α × β)] (m : HashMap α β) (l : ρ) : HashMap α β :=
  Id.run (foldOver l m fun m (entry : α × β) => pure (m.insert entry.1 entry.2))
@[inline] def filter [BEq α] [Hashable α] (f : α → β → Bool) (m : HashMap α β) : HashMap α β :=
  m.filterMap fun a b => if f a b then some b else none
@[inline] protected def forM [BEq α] [Hashable α] [Monad n] (f : α → β → n PUnit) (b : HashMap α β) : n PUnit :=
  b.foldM (fun _ a v => f a v) ()
@[inline] def any [BEq α] [Hashable α] (m : HashMap α β) (p : α → β → Bool) : Bool :=
  Id.run (anyOver m fun (entry : α × β) => pure (p entry.1 entry.2))
@[inline] def all [BEq α] [Hashable α] (m : HashMap α β) (p : α → β → Bool) : Bool := !m.any fun a b => !p a b
def toArray [BEq α] [Hashable α] (m : HashMap α β) : Array (α × β) := m.collect Prod.mk
def keysArray [BEq α] [Hashable α] (m : HashMap α β) : Array α := m.collect fun a _ => a
def valuesArray [BEq α] [Hashable α] (m : HashMap α β) : Array β := m.collect fun _ b => b
def toList [BEq α] [Hashable α] (m : HashMap α β) : List (α × β) := m.toArray.toList
def keys [BEq α] [Hashable α] (m : HashMap α β) : List α := m.keysArray.toList
def values [BEq α] [Hashable α] (m : HashMap α β) : List β := m.valuesArray.toList
@[inline] def keysIter [BEq α] [Hashable α] (m : HashMap α β) : Iter (α := Iter.Keys (HashMap.Cursor α β)) α := ⟨⟨m.iter.internalState⟩⟩
@[inline] def valuesIter [BEq α] [Hashable α] (m : HashMap α β) : Iter (α := Iter.Values (HashMap.Cursor α β)) β := ⟨⟨m.iter.internalState⟩⟩
@[inline] private def collect [BEq α] [Hashable α] (m : HashMap α β) (f : α → β → γ) : Array γ :=
  m.fold (fun (done : Array γ) a b => done.push (f a b)) (.emptyWithCapacity m.size)
protected def beq [BEq α] [Hashable α] [BEq β] (m₁ m₂ : HashMap α β) : Bool :=
  m₁.size == m₂.size && m₁.all fun a b => (m₂.get? a).isEqSome b

@[inline] def partition [BEq α] [Hashable α] (f : α → β → Bool) (m : HashMap α β) : HashMap α β × HashMap α β :=
  m.fold (init := ((∅ : HashMap α β), (∅ : HashMap α β))) fun (yes, no) a b =>
    if f a b then (yes.insert a b, no) else (yes, no.insert a b)

/-! Each of these walks the smaller operand. -/

def union [BEq α] [Hashable α] (m₁ m₂ : HashMap α β) : HashMap α β :=
  if m₁.size ≤ m₂.size then m₁.fold insertIfNew m₂ else m₂.fold HashMap.insert m₁

def inter [BEq α] [Hashable α] (m₁ m₂ : HashMap α β) : HashMap α β :=
  if m₁.size ≤ m₂.size then m₁.filter fun a _ => m₂.contains a
  else m₂.fold (init := ∅) fun (common : HashMap α β) a _ =>
    match m₁.find? a Prod.mk with
    | some (key, value) => common.insert key value
    | none => common

def diff [BEq α] [Hashable α] (m₁ m₂ : HashMap α β) : HashMap α β :=
  if m₁.size ≤ m₂.size then m₁.filter fun a _ => !m₂.contains a
  else m₂.fold (fun (rest : HashMap α β) a _ => rest.erase a) m₁

end HashMap

instance [BEq α] [Hashable α] : Inhabited (HashMap α β) := ⟨∅⟩
instance [BEq α] [Hashable α] : Singleton (α × β) (HashMap α β) := ⟨fun entry => (∅ : HashMap α β).insert entry.1 entry.2⟩
instance [BEq α] [Hashable α] : Insert (α × β) (HashMap α β) := ⟨fun entry m => m.insert entry.1 entry.2⟩
instance [BEq α] [Hashable α] : Membership α (HashMap α β) := ⟨fun m a => m.contains a = true⟩
instance [BEq α] [Hashable α] (m : HashMap α β) (a : α) : Decidable (a ∈ m) := Beans.decidableOfBool (m.contains a)
instance [BEq α] [Hashable α] : Union (HashMap α β) := ⟨HashMap.union⟩
instance [BEq α] [Hashable α] : Inter (HashMap α β) := ⟨HashMap.inter⟩
instance [BEq α] [Hashable α] : SDiff (HashMap α β) := ⟨HashMap.diff⟩
instance [BEq α] [Hashable α] [BEq β] : BEq (HashMap α β) := ⟨HashMap.beq⟩
instance [BEq α] [Hashable α] [Monad n] : ForIn n (HashMap α β) (α × β) := ⟨fun m init f => m.forIn (fun a b => f (a, b)) init⟩
instance [BEq α] [Hashable α] [Monad n] : ForM n (HashMap α β) (α × β) := ⟨fun m f => m.forM fun a b => f (a, b)⟩
instance [BEq α] [Hashable α] [Repr α] [Repr β] : Repr (HashMap α β) :=
  ⟨fun m prec => reprApplication "Std.HashMap.ofList " (reprArg m.toList) prec⟩

instance [BEq α] [Hashable α] : GetElem? (HashMap α β) α β (fun m a => a ∈ m) where
  getElem m a h := m.get a h
  getElem? m a := m.get? a
  getElem! m a := m.get! a

end Std

namespace Std
namespace TreeMap

@[inline] def isEmpty {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Bool := m.size == 0
@[inline] def get? {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) : Option β := m.find? a fun _ b => b
@[inline] def getKey? {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) : Option α := m.find? a fun key _ => key
@[inline] def contains {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) : Bool := (m.find? a fun _ _ => ()).isSome
@[inline] protected def get {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) (h : a ∈ m) : β := (m.get? a).get _
@[inline] def getD {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) (fallback : β) : β := (m.get? a).getD fallback
@[inline] def get! {cmp : α → α → Ordering} [Inhabited β] (m : TreeMap α β cmp) (a : α) : β :=
  (m.get? a).getD (panic "PANIC: key is not present in the map")
@[inline] def getKey {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) (h : a ∈ m) : α := (m.getKey? a).get _
@[inline] def getKeyD {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a fallback : α) : α := (m.getKey? a).getD fallback
@[inline] def getKey! {cmp : α → α → Ordering} [Inhabited α] (m : TreeMap α β cmp) (a : α) : α := (m.getKey? a).get!
@[inline] def containsThenInsertIfNew {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) (b : β) : Bool × TreeMap α β cmp :=
  let before := m.size; let m := m.insertIfNew a b; (m.size == before, m)
@[inline] def insertMany {cmp : α → α → Ordering} [ForIn Id ρ (α × β)] (m : TreeMap α β cmp) (l : ρ) : TreeMap α β cmp :=
  Id.run (foldOver l m fun m (entry : α × β) => pure (m.insert entry.1 entry.2))
@[inline] def filter {cmp : α → α → Ordering} (f : α → β → Bool) (m : TreeMap α β cmp) : TreeMap α β cmp :=
  m.filterMap fun a b => if f a b then some b else none
@[inline] protected def forM {cmp : α → α → Ordering} [Monad n] (f : α → β → n PUnit) (b : TreeMap α β cmp) : n PUnit :=
  b.foldlM (fun _ a v => f a v) ()
@[inline] def any {cmp : α → α → Ordering} (m : TreeMap α β cmp) (p : α → β → Bool) : Bool :=
  Id.run (anyOver m fun (entry : α × β) => pure (p entry.1 entry.2))
@[inline] def all {cmp : α → α → Ordering} (m : TreeMap α β cmp) (p : α → β → Bool) : Bool := !m.any fun a b => !p a b
def toArray {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Array (α × β) := m.collect Prod.mk
def keysArray {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Array α := m.collect fun a _ => a
def valuesArray {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Array β := m.collect fun _ b => b
def toList {cmp : α → α → Ordering} (m : TreeMap α β cmp) : List (α × β) := m.toArray.toList
def keys {cmp : α → α → Ordering} (m : TreeMap α β cmp) : List α := m.keysArray.toList
def values {cmp : α → α → Ordering} (m : TreeMap α β cmp) : List β := m.valuesArray.toList
@[inline] def keysIter {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Iter (α := Iter.Keys (Beans.Tree.Cursor α β)) α := ⟨⟨m.iter.internalState⟩⟩
@[inline] def valuesIter {cmp : α → α → Ordering} (m : TreeMap α β cmp) : Iter (α := Iter.Values (Beans.Tree.Cursor α β)) β := ⟨⟨m.iter.internalState⟩⟩
@[inline] private def collect {cmp : α → α → Ordering} (m : TreeMap α β cmp) (f : α → β → γ) : Array γ :=
  m.foldl (fun (done : Array γ) a b => done.push (f a b)) (.emptyWithCapacity m.size)
protected def beq {cmp : α → α → Ordering} [BEq β] (m₁ m₂ : TreeMap α β cmp) : Bool :=
  m₁.size == m₂.size && m₁.all fun a b => (m₂.get? a).isEqSome b

@[inline] def partition {cmp : α → α → Ordering} (f : α → β → Bool) (m : TreeMap α β cmp) : TreeMap α β cmp × TreeMap α β cmp :=
  m.foldl (init := ((∅ : TreeMap α β cmp), (∅ : TreeMap α β cmp))) fun (yes, no) a b =>
    if f a b then (yes.insert a b, no) else (yes, no.insert a b)

/-! Each of these walks the smaller operand. -/

def union {cmp : α → α → Ordering} (m₁ m₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  if m₁.size ≤ m₂.size then m₁.foldl insertIfNew m₂ else m₂.foldl TreeMap.insert m₁

def inter {cmp : α → α → Ordering} (m₁ m₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  if m₁.size ≤ m₂.size then m₁.filter fun a _ => m₂.contains a
  else m₂.foldl (init := ∅) fun (common : TreeMap α β cmp) a _ =>
    match m₁.find? a Prod.mk with
    | some (key, value) => common.insert key value
    | none => common

def diff {cmp : α → α → Ordering} (m₁ m₂ : TreeMap α β cmp) : TreeMap α β cmp :=
  if m₁.size ≤ m₂.size then m₁.filter fun a _ => !m₂.contains a
  else m₂.foldl (fun (rest : TreeMap α β cmp) a _ => rest.erase a) m₁

end TreeMap

instance {cmp : α → α → Ordering} : Inhabited (TreeMap α β cmp) := ⟨∅⟩
instance {cmp : α → α → Ordering} : Singleton (α × β) (TreeMap α β cmp) := ⟨fun entry => (∅ : TreeMap α β cmp).insert entry.1 entry.2⟩
instance {cmp : α → α → Ordering} : Insert (α × β) (TreeMap α β cmp) := ⟨fun entry m => m.insert entry.1 entry.2⟩
instance {cmp : α → α → Ordering} : Membership α (TreeMap α β cmp) := ⟨fun m a => m.contains a = true⟩
instance {cmp : α → α → Ordering} (m : TreeMap α β cmp) (a : α) : Decidable (a ∈ m) := Beans.decidableOfBool (m.contains a)
instance {cmp : α → α → Ordering} : Union (TreeMap α β cmp) := ⟨TreeMap.union⟩
instance {cmp : α → α → Ordering} : Inter (TreeMap α β cmp) := ⟨TreeMap.inter⟩
instance {cmp : α → α → Ordering} : SDiff (TreeMap α β cmp) := ⟨TreeMap.diff⟩
instance {cmp : α → α → Ordering} [BEq β] : BEq (TreeMap α β cmp) := ⟨TreeMap.beq⟩
instance {cmp : α → α → Ordering} [Monad n] : ForIn n (TreeMap α β cmp) (α × β) := ⟨fun m init f => m.forIn (fun a b => f (a, b)) init⟩
instance {cmp : α → α → Ordering} [Monad n] : ForM n (TreeMap α β cmp) (α × β) := ⟨fun m f => m.forM fun a b => f (a, b)⟩
instance {cmp : α → α → Ordering} [Repr α] [Repr β] : Repr (TreeMap α β cmp) :=
  ⟨fun m prec => reprApplication "Std.TreeMap.ofList " (reprArg m.toList) prec⟩

instance {cmp : α → α → Ordering} : GetElem? (TreeMap α β cmp) α β (fun m a => a ∈ m) where
  getElem m a h := m.get a h
  getElem? m a := m.get? a
  getElem! m a := m.get! a

end Std
