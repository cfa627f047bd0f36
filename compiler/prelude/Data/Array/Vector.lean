/-! Arrays with their size in the type. -/

structure Vector (α : Type) (n : Nat) where
  toArray : Array α
  size_toArray : toArray.size = n

@[inline] def Array.toVector (xs : Array α) : Vector α xs.size := ⟨xs, _⟩

variable {α β γ : Type} {n k : Nat}

namespace Vector

@[inline] def size (xs : Vector α n) : Nat := xs.toArray.size
@[inline] def toList (xs : Vector α n) : List α := xs.toArray.toList
@[inline] def emptyWithCapacity (capacity : Nat) : Vector α 0 := ⟨.emptyWithCapacity capacity, _⟩
@[inline] def replicate (n : Nat) (v : α) : Vector α n := ⟨.replicate n v, _⟩
@[inline] protected def singleton (v : α) : Vector α 1 := ⟨#[v], _⟩
@[inline] def ofFn (f : Fin n → α) : Vector α n := ⟨.ofFn f, _⟩
@[inline] def ofFnM [Monad m] (f : Fin n → m α) : m (Vector α n) := (⟨·, _⟩) <$> Array.ofFnM f
@[inline] def range (n : Nat) : Vector Nat n := ⟨.range n, _⟩
@[inline] def range' (start size : Nat) (step : Nat := 1) : Vector Nat size := ⟨.range' start size step, _⟩
@[inline] def finRange (n : Nat) : Vector (Fin n) n := ⟨.finRange n, _⟩
@[inline] protected def cast (h : n = k) (xs : Vector α n) : Vector α k := ⟨xs.toArray, _⟩
@[inline] protected def get (xs : Vector α n) (i : Fin n) : α := xs.toArray.fetch i.val
@[inline] def getD (xs : Vector α n) (i : Nat) (default : α) : α := xs.toArray.getD i default
@[inline] def head [NeZero n] (xs : Vector α n) : α := xs.toArray.fetch 0
@[inline] def back [NeZero n] (xs : Vector α n) : α := xs.toArray.back
@[inline] def back? (xs : Vector α n) : Option α := xs.toArray.back?
@[inline] def back! [Inhabited α] (xs : Vector α n) : α := xs.toArray.back!
@[inline] def push (xs : Vector α n) (x : α) : Vector α (n + 1) := ⟨xs.toArray.push x, _⟩
@[inline] def pop (xs : Vector α n) : Vector α (n - 1) := ⟨xs.toArray.pop, _⟩
@[inline] def tail (xs : Vector α n) : Vector α (n - 1) := ⟨xs.toArray.drop 1, _⟩
@[inline] def set (xs : Vector α n) (i : Nat) (x : α) (h : i < n := by trivial) : Vector α n :=
  ⟨xs.toArray.store i x, _⟩
@[inline] def set! (xs : Vector α n) (i : Nat) (x : α) : Vector α n := ⟨xs.toArray.set! i x, _⟩
@[inline] def setIfInBounds (xs : Vector α n) (i : Nat) (x : α) : Vector α n :=
  ⟨xs.toArray.setIfInBounds i x, _⟩
@[inline] def swap (xs : Vector α n) (i j : Nat) (hi : i < n := by trivial) (hj : j < n := by trivial) :
    Vector α n :=
  ⟨xs.toArray.exchange i j, _⟩
@[inline] def swapIfInBounds (xs : Vector α n) (i j : Nat) : Vector α n := ⟨xs.toArray.swapIfInBounds i j, _⟩
@[inline] protected def append (xs : Vector α n) (ys : Vector α k) : Vector α (n + k) :=
  ⟨xs.toArray ++ ys.toArray, _⟩
@[inline] def extract (xs : Vector α n) (start : Nat := 0) (stop : Nat := n) :
    Vector α (min stop n - start) :=
  ⟨xs.toArray.extract start stop, _⟩
@[inline] def take (xs : Vector α n) (i : Nat) : Vector α (min i n) := ⟨xs.toArray.take i, _⟩
@[inline] def drop (xs : Vector α n) (i : Nat) : Vector α (n - i) := ⟨xs.toArray.drop i, _⟩
@[inline] def eraseIdx (xs : Vector α n) (i : Nat) (h : i < n := by trivial) : Vector α (n - 1) :=
  ⟨xs.toArray.eraseIdx i, _⟩
