/-! Booleans. -/

@[builtin "bool"] inductive Bool where
  | false
  | true

export Bool (false true and or not xor)

@[macro_inline] def cond {α : Type} (c : Bool) (x y : α) : α :=
  match c with
  | true => x
  | false => y

@[macro_inline] def Bool.and (x y : Bool) : Bool :=
  match x with
  | false => false
  | true => y

@[macro_inline] def Bool.or (x y : Bool) : Bool :=
  match x with
  | true => true
  | false => y

@[inline] def Bool.not (x : Bool) : Bool :=
  match x with
  | true => false
  | false => true

@[inline] def Bool.xor (x y : Bool) : Bool := cond y (Bool.not x) x
@[inline] def Bool.decEq (a b : Bool) : Decidable (a = b) := Beans.decidableOfBool (cond b a (Bool.not a))
@[inline] def Bool.toNat (b : Bool) : Nat := cond b 1 0
@[inline] def Bool.toInt (b : Bool) : Int := cond b 1 0
@[inline] def strictAnd (b₁ b₂ : Bool) : Bool := b₁ && b₂
@[inline] def strictOr (b₁ b₂ : Bool) : Bool := b₁ || b₂

@[inline] instance instDecidableEqBool : DecidableEq Bool := Bool.decEq
instance : Inhabited Bool := ⟨false⟩
instance : LT Bool := ⟨fun a b => (!a && b) = true⟩
instance : LE Bool := ⟨fun a b => (!a || b) = true⟩
instance (a b : Bool) : Decidable (a < b) := Beans.decidableOfBool (!a && b)
instance (a b : Bool) : Decidable (a ≤ b) := Beans.decidableOfBool (!a || b)
instance : Max Bool := ⟨fun a b => a || b⟩
instance : Min Bool := ⟨fun a b => a && b⟩
instance : Ord Bool := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Hashable Bool := ⟨fun b => cond b 11 13⟩
instance : ToString Bool := ⟨fun b => cond b "true" "false"⟩
instance : Repr Bool := ⟨fun b _ => .text (toString b)⟩
instance : ReprAtom Bool := ⟨⟩

class ToBool (α : Type) where
  toBool : α → Bool

export ToBool (toBool)

instance : ToBool Bool := ⟨fun b => b⟩
