/-! The classes behind literals and operators. -/

class OfNat (α : Type) (n : Nat) where
  ofNat : α

class OfScientific (α : Type) where
  ofScientific : (mantissa : Nat) → (exponentSign : Bool) → (decimalExponent : Nat) → α

class Zero (α : Type) where
  zero : α

class One (α : Type) where
  one : α

instance (priority := 300) [Zero α] : OfNat α 0 := ⟨Zero.zero⟩
instance (priority := 200) [OfNat α 0] : Zero α := ⟨0⟩
instance (priority := 300) [One α] : OfNat α 1 := ⟨One.one⟩
instance (priority := 200) [OfNat α 1] : One α := ⟨1⟩

class Neg (α : Type) where
  neg : α → α

class Inv (α : Type) where
  inv : α → α

class Complement (α : Type) where
  complement : α → α

class Dvd (α : Type) where
  dvd : α → α → Prop

class HAdd (α β : Type) (γ : outParam Type) where
  hAdd : α → β → γ

class Add (α : Type) where
  add : α → α → α

@[default_instance] instance instHAdd [Add α] : HAdd α α α := ⟨Add.add⟩

class HSub (α β : Type) (γ : outParam Type) where
  hSub : α → β → γ

class Sub (α : Type) where
  sub : α → α → α

@[default_instance] instance instHSub [Sub α] : HSub α α α := ⟨Sub.sub⟩

class HMul (α β : Type) (γ : outParam Type) where
  hMul : α → β → γ

class Mul (α : Type) where
  mul : α → α → α

@[default_instance] instance instHMul [Mul α] : HMul α α α := ⟨Mul.mul⟩

class HDiv (α β : Type) (γ : outParam Type) where
  hDiv : α → β → γ

class Div (α : Type) where
  div : α → α → α

@[default_instance] instance instHDiv [Div α] : HDiv α α α := ⟨Div.div⟩

class HMod (α β : Type) (γ : outParam Type) where
  hMod : α → β → γ

class Mod (α : Type) where
  mod : α → α → α

@[default_instance] instance instHMod [Mod α] : HMod α α α := ⟨Mod.mod⟩

class HAppend (α β : Type) (γ : outParam Type) where
  hAppend : α → β → γ

class Append (α : Type) where
  append : α → α → α

@[default_instance] instance instHAppendOfAppend [Append α] : HAppend α α α := ⟨Append.append⟩

class HAnd (α β : Type) (γ : outParam Type) where
  hAnd : α → β → γ

class AndOp (α : Type) where
  and : α → α → α

@[default_instance] instance instHAndOfAndOp [AndOp α] : HAnd α α α := ⟨AndOp.and⟩

class HOr (α β : Type) (γ : outParam Type) where
  hOr : α → β → γ

class OrOp (α : Type) where
  or : α → α → α

@[default_instance] instance instHOrOfOrOp [OrOp α] : HOr α α α := ⟨OrOp.or⟩

class HXor (α β : Type) (γ : outParam Type) where
  hXor : α → β → γ

class XorOp (α : Type) where
  xor : α → α → α

@[default_instance] instance instHXorOfXorOp [XorOp α] : HXor α α α := ⟨XorOp.xor⟩

class HShiftLeft (α β : Type) (γ : outParam Type) where
  hShiftLeft : α → β → γ

class ShiftLeft (α : Type) where
  shiftLeft : α → α → α

@[default_instance] instance instHShiftLeftOfShiftLeft [ShiftLeft α] : HShiftLeft α α α :=
  ⟨ShiftLeft.shiftLeft⟩

class HShiftRight (α β : Type) (γ : outParam Type) where
  hShiftRight : α → β → γ

class ShiftRight (α : Type) where
  shiftRight : α → α → α

@[default_instance] instance instHShiftRightOfShiftRight [ShiftRight α] : HShiftRight α α α :=
  ⟨ShiftRight.shiftRight⟩

class HOrElse (α β : Type) (γ : outParam Type) where
  hOrElse : α → (Unit → β) → γ

class OrElse (α : Type) where
  orElse : α → (Unit → α) → α

@[default_instance] instance instHOrElseOfOrElse [OrElse α] : HOrElse α α α := ⟨OrElse.orElse⟩

class HAndThen (α β : Type) (γ : outParam Type) where
  hAndThen : α → (Unit → β) → γ

class AndThen (α : Type) where
  andThen : α → (Unit → α) → α

@[default_instance] instance instHAndThenOfAndThen [AndThen α] : HAndThen α α α := ⟨AndThen.andThen⟩

class HPow (α β : Type) (γ : outParam Type) where
  hPow : α → β → γ

class Pow (α β : Type) where
  pow : α → β → α

class NatPow (α : Type) where
  protected pow : α → Nat → α

class HomogeneousPow (α : Type) where
  protected pow : α → α → α

@[default_instance] instance instHPow [Pow α β] : HPow α β α := ⟨Pow.pow⟩
@[default_instance] instance instPowNat [NatPow α] : Pow α Nat := ⟨NatPow.pow⟩
@[default_instance] instance instPowOfHomogeneousPow [HomogeneousPow α] : Pow α α := ⟨HomogeneousPow.pow⟩

class HSMul (α β : Type) (γ : outParam Type) where
  hSMul : α → β → γ

class SMul (M α : Type) where
  smul : M → α → α

@[default_instance] instance instHSMul [SMul α β] : HSMul α β β := ⟨SMul.smul⟩
instance (priority := 910) [Mul α] : SMul α α := ⟨Mul.mul⟩