@[inline] def insertIdx (xs : Vector α n) (i : Nat) (x : α) (h : i ≤ n := by trivial) : Vector α (n + 1) :=
  ⟨xs.toArray.insertIdx i x, _⟩
@[inline] def replace [BEq α] (xs : Vector α n) (a b : α) : Vector α n := ⟨xs.toArray.replace a b, _⟩
@[inline] def reverse (xs : Vector α n) : Vector α n := ⟨xs.toArray.reverse, _⟩
@[inline] def map (f : α → β) (xs : Vector α n) : Vector β n := ⟨xs.toArray.map f, _⟩
@[inline] def mapIdx (f : Nat → α → β) (xs : Vector α n) : Vector β n := ⟨xs.toArray.mapIdx f, _⟩
@[inline] def mapFinIdx (xs : Vector α n) (f : (i : Nat) → α → i < n → β) : Vector β n :=
  xs.mapIdx fun i a => f i a _
@[inline] def mapM [Monad m] (f : α → m β) (xs : Vector α n) : m (Vector β n) :=
  (⟨·, _⟩) <$> xs.toArray.mapM f
@[inline] def mapIdxM [Monad m] (f : Nat → α → m β) (xs : Vector α n) : m (Vector β n) :=
  (⟨·, _⟩) <$> xs.toArray.mapIdxM f
@[inline] def flatten (xs : Vector (Vector α n) k) : Vector α (k * n) := ⟨xs.toArray.flatMap toArray, _⟩
@[inline] def flatMap (xs : Vector α n) (f : α → Vector β k) : Vector β (n * k) :=
  ⟨xs.toArray.flatMap fun a => (f a).toArray, _⟩
@[inline] def zipIdx (xs : Vector α n) (k : Nat := 0) : Vector (α × Nat) n := ⟨xs.toArray.zipIdx k, _⟩
@[inline] def zip (as : Vector α n) (bs : Vector β n) : Vector (α × β) n := ⟨as.toArray.zip bs.toArray, _⟩
@[inline] def zipWith (f : α → β → γ) (as : Vector α n) (bs : Vector β n) : Vector γ n :=
  ⟨.zipWith f as.toArray bs.toArray, _⟩
@[inline] def unzip (xs : Vector (α × β) n) : Vector α n × Vector β n := (xs.map Prod.fst, xs.map Prod.snd)
@[inline] def foldl (f : β → α → β) (b : β) (xs : Vector α n) : β := xs.toArray.foldl f b
@[inline] def foldr (f : α → β → β) (b : β) (xs : Vector α n) : β := xs.toArray.foldr f b
@[inline] def foldlM [Monad m] (f : β → α → m β) (b : β) (xs : Vector α n) : m β := xs.toArray.foldlM f b
@[inline] def foldrM [Monad m] (f : α → β → m β) (b : β) (xs : Vector α n) : m β := xs.toArray.foldrM f b
@[inline] protected def forM [Monad m] (xs : Vector α n) (f : α → m PUnit) : m PUnit := xs.toArray.forM f
@[inline] def any (xs : Vector α n) (p : α → Bool) : Bool := xs.toArray.any p
@[inline] def all (xs : Vector α n) (p : α → Bool) : Bool := xs.toArray.all p
@[inline] def anyM [Monad m] (p : α → m Bool) (xs : Vector α n) : m Bool := xs.toArray.anyM p
@[inline] def allM [Monad m] (p : α → m Bool) (xs : Vector α n) : m Bool := xs.toArray.allM p
@[inline] def contains [BEq α] (xs : Vector α n) (a : α) : Bool := xs.toArray.contains a
@[inline] def count [BEq α] (a : α) (xs : Vector α n) : Nat := xs.toArray.count a
@[inline] def countP (p : α → Bool) (xs : Vector α n) : Nat := xs.toArray.countP p
@[inline] def find? (f : α → Bool) (as : Vector α n) : Option α := as.toArray.find? f
@[inline] def findRev? (f : α → Bool) (as : Vector α n) : Option α := as.toArray.findRev? f
@[inline] def findSome? (f : α → Option β) (as : Vector α n) : Option β := as.toArray.findSome? f
@[inline] def findFinIdx? (p : α → Bool) (xs : Vector α n) : Option (Fin n) :=
  (xs.toArray.findIdx? p).map fun i => ⟨i, _⟩
