/-! A view of part of an array. -/

/-- `start ≤ stop ≤ array.size`. -/
structure Subarray (α : Type) where
  array : Array α
  start : Nat
  stop : Nat

@[inline] def Array.toSubarray (as : Array α) (start : Nat := 0) (stop : Nat := as.size) : Subarray α :=
  let stop := Nat.min stop as.size
  ⟨as, Nat.min start stop, stop⟩

@[inline] def Array.ofSubarray (s : Subarray α) : Array α := s.toArray

namespace Subarray

@[inline] def empty : Subarray α := ⟨#[], 0, 0⟩
@[inline] def size (s : Subarray α) : Nat := s.stop - s.start
@[inline] def isEmpty (s : Subarray α) : Bool := s.size == 0
@[inline] protected def get (s : Subarray α) (i : Fin s.size) : α := s.array.fetch (s.start + i.val)
@[inline] def getD (s : Subarray α) (i : Nat) (v₀ : α) : α := s[i]?.getD v₀
@[inline] def get! [Inhabited α] (s : Subarray α) (i : Nat) : α := s.getD i default
@[inline] def drop (arr : Subarray α) (i : Nat) : Subarray α :=
  ⟨arr.array, Nat.min (arr.start + i) arr.stop, arr.stop⟩
@[inline] def take (arr : Subarray α) (i : Nat) : Subarray α :=
  ⟨arr.array, arr.start, Nat.min (arr.start + i) arr.stop⟩
@[inline] def popFront (s : Subarray α) : Subarray α := s.drop 1
@[inline] def split (s : Subarray α) (i : Fin (s.size + 1)) : Subarray α × Subarray α :=
  (s.take i.val, s.drop i.val)
@[inline] def toArray (s : Subarray α) : Array α := s.array.extract s.start s.stop
@[inline] def copy (s : Subarray α) : Array α := s.toArray
def toList (s : Subarray α) : List α := s.foldr List.cons []
@[inline] def iter (s : Subarray α) : Std.Iter (α := Subarray α) α := ⟨s⟩
@[inline] def foldlM [Monad m] (f : β → α → m β) (init : β) (as : Subarray α) : m β :=
  as.array.foldlM f init as.start as.stop
@[inline] def foldrM [Monad m] (f : α → β → m β) (init : β) (as : Subarray α) : m β :=
  as.array.foldrM f init as.stop as.start
@[inline] def foldl (f : β → α → β) (init : β) (as : Subarray α) : β := as.array.foldl f init as.start as.stop
@[inline] def foldr (f : α → β → β) (init : β) (as : Subarray α) : β := as.array.foldr f init as.stop as.start
@[inline] def anyM [Monad m] (p : α → m Bool) (as : Subarray α) : m Bool := as.array.anyM p as.start as.stop
@[inline] def allM [Monad m] (p : α → m Bool) (as : Subarray α) : m Bool := as.array.allM p as.start as.stop
@[inline] def any (p : α → Bool) (as : Subarray α) : Bool := as.array.any p as.start as.stop
@[inline] def all (p : α → Bool) (as : Subarray α) : Bool := as.array.all p as.start as.stop
@[inline] protected def forM [Monad m] (f : α → m PUnit) (as : Subarray α) : m PUnit :=
  as.array.forM f as.start as.stop
@[inline] def forRevM [Monad m] (f : α → m PUnit) (as : Subarray α) : m PUnit :=
  as.array.forRevM f as.stop as.start
@[inline] def findRev? (as : Subarray α) (p : α → Bool) : Option α :=
  (Std.Rco.mk 0 as.size).iter.findSome? fun i => Option.guard p (as.array.fetch (as.stop - 1 - i))

@[inline] def mergeSort (xs : Subarray α) (le : α → α → Bool := by exact (· ≤ ·)) : Array α :=
  xs.toArray.mergeSort le
def toListRev (s : Subarray α) : List α := s.foldl (fun l a => a :: l) []

end Subarray

@[inline] instance : GetElem? (Subarray α) Nat α (fun s i => i < s.size) where
  getElem s i _ := s.array.fetch (s.start + i)
  getElem? s i := if i < s.size then some (s.array.fetch (s.start + i)) else none
  getElem! s i := if i < s.size then s.array.fetch (s.start + i) else badIndex i s.size

instance : Inhabited (Subarray α) := ⟨Subarray.empty⟩
instance : EmptyCollection (Subarray α) := ⟨Subarray.empty⟩
instance : Coe (Subarray α) (Array α) := ⟨Subarray.toArray⟩
instance : Append (Subarray α) := ⟨fun a b => (a.toArray ++ b.toArray).toSubarray⟩
instance [ToString α] : ToString (Subarray α) := ⟨fun s => toString s.toArray⟩
instance [Repr α] : Repr (Subarray α) := ⟨fun s _ => repr s.toArray ++ .text ".toSubarray"⟩
instance [Monad m] : ForIn m (Subarray α) α :=
  ⟨fun s init f => loopUp (fun i b => f (s.array.fetch i) b) s.stop 1 s.start init⟩
instance : Std.ToStream (Array α) (Subarray α) := ⟨fun as => as.toSubarray⟩
instance : Std.ToStream (Subarray α) (Subarray α) := ⟨fun s => s⟩
instance : Beans.Sliceable (Array α) (Subarray α) :=
  ⟨fun as start stop => as.toSubarray start (stop.getD as.size)⟩
instance : Beans.Sliceable (Subarray α) (Subarray α) :=
  ⟨fun s start stop => (s.take (stop.getD s.size)).drop start⟩

instance : Std.Stream (Subarray α) α where
  next? s := if s.start < s.stop then some (s.array.fetch s.start, ⟨s.array, s.start + 1, s.stop⟩) else none
