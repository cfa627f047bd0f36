/-! Lists: searching, erasing and comparing. -/

opaque List.Mem (a : α) (l : List α) : Prop
opaque List.Nodup (l : List α) : Prop
opaque List.Pairwise (R : α → α → Prop) (l : List α) : Prop
opaque List.Perm (l₁ l₂ : List α) : Prop
opaque List.Sublist (l₁ l₂ : List α) : Prop
opaque List.IsPrefix (l₁ l₂ : List α) : Prop
opaque List.IsSuffix (l₁ l₂ : List α) : Prop
opaque List.IsInfix (l₁ l₂ : List α) : Prop
opaque List.lt [LT α] (l₁ l₂ : List α) : Prop

instance : Membership α (List α) := ⟨fun l a => List.Mem a l⟩
instance : HasSubset (List α) := ⟨fun l₁ l₂ => ∀ a, a ∈ l₁ → a ∈ l₂⟩
instance [LT α] : LT (List α) := ⟨List.lt⟩
instance [LT α] : LE (List α) := ⟨fun l₁ l₂ => ¬List.lt l₂ l₁⟩
instance [BEq α] : BEq (List α) := ⟨List.beq⟩
instance [Ord α] : Ord (List α) := ⟨List.compareLex compare⟩
instance [DecidableEq α] : DecidableEq (List α) := fun a b => Beans.decidableOfBool (a == b)
instance (l : List α) : Decidable (l = []) := Beans.decidableOfBool l.isEmpty
instance [BEq α] (a : α) (l : List α) : Decidable (a ∈ l) := Beans.decidableOfBool (l.contains a)
instance [DecidableEq α] (a b : List α) : Decidable (a ⊆ b) := Beans.decidableOfBool (a.all b.contains)
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : List α) : Decidable (a < b) :=
  Beans.decidableOfBool (a.lex b fun x y => decide (x < y))
instance [DecidableEq α] [LT α] [DecidableLT α] (a b : List α) : Decidable (a ≤ b) :=
  Beans.decidableOfBool (!decide (b < a))
instance [DecidableEq α] (l : List α) : Decidable (List.Nodup l) :=
  Beans.decidableOfBool (l.allPairs (· != ·))
instance {R : α → α → Prop} [DecidableRel R] (l : List α) : Decidable (List.Pairwise R l) :=
  Beans.decidableOfBool (l.allPairs fun a b => decide (R a b))
instance [DecidableEq α] (a b : List α) : Decidable (List.Perm a b) := Beans.decidableOfBool (a.isPerm b)
instance [DecidableEq α] (a b : List α) : Decidable (List.Sublist a b) :=
  Beans.decidableOfBool (a.isSublist b)
instance [DecidableEq α] (a b : List α) : Decidable (List.IsPrefix a b) :=
  Beans.decidableOfBool (a.isPrefixOf b)
instance [DecidableEq α] (a b : List α) : Decidable (List.IsSuffix a b) :=
  Beans.decidableOfBool (a.isSuffixOf b)
instance [DecidableEq α] (a b : List α) : Decidable (List.IsInfix a b) := Beans.decidableOfBool (a.occursIn b)

namespace List

@[specialize] def findSome? (f : α → Option β) : List α → Option β
  | [] => none
  | a :: rest =>
    match f a with
    | some b => some b
    | none => findSome? f rest

@[specialize] def any (l : List α) (p : α → Bool) : Bool :=
  match l with
  | [] => false
  | a :: rest => p a || any rest p

@[inline] def all (l : List α) (p : α → Bool) : Bool := !l.any fun a => !p a
protected def and (bs : List Bool) : Bool := bs.all id
protected def or (bs : List Bool) : Bool := bs.any id
@[inline] def find? (p : α → Bool) (l : List α) : Option α := l.findSome? (Option.guard p)
@[inline] def findRev? (p : α → Bool) (l : List α) : Option α := l.reverse.find? p
@[inline] def findSomeRev? (f : α → Option β) (l : List α) : Option β := l.reverse.findSome? f
def elem [BEq α] (a : α) (l : List α) : Bool := l.any (a == ·)
@[inline] def contains [BEq α] (as : List α) (a : α) : Bool := elem a as
def lookup [BEq α] (a : α) (l : List (α × β)) : Option β :=
  l.findSome? fun entry => if a == entry.1 then some entry.2 else none
@[inline] def countP (p : α → Bool) (l : List α) : Nat := l.foldl (fun n a => if p a then n + 1 else n) 0
def count [BEq α] (a : α) (l : List α) : Nat := l.countP (· == a)

@[specialize] private def findIdxFrom (p : α → Bool) (i : Nat) : List α → Option Nat
  | [] => none
  | a :: rest => if p a then some i else findIdxFrom p (i + 1) rest

@[inline] def findIdx? (p : α → Bool) (l : List α) : Option Nat := findIdxFrom p 0 l
@[inline] def findIdx (p : α → Bool) (l : List α) : Nat := (l.findIdx? p).getD l.length
@[inline] def findFinIdx? (p : α → Bool) (l : List α) : Option (Fin l.length) :=
  (l.findIdx? p).map fun i => ⟨i, _⟩
def idxOf? [BEq α] (a : α) (l : List α) : Option Nat := l.findIdx? (· == a)
def idxOf [BEq α] (a : α) (l : List α) : Nat := l.findIdx (· == a)
def finIdxOf? [BEq α] (a : α) (l : List α) : Option (Fin l.length) := l.findFinIdx? (· == a)

