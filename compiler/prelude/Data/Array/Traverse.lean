/-! Arrays: folds, maps, searches and comparisons. Each pure form is the monadic one in `Id`. -/

instance [Monad m] : ForIn' m (Array α) α inferInstance :=
  ⟨fun as init f => loopUp (fun i b => f (as.fetch i) _ b) as.size 1 0 init⟩
instance [Monad m] : ForM m (Array α) α := ⟨fun as f => as.forM f⟩

instance : Functor Array where
  map := Array.map

instance [BEq α] : BEq (Array α) := ⟨fun as bs => as.isEqv bs (· == ·)⟩
instance [DecidableEq α] : DecidableEq (Array α) := fun as bs => Beans.decidableOfBool (as == bs)
instance [Ord α] : Ord (Array α) := ⟨Array.compareLex compare⟩
-- Opaque: if it unfolded to `<` on `toList`, the `Decidable` instance for lists would match, and copy both arrays.
protected opaque Array.lt [LT α] (as bs : Array α) : Prop
protected opaque Array.le [LT α] (as bs : Array α) : Prop
instance [LT α] : LT (Array α) := ⟨Array.lt⟩
instance [LT α] : LE (Array α) := ⟨Array.le⟩
instance [BEq α] (a : α) (as : Array α) : Decidable (a ∈ as) := Beans.decidableOfBool (as.contains a)
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : Array α) : Decidable (a < b) :=
  Beans.decidableOfBool (a.lex b fun x y => decide (x < y))
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : Array α) : Decidable (a ≤ b) :=
  Beans.decidableOfBool (!decide (b < a))

namespace Array

@[inline] def foldlM [Monad m] (f : β → α → m β) (init : β) (as : Array α) (start : Nat := 0)
    (stop : Nat := as.size) : m β :=
  foldUp (fun i b => f b (as.fetch i)) (Nat.min stop as.size) start init
@[inline] def foldrM [Monad m] (f : α → β → m β) (init : β) (as : Array α) (start : Nat := as.size)
    (stop : Nat := 0) : m β :=
  foldDown (fun i b => f (as.fetch i) b) stop (Nat.min start as.size) init
@[inline] def foldl (f : β → α → β) (init : β) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) :
    β :=
  Id.run (as.foldlM (fun b a => pure (f b a)) init start stop)
@[inline] def foldr (f : α → β → β) (init : β) (as : Array α) (start : Nat := as.size) (stop : Nat := 0) :
    β :=
  Id.run (as.foldrM (fun a b => pure (f a b)) init start stop)
@[inline] protected def forM [Monad m] (f : α → m PUnit) (as : Array α) (start : Nat := 0)
    (stop : Nat := as.size) : m PUnit :=
  as.foldlM (fun _ a => f a) () start stop
@[inline] def forRevM [Monad m] (f : α → m PUnit) (as : Array α) (start : Nat := as.size) (stop : Nat := 0) :
    m PUnit :=
  as.foldrM (fun a _ => f a) () start stop
def sum [Add α] [Zero α] (as : Array α) : α := as.foldr (· + ·) 0
def prod [Mul α] [One α] (as : Array α) : α := as.foldr (· * ·) 1
@[inline] def countP (p : α → Bool) (as : Array α) : Nat := as.foldr (fun a n => if p a then n + 1 else n) 0
def count [BEq α] (a : α) (as : Array α) : Nat := as.countP (· == a)

/-- Moves each element out of a unique `source` before `f` sees it, so that `f` can update it in place. -/
@[specialize] private def mapOnto [Monad m] (f : Nat → α → m β) (source : Array α) (i : Nat)
    (done : Array β) : m (Array β) :=
  if source.has i then
    let a := source.fetch i
    let source := source.release i
    f i a >>= fun b => mapOnto f source (i + 1) (done.push b)
  else pure done

@[inline] def mapIdxM [Monad m] (f : Nat → α → m β) (as : Array α) : m (Array β) :=
  mapOnto f as 0 (emptyWithCapacity as.size)
@[inline] def mapM [Monad m] (f : α → m β) (as : Array α) : m (Array β) := as.mapIdxM fun _ a => f a
@[inline] def mapFinIdxM [Monad m] (as : Array α) (f : (i : Nat) → α → i < as.size → m β) : m (Array β) :=
  as.mapIdxM fun i a => f i a _
@[extern "is_shared"] private opaque isShared {α : Type} (a : α) : Bool

/-- A unique array whose elements keep their type is written over. -/
@[inline] def mapIdx (f : Nat → α → β) (as : Array α) : Array β :=
  if Beans.sameType α β then
    if isShared as then tabulate as.size fun i => f i (as.fetch i)
    else
      Beans.retype <| repeatUp 0 as.size as fun i as =>
        let a := as.fetch i
        let as := as.release i
        as.store i (Beans.retype (f i a))
  else Id.run (as.mapIdxM fun i a => pure (f i a))
@[inline] def map (f : α → β) (as : Array α) : Array β := as.mapIdx fun _ a => f a
@[inline] def mapFinIdx (as : Array α) (f : (i : Nat) → α → i < as.size → β) : Array β :=
  as.mapIdx fun i a => f i a _