@[inline] def finIdxOf? [BEq α] (xs : Vector α n) (x : α) : Option (Fin n) := xs.findFinIdx? (· == x)
@[inline] def sum [Add α] [Zero α] (xs : Vector α n) : α := xs.toArray.sum
@[inline] def prod [Mul α] [One α] (xs : Vector α n) : α := xs.toArray.prod
@[inline] def iter (v : Vector α n) : Std.Iter (α := Subarray α) α := v.toArray.iter

@[inline] def shrink (xs : Vector α n) (i : Nat) : Vector α (min i n) := ⟨xs.toArray.shrink i, _⟩
@[inline] def leftpad (k : Nat) (a : α) (xs : Vector α n) : Vector α (max k n) := ⟨xs.toArray.leftpad k a, _⟩
@[inline] def rightpad (k : Nat) (a : α) (xs : Vector α n) : Vector α (max k n) :=
  ⟨xs.toArray.rightpad k a, _⟩
@[inline] def uget (xs : Vector α n) (i : USize) (h : i.toNat < n) : α := xs.toArray.fetch i.toNat
@[inline] def attach (xs : Vector α n) : Vector { x : α // x ∈ xs } n := Beans.retype xs
@[inline] def isEqv (xs ys : Vector α n) (r : α → α → Bool) : Bool := xs.toArray.isEqv ys.toArray r
@[inline] def findM? [Monad m] (f : α → m Bool) (as : Vector α n) : m (Option α) := as.toArray.findM? f
@[inline] def findSomeM? [Monad m] (f : α → m (Option β)) (as : Vector α n) : m (Option β) :=
  as.toArray.findSomeM? f

end Vector

instance : GetElem? (Vector α n) Nat α (fun _ i => i < n) where
  getElem xs i _ := xs.toArray.fetch i
  getElem? xs i := xs.toArray[i]?
  getElem! xs i := xs.toArray[i]!

instance [Inhabited α] : Inhabited (Vector α n) := ⟨.replicate n default⟩
instance : HAppend (Vector α n) (Vector α k) (Vector α (n + k)) := ⟨Vector.append⟩
instance : Membership α (Vector α n) := ⟨fun xs a => a ∈ xs.toArray⟩
instance [BEq α] (a : α) (xs : Vector α n) : Decidable (a ∈ xs) := Beans.decidableOfBool (xs.contains a)
instance [BEq α] : BEq (Vector α n) := ⟨fun a b => a.toArray == b.toArray⟩
instance [DecidableEq α] : DecidableEq (Vector α n) := fun a b => Beans.decidableOfBool (a == b)
instance [Ord α] : Ord (Vector α n) := ⟨fun a b => compare a.toArray b.toArray⟩
instance [Add α] : Add (Vector α n) := ⟨Vector.zipWith (· + ·)⟩
instance [Sub α] : Sub (Vector α n) := ⟨Vector.zipWith (· - ·)⟩
instance [Neg α] : Neg (Vector α n) := ⟨Vector.map (- ·)⟩
instance [Monad m] : ForIn' m (Vector α n) α inferInstance :=
  ⟨fun xs init f => forIn xs.toArray init fun a b => f a _ b⟩
instance [Monad m] : ForM m (Vector α n) α := ⟨Vector.forM⟩
instance : Std.ToStream (Vector α n) (Subarray α) := ⟨fun xs => xs.toArray.toSubarray⟩

instance [Repr α] : Repr (Vector α n) where
  reprPrec xs _ := reprFields [("toArray", repr xs.toArray), ("size_toArray", .text "_")]

instance [LT α] : LT (Vector α n) := ⟨fun a b => a.toArray < b.toArray⟩
instance [LT α] : LE (Vector α n) := ⟨fun a b => a.toArray ≤ b.toArray⟩
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : Vector α n) : Decidable (a < b) :=
  Beans.decidableOfBool (decide (a.toArray < b.toArray))
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : Vector α n) : Decidable (a ≤ b) :=
  Beans.decidableOfBool (decide (a.toArray ≤ b.toArray))