@[inline] private def reduce? (f : α → α → α) (l : List α) : Option α :=
  match l with | [] => none | a :: rest => some (rest.foldl f a)

def max? [Max α] (l : List α) : Option α := l.reduce? Max.max
def min? [Min α] (l : List α) : Option α := l.reduce? Min.min
protected def max [Max α] (l : List α) (h : l ≠ []) : α := l.max?.get _
protected def min [Min α] (l : List α) (h : l ≠ []) : α := l.min?.get _
@[inline] def maxOn? [LE β] [DecidableLE β] (f : α → β) (l : List α) : Option α := l.reduce? (_root_.maxOn f)
@[inline] def minOn? [LE β] [DecidableLE β] (f : α → β) (l : List α) : Option α := l.reduce? (_root_.minOn f)
@[inline] protected def maxOn [LE β] [DecidableLE β] (f : α → β) (l : List α) (h : l ≠ []) : α :=
  (l.maxOn? f).get _
@[inline] protected def minOn [LE β] [DecidableLE β] (f : α → β) (l : List α) (h : l ≠ []) : α :=
  (l.minOn? f).get _
@[inline] def maxIdxOn? [LE β] [DecidableLE β] (f : α → β) (xs : List α) : Option Nat :=
  (xs.zipIdx.maxOn? fun p => f p.1).map Prod.snd
@[inline] def minIdxOn? [LE β] [DecidableLE β] (f : α → β) (xs : List α) : Option Nat :=
  (xs.zipIdx.minOn? fun p => f p.1).map Prod.snd
@[inline] def maxIdxOn [LE β] [DecidableLE β] (f : α → β) (xs : List α) (h : xs ≠ []) : Nat :=
  (xs.maxIdxOn? f).get _
@[inline] def minIdxOn [LE β] [DecidableLE β] (f : α → β) (xs : List α) (h : xs ≠ []) : Nat :=
  (xs.minIdxOn? f).get _

/-- Gives back the list itself if nothing is found, as `replace` does. -/
@[inline] def eraseP (p : α → Bool) (l : List α) : List α :=
  match l.findIdx? p with | some i => l.modifyTailIdx i tail | none => l
def replace [BEq α] (l : List α) (a b : α) : List α :=
  match l.findIdx? (a == ·) with | some i => l.modify i fun _ => b | none => l
protected def erase [BEq α] (l : List α) (a : α) : List α := l.eraseP (· == a)
protected def insert [BEq α] (a : α) (l : List α) : List α := if l.contains a then l else a :: l
def removeAll [BEq α] (xs ys : List α) : List α := xs.filter fun x => !ys.contains x
@[inline] def eraseDupsBy (r : α → α → Bool) (as : List α) : List α :=
  (as.foldl (fun (kept : List α) a => if kept.any (r a) then kept else a :: kept) []).reverse
@[inline] def eraseRepsBy (r : α → α → Bool) (l : List α) : List α :=
  (l.foldl (fun (kept : List α) a => if kept.head?.any (r · a) then kept else a :: kept) []).reverse
def eraseDups [BEq α] (as : List α) : List α := as.eraseDupsBy (· == ·)
def eraseReps [BEq α] (as : List α) : List α := as.eraseRepsBy (· == ·)

@[specialize] def isEqv (as bs : List α) (eqv : α → α → Bool) : Bool :=
  match as, bs with
  | [], [] => true
  | a :: as, b :: bs => eqv a b && isEqv as bs eqv
  | _, _ => false

protected def beq [BEq α] (as bs : List α) : Bool := as.isEqv bs (· == ·)

@[specialize] def lex [BEq α] (l₁ l₂ : List α) (lt : α → α → Bool := by exact (· < ·)) : Bool :=
  match l₁, l₂ with
  | _, [] => false
  | [], _ :: _ => true
  | a :: as, b :: bs => lt a b || (a == b && lex as bs lt)

@[specialize] protected def compareLex (cmp : α → α → Ordering) : List α → List α → Ordering
  | [], [] => .eq
  | [], _ :: _ => .lt
  | _ :: _, [] => .gt
  | a :: as, b :: bs => Ordering.then (cmp a b) (List.compareLex cmp as bs)

def isPrefixOf? [BEq α] (l₁ l₂ : List α) : Option (List α) :=
  match l₁, l₂ with
  | [], rest => some rest
  | _ :: _, [] => none
  | a :: as, b :: bs => if a == b then isPrefixOf? as bs else none

def isPrefixOf [BEq α] (l₁ l₂ : List α) : Bool := (l₁.isPrefixOf? l₂).isSome
def isSuffixOf? [BEq α] (l₁ l₂ : List α) : Option (List α) := (l₁.reverse.isPrefixOf? l₂.reverse).map reverse
def isSuffixOf [BEq α] (l₁ l₂ : List α) : Bool := l₁.reverse.isPrefixOf l₂.reverse
private def occursIn [BEq α] (part l : List α) : Bool :=
  part.isPrefixOf l || (!l.isEmpty && occursIn part l.tail)

def isSublist [BEq α] : List α → List α → Bool
  | [], _ => true
  | _ :: _, [] => false
  | a :: as, b :: bs => if a == b then isSublist as bs else isSublist (a :: as) bs

def isPerm [BEq α] : List α → List α → Bool
  | [], l => l.isEmpty
  | a :: rest, l => l.contains a && isPerm rest (l.erase a)

@[specialize] private def allPairs (r : α → α → Bool) : List α → Bool
  | [] => true
  | a :: rest => rest.all (r a) && allPairs r rest

end List
