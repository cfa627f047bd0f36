/-! Default values, equality, hashing, coercions, collections and indexing. -/

abbrev inferInstance {α : Type} [i : α] : α := i
abbrev inferInstanceAs (α : Type) [i : α] : α := i

class Inhabited (α : Type) where
  default : α

export Inhabited (default)

instance [Inhabited β] : Inhabited (α → β) := ⟨fun _ => default⟩
instance (priority := low) instInhabitedOfMonad [Monad m] [Inhabited α] : Inhabited (m α) := ⟨pure default⟩

class BEq (α : Type) where
  beq : α → α → Bool

instance (priority := 500) instBEqOfDecidableEq [DecidableEq α] : BEq α := ⟨fun a b => decide (a = b)⟩
@[inline] def bne [BEq α] (a b : α) : Bool := !(a == b)

class Hashable (α : Type) where
  hash : α → UInt64

export Hashable (hash)

@[extern "hash_mix"] opaque mixHash (u₁ u₂ : UInt64) : UInt64
@[inline] def hash64 (u : UInt64) : UInt64 := mixHash u 11

class Coe (α : semiOutParam Type) (β : Type) where
  coe : α → β

class CoeTail (α : semiOutParam Type) (β : Type) where
  coe : α → β

class CoeHead (α : Type) (β : semiOutParam Type) where
  coe : α → β

class CoeOut (α : Type) (β : semiOutParam Type) where
  coe : α → β

class CoeDep (α : Type) (x : α) (β : Type) where
  coe : β

class CoeFun (α : Type) (γ : outParam (α → Type)) where
  coe : (f : α) → γ f

class CoeSort (α : Type) (β : outParam Type) where
  coe : α → β

class NatCast (R : Type) where
  protected natCast : Nat → R

class IntCast (R : Type) where
  protected intCast : Int → R

@[inline, reducible] protected def Nat.cast {R : Type} [NatCast R] (n : Nat) : R := NatCast.natCast n
@[inline, reducible] protected def Int.cast {R : Type} [IntCast R] (n : Int) : R := IntCast.intCast n
instance [NatCast R] : CoeTail Nat R := ⟨Nat.cast⟩
instance [IntCast R] : CoeTail Int R := ⟨Int.cast⟩

class EmptyCollection (α : Type) where
  emptyCollection : α

class Insert (α : outParam Type) (γ : Type) where
  insert : α → γ → γ

class Singleton (α : outParam Type) (β : Type) where
  singleton : α → β

export Insert (insert)
export Singleton (singleton)

class Membership (α : outParam Type) (γ : Type) where
  mem : γ → α → Prop

class Union (α : Type) where
  union : α → α → α

class Inter (α : Type) where
  inter : α → α → α

class SDiff (α : Type) where
  sdiff : α → α → α

class HasSubset (α : Type) where
  Subset : α → α → Prop

class HasSSubset (α : Type) where
  SSubset : α → α → Prop

class HasEquiv (α : Type) where
  Equiv : α → α → Prop

class GetElem (coll idx : Type) (elem : outParam Type) (valid : outParam (coll → idx → Prop)) where
  getElem : (xs : coll) → (i : idx) → valid xs i → elem

class GetElem? (coll idx : Type) (elem : outParam Type) (valid : outParam (coll → idx → Prop))
    extends GetElem coll idx elem valid where
  getElem? : coll → idx → Option elem
  getElem! [Inhabited elem] (xs : coll) (i : idx) : elem :=
    match getElem? xs i with
    | some x => x
    | none => outOfBounds

export GetElem (getElem)
export GetElem? (getElem? getElem!)

instance (priority := low) {coll idx elem : Type} {valid : coll → idx → Prop} [GetElem coll idx elem valid]
    [(xs : coll) → (i : idx) → Decidable (valid xs i)] : GetElem? coll idx elem valid where
  getElem? xs i := if h : valid xs i then some (getElem xs i h) else none
