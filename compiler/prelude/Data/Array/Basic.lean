/-! Arrays: building, indexing and updating. An update of a unique array happens in place. -/

@[builtin "array"] opaque Array (α : Type) : Type

opaque Array.Mem (as : Array α) (a : α) : Prop

instance : Inhabited (Array α) := ⟨Array.empty⟩
instance : EmptyCollection (Array α) := ⟨Array.empty⟩
instance : Append (Array α) := ⟨Array.append⟩
instance : HAppend (Array α) (List α) (Array α) := ⟨Array.appendList⟩
instance : Membership α (Array α) := ⟨Array.Mem⟩
instance [ToString α] : ToString (Array α) := ⟨fun as => "#" ++ toString as.toList⟩
instance [Hashable α] : Hashable (Array α) := ⟨fun as => as.foldl (fun h a => mixHash h (hash a)) 7⟩

-- Marked, since the panic makes it too large for the optimiser to inline of its own accord.
@[inline] private def fetchOrPanic [Inhabited α] (xs : Array α) (i : Nat) : α :=
  if xs.has i then xs.fetch i else badIndex i xs.size

instance : GetElem? (Array α) Nat α (fun xs i => i < xs.size) where
  getElem xs i _ := xs.fetch i
  getElem? xs i := if xs.has i then some (xs.fetch i) else none
  getElem! := fetchOrPanic

instance : GetElem (Array α) USize α (fun xs i => i.toNat < xs.size) := ⟨fun xs i _ => xs.fetch i.toNat⟩

namespace Array

@[extern "array_with_capacity"] opaque emptyWithCapacity {α : Type} (c : Nat) : Array α
@[extern "array_replicate"] opaque replicate {α : Type} (n : Nat) (v : α) : Array α
@[extern "array_size"] opaque size {α : Type} (a : Array α) : Nat
@[extern "array_push"] opaque push {α : Type} (a : Array α) (v : α) : Array α
@[extern "array_pop"] opaque pop {α : Type} (xs : Array α) : Array α
@[extern "array_shrink"] opaque shrink {α : Type} (xs : Array α) (n : Nat) : Array α
@[extern "array_append"] protected opaque append {α : Type} (as bs : Array α) : Array α
@[extern "array_extract"] private opaque copyRange {α : Type} (as : Array α) (start stop : Nat) : Array α
@[extern "array_has"] private opaque has {α : Type} (a : Array α) (i : Nat) : Bool

/-! These three end the program at an index out of range. -/
@[extern "array_get"] private opaque fetch {α : Type} (a : Array α) (i : Nat) : α
@[extern "array_set"] private opaque store {α : Type} (a : Array α) (i : Nat) (v : α) : Array α
@[extern "array_swap"] private opaque exchange {α : Type} (a : Array α) (i j : Nat) : Array α

/-- Gives up element `i` of a unique array, so that whoever fetched it may hold the only reference. The
element must be stored again before it is read. -/
@[extern "array_release"] private opaque release {α : Type} (a : Array α) (i : Nat) : Array α

@[inline] def empty : Array α := emptyWithCapacity 0
@[inline] def mkEmpty (c : Nat) : Array α := emptyWithCapacity c
@[inline] def mk (toList : List α) : Array α := toList.toArray
@[inline] protected def singleton (v : α) : Array α := (emptyWithCapacity 1).push v
def appendList (as : Array α) (bs : List α) : Array α := bs.foldl push as
def toListAppend (as : Array α) (l : List α) : List α := as.foldr List.cons l
@[inline] def toList (self : Array α) : List α := self.toListAppend []
def toListRev (xs : Array α) : List α := xs.foldl (fun l a => a :: l) []
@[inline] private def tabulate (n : Nat) (f : Nat → α) : Array α :=
  repeatUp 0 n (emptyWithCapacity n) fun i as => as.push (f i)
@[inline] def ofFn {n : Nat} (f : Fin n → α) : Array α := tabulate n fun i => f ⟨i, _⟩
def range (n : Nat) : Array Nat := tabulate n id
def range' (start size : Nat) (step : Nat := 1) : Array Nat := tabulate size fun i => start + i * step
def finRange (n : Nat) : Array (Fin n) := ofFn fun i => i
def leftpad (n : Nat) (a : α) (xs : Array α) : Array α := replicate (n - xs.size) a ++ xs
def rightpad (n : Nat) (a : α) (xs : Array α) : Array α := xs ++ replicate (n - xs.size) a