@[inline] def ofFnM {n : Nat} [Monad m] (f : Fin n → m α) : m (Array α) :=
  Fin.foldlM n (fun (done : Array α) i => done.push <$> f i) (emptyWithCapacity n)
def zipIdx (xs : Array α) (start : Nat := 0) : Array (α × Nat) := xs.mapIdx fun i a => (a, start + i)
@[inline] def attach (xs : Array α) : Array { x : α // x ∈ xs } := Beans.retype xs
@[inline] def attachWith (xs : Array α) (P : α → Prop) (H : ∀ x, x ∈ xs → P x) : Array { x : α // P x } :=
  Beans.retype xs
@[inline] def unattach {p : α → Prop} (xs : Array { x : α // p x }) : Array α := Beans.retype xs

@[inline] def filterMapM [Monad m] (f : α → m (Option β)) (as : Array α) (start : Nat := 0)
    (stop : Nat := as.size) : m (Array β) :=
  as.foldlM (init := #[]) (start := start) (stop := stop) fun (kept : Array β) a => f a >>= fun
    | some b => pure (kept.push b)
    | none => pure kept

@[inline] def filterM [Monad m] (p : α → m Bool) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) :
    m (Array α) :=
  as.filterMapM (fun a => (cond · (some a) none) <$> p a) start stop
@[inline] def filterMap (f : α → Option β) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) :
    Array β :=
  Id.run (as.filterMapM (fun a => pure (f a)) start stop)
@[inline] def filter (p : α → Bool) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) : Array α :=
  as.filterMap (Option.guard p) start stop
def reduceOption (as : Array (Option α)) : Array α := as.filterMap id
@[inline] def flatMapM [Monad m] (f : α → m (Array β)) (as : Array α) : m (Array β) :=
  as.foldlM (fun (done : Array β) a => f a >>= fun part => pure (done ++ part)) #[]
@[inline] def flatMap (f : α → Array β) (as : Array α) : Array β := Id.run (as.flatMapM fun a => pure (f a))
def flatten (xss : Array (Array α)) : Array α := xss.flatMap id

@[inline] def partition (p : α → Bool) (as : Array α) : Array α × Array α :=
  as.foldl (init := ((#[] : Array α), (#[] : Array α))) fun (yes, no) a =>
    if p a then (yes.push a, no) else (yes, no.push a)

@[inline] def zipWith (f : α → β → γ) (as : Array α) (bs : Array β) : Array γ :=
  tabulate (Nat.min as.size bs.size) fun i => f (as.fetch i) (bs.fetch i)
@[inline] def zipWithAll (f : Option α → Option β → γ) (as : Array α) (bs : Array β) : Array γ :=
  tabulate (Nat.max as.size bs.size) fun i => f as[i]? bs[i]?
@[inline] def zipWithM [Monad m] (f : α → β → m γ) (as : Array α) (bs : Array β) : m (Array γ) :=
  foldUp (fun i (done : Array γ) => done.push <$> f (as.fetch i) (bs.fetch i)) (Nat.min as.size bs.size) 0 #[]
def zip (as : Array α) (bs : Array β) : Array (α × β) := zipWith Prod.mk as bs
def unzip (as : Array (α × β)) : Array α × Array β := (as.map Prod.fst, as.map Prod.snd)

@[inline] def anyM [Monad m] (p : α → m Bool) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) :
    m Bool :=
  anyOver (Std.Rco.mk start (Nat.min stop as.size)) fun i => p (as.fetch i)
@[inline] def allM [Monad m] (p : α → m Bool) (as : Array α) (start : Nat := 0) (stop : Nat := as.size) :
    m Bool :=
  allOver (Std.Rco.mk start (Nat.min stop as.size)) fun i => p (as.fetch i)
@[inline] def any (as : Array α) (p : α → Bool) (start : Nat := 0) (stop : Nat := as.size) : Bool :=
  Id.run (as.anyM (fun a => pure (p a)) start stop)
@[inline] def all (as : Array α) (p : α → Bool) (start : Nat := 0) (stop : Nat := as.size) : Bool :=
  Id.run (as.allM (fun a => pure (p a)) start stop)
def contains [BEq α] (as : Array α) (a : α) : Bool := as.any (a == ·)
@[inline] def elem [BEq α] (a : α) (as : Array α) : Bool := as.contains a
@[inline] private def allDown (n : Nat) (p : Nat → Bool) : Bool := n.all fun i _ => p (n - 1 - i)
def allDiff [BEq α] (as : Array α) : Bool :=
  as.size.all fun i _ => allDown i fun j => as.fetch i != as.fetch j

@[inline] def findSomeM? [Monad m] (f : α → m (Option β)) (as : Array α) : m (Option β) := searchOver as f
@[inline] def findSomeRevM? [Monad m] (f : α → m (Option β)) (as : Array α) : m (Option β) :=
  searchOver (Std.Rco.mk 0 as.size) fun i => f (as.fetch (as.size - 1 - i))
@[inline] def findM? [Monad m] (p : α → m Bool) (as : Array α) : m (Option α) :=
  as.findSomeM? fun a => (cond · (some a) none) <$> p a
@[inline] def findRevM? [Monad m] (p : α → m Bool) (as : Array α) : m (Option α) :=
  as.findSomeRevM? fun a => (cond · (some a) none) <$> p a
@[inline] def findIdxM? [Monad m] (p : α → m Bool) (as : Array α) : m (Option Nat) :=
  searchOver (Std.Rco.mk 0 as.size) fun i => (cond · (some i) none) <$> p (as.fetch i)
@[inline] def findSome? (f : α → Option β) (as : Array α) : Option β :=
  Id.run (as.findSomeM? fun a => pure (f a))
@[inline] def findSome! [Inhabited β] (f : α → Option β) (xs : Array α) : β :=
  (xs.findSome? f).getD (panic "PANIC at Array.findSome!: failed to find element")
@[inline] def findSomeRev? (f : α → Option β) (as : Array α) : Option β :=
  Id.run (as.findSomeRevM? fun a => pure (f a))
@[inline] def find? (p : α → Bool) (as : Array α) : Option α := as.findSome? (Option.guard p)
@[inline] def findRev? (p : α → Bool) (as : Array α) : Option α := as.findSomeRev? (Option.guard p)
@[inline] def findIdx? (p : α → Bool) (as : Array α) : Option Nat := Id.run (as.findIdxM? fun a => pure (p a))
@[inline] def findIdx (p : α → Bool) (as : Array α) : Nat := (as.findIdx? p).getD as.size
@[inline] def findFinIdx? (p : α → Bool) (as : Array α) : Option (Fin as.size) :=
  (as.findIdx? p).map fun i => ⟨i, _⟩
def idxOf? [BEq α] (xs : Array α) (v : α) : Option Nat := xs.findIdx? (· == v)
def idxOf [BEq α] (a : α) (xs : Array α) : Nat := xs.findIdx (· == a)
def finIdxOf? [BEq α] (xs : Array α) (v : α) : Option (Fin xs.size) := xs.findFinIdx? (· == v)

@[specialize] private def firstFrom [Alternative m] (f : α → m β) (as : Array α) (i : Nat) : m β :=
  if as.has i then Alternative.orElse (f (as.fetch i)) fun _ => firstFrom f as (i + 1) else failure

@[inline] def firstM [Alternative m] (f : α → m β) (as : Array α) : m β := firstFrom f as 0

@[inline] private def reduce? (f : α → α → α) (as : Array α) : Option α :=
  as[0]?.map fun first => as.foldl f first 1

def max? [Max α] (arr : Array α) : Option α := arr.reduce? Max.max
def min? [Min α] (arr : Array α) : Option α := arr.reduce? Min.min
protected def max [Max α] (arr : Array α) (h : arr ≠ #[]) : α := arr.max?.get _
protected def min [Min α] (arr : Array α) (h : arr ≠ #[]) : α := arr.min?.get _
@[inline] def getMax? (as : Array α) (lt : α → α → Bool) : Option α :=
  as.reduce? fun best a => if lt best a then a else best

/-- From the end, as in Lean: arrays that grew from one start are told apart at once. -/
@[inline] def isEqv (xs ys : Array α) (p : α → α → Bool) : Bool :=
  xs.size == ys.size && allDown xs.size fun i => p (xs.fetch i) (ys.fetch i)
def isPrefixOf [BEq α] (as bs : Array α) : Bool :=
  Nat.ble as.size bs.size && as.size.all fun i _ => as.fetch i == bs.fetch i

@[inline] protected def compareLex (cmp : α → α → Ordering) (a₁ a₂ : Array α) : Ordering :=
  let difference := searchOver (m := Id) (Std.Rco.mk 0 (Nat.min a₁.size a₂.size)) fun i =>
    Option.guard Ordering.isNe (cmp (a₁.fetch i) (a₂.fetch i))
  difference.run.getD (compare a₁.size a₂.size)

@[inline] def lex [BEq α] (as bs : Array α) (lt : α → α → Bool := by exact (· < ·)) : Bool :=
  (Array.compareLex (fun a b => if lt a b then .lt else if a == b then .eq else .gt) as bs).isLT

@[inline] def filterRevM [Monad m] (p : α → m Bool) (as : Array α) (start : Nat := as.size)
    (stop : Nat := 0) : m (Array α) :=
  reverse <$> as.foldrM (fun a (kept : Array α) => (cond · (kept.push a) kept) <$> p a) #[] start stop
@[inline] def pmap {P : α → Prop} (f : (a : α) → P a → β) (xs : Array α) (H : ∀ a, a ∈ xs → P a) : Array β :=
  xs.map fun a => f a _
def getEvenElems (as : Array α) : Array α := tabulate ((as.size + 1) / 2) fun i => as.fetch (2 * i)

end Array

instance (as : Array α) : Decidable (as = #[]) := Beans.decidableOfBool as.isEmpty
