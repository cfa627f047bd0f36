/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

structure Std.Rcc (α : Type) where
  lower : α
  upper : α

namespace Std.Rcc

@[inline] def iter [Beans.Enumerable α] (r : Std.Rcc α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨some r.lower, some r.upper, true⟩⟩

def toList [Beans.Enumerable α] (r : Std.Rcc α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Rcc α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Rcc α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Rcc α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Rcc Nat) : σ :=
  Beans.Sliceable.slice carrier r.lower (some (r.upper + 1))

end Std.Rcc

instance [LT α] [LE α] : Membership α (Std.Rcc α) := ⟨fun r a => r.lower ≤ a ∧ a ≤ r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Rcc α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower ≤ a ∧ a ≤ r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Rcc α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Rcc α) α inferInstance where
  forIn' r init f := loopThrough (fun a b => f a _ b) r.lower r.upper init

structure Std.Rco (α : Type) where
  lower : α
  upper : α

namespace Std.Rco

@[inline] def iter [Beans.Enumerable α] (r : Std.Rco α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨some r.lower, some r.upper, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Rco α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Rco α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Rco α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Rco α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Rco Nat) : σ :=
  Beans.Sliceable.slice carrier r.lower (some r.upper)

end Std.Rco

instance [LT α] [LE α] : Membership α (Std.Rco α) := ⟨fun r a => r.lower ≤ a ∧ a < r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Rco α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower ≤ a ∧ a < r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Rco α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Rco α) α inferInstance where
  forIn' r init f := loopBelow (fun a b => f a _ b) r.lower r.upper init

structure Std.Rci (α : Type) where
  lower : α

namespace Std.Rci

@[inline] def iter [Beans.Enumerable α] (r : Std.Rci α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨some r.lower, none, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Rci α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Rci α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Rci α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Rci α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Rci Nat) : σ :=
  Beans.Sliceable.slice carrier r.lower none

end Std.Rci

instance [LT α] [LE α] : Membership α (Std.Rci α) := ⟨fun r a => r.lower ≤ a ∧ True⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Rci α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower ≤ a ∧ True))
instance [Beans.Enumerable α] : Std.ToStream (Std.Rci α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Rci α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Roc (α : Type) where
  lower : α
  upper : α

namespace Std.Roc

@[inline] def iter [Beans.Enumerable α] (r : Std.Roc α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.next? r.lower, some r.upper, true⟩⟩

def toList [Beans.Enumerable α] (r : Std.Roc α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Roc α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Roc α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Roc α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Roc Nat) : σ :=
  Beans.Sliceable.slice carrier (r.lower + 1) (some (r.upper + 1))

end Std.Roc

instance [LT α] [LE α] : Membership α (Std.Roc α) := ⟨fun r a => r.lower < a ∧ a ≤ r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Roc α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower < a ∧ a ≤ r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Roc α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Roc α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Roo (α : Type) where
  lower : α
  upper : α

namespace Std.Roo

@[inline] def iter [Beans.Enumerable α] (r : Std.Roo α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.next? r.lower, some r.upper, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Roo α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Roo α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Roo α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Roo α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Roo Nat) : σ :=
  Beans.Sliceable.slice carrier (r.lower + 1) (some r.upper)

end Std.Roo

instance [LT α] [LE α] : Membership α (Std.Roo α) := ⟨fun r a => r.lower < a ∧ a < r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Roo α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower < a ∧ a < r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Roo α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Roo α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Roi (α : Type) where
  lower : α

namespace Std.Roi

@[inline] def iter [Beans.Enumerable α] (r : Std.Roi α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.next? r.lower, none, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Roi α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Roi α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Roi α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Roi α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Roi Nat) : σ :=
  Beans.Sliceable.slice carrier (r.lower + 1) none

end Std.Roi

instance [LT α] [LE α] : Membership α (Std.Roi α) := ⟨fun r a => r.lower < a ∧ True⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Roi α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (r.lower < a ∧ True))
instance [Beans.Enumerable α] : Std.ToStream (Std.Roi α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Roi α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Ric (α : Type) where
  upper : α

namespace Std.Ric

@[inline] def iter [Beans.Enumerable α] (r : Std.Ric α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.least?, some r.upper, true⟩⟩

def toList [Beans.Enumerable α] (r : Std.Ric α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Ric α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Ric α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Ric α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Ric Nat) : σ :=
  Beans.Sliceable.slice carrier 0 (some (r.upper + 1))

end Std.Ric

instance [LT α] [LE α] : Membership α (Std.Ric α) := ⟨fun r a => True ∧ a ≤ r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Ric α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (True ∧ a ≤ r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Ric α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Ric α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Rio (α : Type) where
  upper : α

namespace Std.Rio

@[inline] def iter [Beans.Enumerable α] (r : Std.Rio α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.least?, some r.upper, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Rio α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Rio α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Rio α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Rio α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Rio Nat) : σ :=
  Beans.Sliceable.slice carrier 0 (some r.upper)

end Std.Rio

instance [LT α] [LE α] : Membership α (Std.Rio α) := ⟨fun r a => True ∧ a < r.upper⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Rio α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (True ∧ a < r.upper))
instance [Beans.Enumerable α] : Std.ToStream (Std.Rio α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Rio α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init

structure Std.Rii (α : Type)

namespace Std.Rii

@[inline] def iter [Beans.Enumerable α] (r : Std.Rii α) : Std.Iter (α := Beans.RangeCursor α) α :=
  ⟨⟨Beans.Enumerable.least?, none, false⟩⟩

def toList [Beans.Enumerable α] (r : Std.Rii α) : List α := r.iter.toList
def toArray [Beans.Enumerable α] (r : Std.Rii α) : Array α := r.iter.toArray
def size [Beans.Enumerable α] (r : Std.Rii α) : Nat := r.iter.internalState.size
def isEmpty [Beans.Enumerable α] (r : Std.Rii α) : Bool := r.iter.first?.isNone
@[inline] def Sliceable.mkSlice [Beans.Sliceable γ σ] (carrier : γ) (r : Std.Rii Nat) : σ :=
  Beans.Sliceable.slice carrier 0 none

end Std.Rii

instance [LT α] [LE α] : Membership α (Std.Rii α) := ⟨fun r a => True ∧ True⟩
instance [LT α] [LE α] [DecidableLT α] [DecidableLE α] (a : α) (r : Std.Rii α) : Decidable (a ∈ r) :=
  Beans.decidableOfBool (decide (True ∧ True))
instance [Beans.Enumerable α] : Std.ToStream (Std.Rii α) (Beans.RangeCursor α) :=
  ⟨fun r => r.iter.internalState⟩

instance [Monad m] [LT α] [LE α] [Beans.Enumerable α] : ForIn' m (Std.Rii α) α inferInstance where
  forIn' r init f := loopCursor (fun a b => f a _ b) r.iter.internalState init