@[inline] def isEmpty (xs : Array α) : Bool := xs.size == 0
@[inline] def usize (xs : Array α) : USize := xs.size.toUSize
@[inline] def getD (a : Array α) (i : Nat) (v₀ : α) : α := if a.has i then a.fetch i else v₀
@[inline] def uget (xs : Array α) (i : USize) (h : i.toNat < xs.size) : α := xs.fetch i.toNat
@[inline] def back (xs : Array α) (h : 0 < xs.size := by trivial) : α := xs.fetch (xs.size - 1)
@[inline] def back? (xs : Array α) : Option α := xs[xs.size - 1]?
@[inline] def back! [Inhabited α] (xs : Array α) : α := xs[xs.size - 1]!

@[noinline] private def reportBadIndex (xs : Array α) (i : Nat) : Array α := reportingBadIndex i xs.size xs

@[inline] def set (xs : Array α) (i : Nat) (v : α) (h : i < xs.size := by trivial) : Array α := xs.store i v
@[inline] def uset (xs : Array α) (i : USize) (v : α) (h : i.toNat < xs.size) : Array α := xs.store i.toNat v
@[inline] def setIfInBounds (xs : Array α) (i : Nat) (v : α) : Array α :=
  if xs.has i then xs.store i v else xs
@[inline] def set! (xs : Array α) (i : Nat) (v : α) : Array α :=
  if xs.has i then xs.store i v else reportBadIndex xs i
@[inline] def swap (xs : Array α) (i j : Nat) (hi : i < xs.size := by trivial)
    (hj : j < xs.size := by trivial) : Array α :=
  xs.exchange i j
@[inline] def swapIfInBounds (xs : Array α) (i j : Nat) : Array α :=
  if xs.has i && xs.has j then xs.exchange i j else xs
@[inline] def swapAt (xs : Array α) (i : Nat) (v : α) (hi : i < xs.size := by trivial) : α × Array α :=
  let old := xs.fetch i; (old, xs.store i v)
@[inline] def swapAt! (xs : Array α) (i : Nat) (v : α) : α × Array α :=
  if xs.has i then xs.swapAt i v else (v, reportBadIndex xs i)

@[inline] def modifyM [Monad m] (xs : Array α) (i : Nat) (f : α → m α) : m (Array α) :=
  if xs.has i then
    let old := xs.fetch i
    let xs := xs.release i
    f old >>= fun new => pure (xs.store i new)
  else pure xs

@[inline] def modify (xs : Array α) (i : Nat) (f : α → α) : Array α :=
  Id.run (xs.modifyM i fun a => pure (f a))
@[inline] def modifyOp (xs : Array α) (idx : Nat) (f : α → α) : Array α := xs.modify idx f

@[inline] def extract (as : Array α) (start : Nat := 0) (stop : Nat := as.size) : Array α :=
  as.copyRange start stop
@[inline] def take (xs : Array α) (i : Nat) : Array α := xs.copyRange 0 i
@[inline] def drop (xs : Array α) (i : Nat) : Array α := xs.copyRange i xs.size
@[inline] def takeWhile (p : α → Bool) (as : Array α) : Array α := as.take (as.findIdx fun a => !p a)
@[specialize] def popWhile (p : α → Bool) (as : Array α) : Array α :=
  if as.back?.any p then popWhile p as.pop else as
def reverse (as : Array α) : Array α :=
  let last := as.size - 1; repeatUp 0 (as.size / 2) as fun i as => as.exchange i (last - i)

def eraseIdx (xs : Array α) (i : Nat) (h : i < xs.size := by trivial) : Array α :=
  (repeatUp (i + 1) xs.size xs fun j xs => xs.exchange (j - 1) j).pop

def insertIdx (as : Array α) (i : Nat) (a : α) (h : i ≤ as.size := by trivial) : Array α :=
  let last := as.size
  repeatDown last i (as.push a) fun j as => as.exchange j (j + 1)

def eraseIdxIfInBounds (xs : Array α) (i : Nat) : Array α := if xs.has i then xs.eraseIdx i else xs
def eraseIdx! (xs : Array α) (i : Nat) : Array α :=
  if xs.has i then xs.eraseIdx i else panic "PANIC at Array.eraseIdx!: invalid index"
def insertIdxIfInBounds (as : Array α) (i : Nat) (a : α) : Array α :=
  if i ≤ as.size then as.insertIdx i a else as
def insertIdx! (as : Array α) (i : Nat) (a : α) : Array α :=
  if i ≤ as.size then as.insertIdx i a else panic "PANIC at Array.insertIdx!: invalid index"
@[inline] def eraseP (as : Array α) (p : α → Bool) : Array α := as.eraseIdxIfInBounds (as.findIdx p)
def erase [BEq α] (as : Array α) (a : α) : Array α := as.eraseP (· == a)
def replace [BEq α] (xs : Array α) (a b : α) : Array α := xs.setIfInBounds (xs.idxOf a) b
def eraseReps [BEq α] (as : Array α) : Array α :=
  as.foldl (fun (kept : Array α) a => if kept.back?.any (a == ·) then kept else kept.push a) #[]

end Array
