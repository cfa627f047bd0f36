/-! Comparison. -/

class LT (α : Type) where
  lt : α → α → Prop

class LE (α : Type) where
  le : α → α → Prop

@[reducible] def GT.gt {α : Type} [LT α] (a b : α) : Prop := LT.lt b a
@[reducible] def GE.ge {α : Type} [LE α] (a b : α) : Prop := LE.le b a

class Max (α : Type) where
  max : α → α → α

class Min (α : Type) where
  min : α → α → α

export Max (max)
export Min (min)

@[inline, reducible] def maxOfLe [LE α] [DecidableLE α] : Max α := ⟨fun x y => if x ≤ y then y else x⟩
@[inline, reducible] def minOfLe [LE α] [DecidableLE α] : Min α := ⟨fun x y => if x ≤ y then x else y⟩
@[inline] def minOn [LE β] [DecidableLE β] (f : α → β) (x y : α) : α := if f x ≤ f y then x else y
@[inline] def maxOn [LE β] [DecidableLE β] (f : α → β) (x y : α) : α := if f y ≤ f x then x else y

inductive Ordering where
  | lt
  | eq
  | gt

namespace Ordering

@[inline] def isLT (o : Ordering) : Bool := match o with | .lt => true | _ => false
@[inline] def isEq (o : Ordering) : Bool := match o with | .eq => true | _ => false
@[inline] def isGT (o : Ordering) : Bool := match o with | .gt => true | _ => false
@[inline] def isLE (o : Ordering) : Bool := !o.isGT
@[inline] def isGE (o : Ordering) : Bool := !o.isLT
@[inline] def isNe (o : Ordering) : Bool := !o.isEq
@[inline] def swap (o : Ordering) : Ordering := match o with | .lt => .gt | .eq => .eq | .gt => .lt
@[macro_inline] def «then» (a b : Ordering) : Ordering := match a with | .eq => b | .lt => .lt | .gt => .gt

end Ordering

instance : Inhabited Ordering := ⟨.lt⟩

@[inline] instance : DecidableEq Ordering := fun a b =>
  Beans.decidableOfBool (match b with | .lt => a.isLT | .eq => a.isEq | .gt => a.isGT)

instance : Repr Ordering where
  reprPrec o prec :=
    Repr.addAppParen (.text (match o with | .lt => "Ordering.lt" | .eq => "Ordering.eq" | .gt => "Ordering.gt")) prec

class Ord (α : Type) where
  compare : α → α → Ordering

export Ord (compare)

@[inline] def compareOfLessAndEq (x y : α) [LT α] [Decidable (x < y)] [DecidableEq α] : Ordering :=
  if x < y then .lt else if x = y then .eq else .gt

@[inline] def compareOfLessAndBEq (x y : α) [LT α] [Decidable (x < y)] [BEq α] : Ordering :=
  if x < y then .lt else if x == y then .eq else .gt

@[inline] def compareOn [ord : Ord β] (f : α → β) (x y : α) : Ordering := compare (f x) (f y)
@[inline] def compareLex (cmp₁ cmp₂ : α → β → Ordering) (a : α) (b : β) : Ordering :=
  Ordering.then (cmp₁ a b) (cmp₂ a b)

@[reducible] def ltOfOrd [Ord α] : LT α := ⟨fun a b => compare a b = Ordering.lt⟩
@[reducible] def leOfOrd [Ord α] : LE α := ⟨fun a b => (compare a b).isLE = true⟩
@[reducible] def beqOfOrd [Ord α] : BEq α := ⟨fun a b => (compare a b).isEq⟩
@[reducible] def lexOrd [Ord α] [Ord β] : Ord (α × β) :=
  ⟨fun a b => Ordering.then (compare a.1 b.1) (compare a.2 b.2)⟩

instance (priority := low) [Ord α] (a b : α) : Decidable (@LT.lt α ltOfOrd a b) :=
  Beans.decidableOfBool (compare a b).isLT
instance (priority := low) [Ord α] (a b : α) : Decidable (@LE.le α leOfOrd a b) :=
  Beans.decidableOfBool (compare a b).isLE

@[reducible] def Ord.toLT (ord : Ord α) : LT α := @ltOfOrd α ord
@[reducible] def Ord.toLE (ord : Ord α) : LE α := @leOfOrd α ord
@[reducible] def Ord.toBEq (ord : Ord α) : BEq α := @beqOfOrd α ord
@[reducible] def Ord.opposite (ord : Ord α) : Ord α := ⟨fun a b => ord.compare b a⟩
@[reducible] def Ord.on (ord : Ord β) (f : α → β) : Ord α := ⟨fun a b => ord.compare (f a) (f b)⟩
@[reducible] def Ord.lex (left : Ord α) (right : Ord β) : Ord (α × β) := @lexOrd α β left right
@[reducible] def Ord.lex' (ord₁ ord₂ : Ord α) : Ord α := ⟨compareLex ord₁.compare ord₂.compare⟩

instance : Ord Ordering := ⟨compareOn fun o => match o with | .lt => 0 | .eq => 1 | .gt => (2 : Nat)⟩
