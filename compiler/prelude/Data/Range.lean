/-! The ranges `[a:b:step]`, and what the ranges `a...b` in Generated/ share. -/

structure Std.Legacy.Range where
  start : Nat := 0
  stop : Nat
  step : Nat := 1
  step_pos : 0 < step := by trivial

abbrev Std.Range : Type := Std.Legacy.Range

@[inline] def Std.Legacy.Range.size (r : Std.Legacy.Range) : Nat := (r.stop - r.start + r.step - 1) / r.step

instance : Membership Nat Std.Legacy.Range :=
  ⟨fun r i => r.start ≤ i ∧ i < r.stop ∧ (i - r.start) % r.step = 0⟩
instance [Monad m] : ForIn' m Std.Legacy.Range Nat inferInstance :=
  ⟨fun r init f => loopUp (fun i b => f i _ b) r.stop r.step r.start init⟩
@[inline] def Std.Legacy.Range.forM [Monad m] (r : Std.Legacy.Range) (f : Nat → m PUnit) : m PUnit :=
  foldOver r () fun _ i => f i
instance [Monad m] : ForM m Std.Legacy.Range Nat := ⟨Std.Legacy.Range.forM⟩
instance : Std.ToStream Std.Legacy.Range Std.Legacy.Range := ⟨fun r => r⟩

instance : Std.Stream Std.Legacy.Range Nat where
  next? r := if r.start < r.stop then some (r.start, ⟨r.start + r.step, r.stop, r.step, _⟩) else none

/-- A type that a range can step through. `next` is never applied to the greatest value. -/
class Beans.Enumerable (α : Type) where
  below : α → α → Bool
  next : α → α
  isGreatest : α → Bool
  least? : Option α
  greatest? : Option α
  /-- Numbers the values in order and without gaps. -/
  index : α → Int
  ofIndex : Int → α

@[inline] def Beans.Enumerable.next? [Beans.Enumerable α] (a : α) : Option α :=
  if Beans.Enumerable.isGreatest a then none else some (Beans.Enumerable.next a)

instance : Beans.Enumerable Nat := ⟨Nat.blt, (· + 1), fun _ => false, some 0, none, Int.ofNat, Int.toNat⟩
instance : Beans.Enumerable Int := ⟨intBelow, (· + 1), fun _ => false, none, none, id, id⟩

instance : Beans.Enumerable Char where
  below a b := decide (a < b)
  next c := c.succ?.getD c
  isGreatest c := c.succ?.isNone
  least? := some '\x00'
  greatest? := some (Char.ofNat 0x10FFFF)
  index c := Int.ofNat (if c.toNat < 0xD800 then c.toNat else c.toNat - 0x800)
  ofIndex i := Char.ofNat (if i < 0xD800 then i.toNat else i.toNat + 0x800)

instance {n : Nat} : Beans.Enumerable (Fin n) where
  below a b := Nat.blt a.val b.val
  next a := ⟨a.val + 1, _⟩
  isGreatest a := a.val + 1 == n
  least? := if n = 0 then none else some ⟨0, _⟩
  greatest? := if n = 0 then none else some ⟨n - 1, _⟩
  index a := Int.ofNat a.val
  ofIndex i := ⟨i.toNat, _⟩

/-- A place in any kind of range. `closed` says whether `upper` belongs to it. -/
structure Beans.RangeCursor (α : Type) where
  current : Option α
  upper : Option α
  closed : Bool

instance [order : Beans.Enumerable α] : Std.Stream (Beans.RangeCursor α) α where
  next? cursor := cursor.current.bind fun a =>
    if cursor.upper.all fun upper => cond cursor.closed (!order.below upper a) (order.below a upper) then
      some (a, ⟨Beans.Enumerable.next? a, cursor.upper, cursor.closed⟩)
    else none

/-- Of a range that ends. -/
def Beans.RangeCursor.size [order : Beans.Enumerable α] (cursor : Beans.RangeCursor α) : Nat :=
  match cursor.current, cursor.upper.or order.greatest? with
  | some a, some last => (order.index last - order.index a + (cursor.closed || cursor.upper.isNone).toInt).toNat
  | _, _ => 0

instance [order : Beans.Enumerable α] : Beans.Skippable (Beans.RangeCursor α) where
  skip n cursor := cursor.current.bind fun a =>
    let i := order.index a + Int.ofNat n
    if order.greatest?.all (i ≤ order.index ·) then some { cursor with current := some (order.ofIndex i) } else none

/-! The two common kinds of range have plain loops. -/

@[specialize] private def loopBelow [Monad m] [order : Beans.Enumerable α] (f : α → β → m (ForInStep β))
    (a upper : α) (b : β) : m β :=
  if order.below a upper then continueWith (f a b) fun b => loopBelow f (order.next a) upper b else pure b

@[specialize] private def loopThrough [Monad m] [order : Beans.Enumerable α] (f : α → β → m (ForInStep β))
    (a upper : α) (b : β) : m β :=
  if order.below upper a then pure b
  else continueWith (f a b) fun b => if order.isGreatest a then pure b else loopThrough f (order.next a) upper b

@[inline] private def loopCursor [Monad m] [Beans.Enumerable α] (f : α → β → m (ForInStep β))
    (cursor : Beans.RangeCursor α) (b : β) : m β :=
  Std.Stream.forIn cursor b f

/-- What `xs[a...b]` applies to. Without `stop`, the slice goes to the end. -/
class Beans.Sliceable (γ : Type) (σ : outParam Type) where
  slice : γ → (start : Nat) → (stop : Option Nat) → σ

/-- The start of `list`, of at most `limit` elements. -/
structure ListSlice (α : Type) where
  list : List α
  limit : Option Nat

instance : Std.Stream (ListSlice α) α where
  next?
    | ⟨a :: rest, limit⟩ => if limit == some 0 then none else some (a, ⟨rest, limit.map (· - 1)⟩)
    | ⟨[], _⟩ => none

@[inline] def ListSlice.iter (s : ListSlice α) : Std.Iter (α := ListSlice α) α := ⟨s⟩
@[inline] def ListSlice.toList (s : ListSlice α) : List α := s.limit.elim s.list s.list.take
@[inline] def ListSlice.toArray (s : ListSlice α) : Array α := s.iter.toArray
@[inline] def ListSlice.size (s : ListSlice α) : Nat := s.iter.length

instance : Beans.Sliceable (List α) (ListSlice α) :=
  ⟨fun l start stop => ⟨if stop.all (start < ·) then l.drop start else [], stop.map (· - start)⟩⟩
instance [ToString α] : ToString (ListSlice α) := ⟨fun s => toString s.toArray⟩
