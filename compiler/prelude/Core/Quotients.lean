/-! Quotients. An equivalence class is represented by any of its members. -/

class Setoid (α : Type) where
  r : α → α → Prop
  iseqv : Equivalence r

instance [Setoid α] : HasEquiv α := ⟨Setoid.r⟩

structure Quot {α : Type} (r : α → α → Prop) where
  of ::
  member : α

@[inline] def Quot.mk {α : Type} (r : α → α → Prop) (a : α) : Quot r := .of a
@[inline] def Quot.lift {α : Type} {r : α → α → Prop} {β : Type} (f : α → β) (h : ∀ a b, r a b → f a = f b)
    (q : Quot r) : β := f q.member

def Quotient {α : Type} (s : Setoid α) : Type := Quot s.r

namespace Quotient

@[inline] protected def mk {α : Type} (s : Setoid α) (a : α) : Quotient s := Quot.of a
@[inline] protected def mk' {α : Type} [s : Setoid α] (a : α) : Quotient s := Quot.of a
@[inline] protected def lift {α β : Type} {s : Setoid α} (f : α → β) (h : True) (q : Quotient s) : β := f (Quot.member q)
@[inline] protected def liftOn {α β : Type} {s : Setoid α} (q : Quotient s) (f : α → β) (h : True) : β := f (Quot.member q)
@[inline] protected def lift₂ {α β φ : Type} {s₁ : Setoid α} {s₂ : Setoid β} (f : α → β → φ) (h : True)
    (q₁ : Quotient s₁) (q₂ : Quotient s₂) : φ := f (Quot.member q₁) (Quot.member q₂)

end Quotient
