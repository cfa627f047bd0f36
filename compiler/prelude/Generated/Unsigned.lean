/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

@[builtin "u8"] opaque UInt8 : Type

namespace UInt8

abbrev size : Nat := 256

@[extern "u8_add"] opaque add (a b : UInt8) : UInt8
@[extern "u8_sub"] opaque sub (a b : UInt8) : UInt8
@[extern "u8_mul"] opaque mul (a b : UInt8) : UInt8
@[extern "u8_div"] opaque div (a b : UInt8) : UInt8
@[extern "u8_mod"] opaque mod (a b : UInt8) : UInt8
@[extern "u8_and"] opaque land (a b : UInt8) : UInt8
@[extern "u8_or"] opaque lor (a b : UInt8) : UInt8
@[extern "u8_xor"] opaque xor (a b : UInt8) : UInt8
@[extern "u8_not"] opaque complement (a : UInt8) : UInt8
@[extern "u8_shift_left"] opaque shiftLeft (a b : UInt8) : UInt8
@[extern "u8_shift_right"] opaque shiftRight (a b : UInt8) : UInt8
@[extern "u8_of_nat"] opaque ofNat (n : Nat) : UInt8
@[extern "u8_eq"] opaque decEq (a b : UInt8) : Decidable (a = b)
@[extern "u8_lt"] private opaque below (a b : UInt8) : Bool
@[extern "u8_le"] private opaque atMost (a b : UInt8) : Bool
@[extern "u8_widen"] private opaque widen (a : UInt8) : UInt64
@[extern "u8_narrow"] private opaque narrow (bits : UInt64) : UInt8

opaque lt (a b : UInt8) : Prop
opaque le (a b : UInt8) : Prop

@[inline] def neg (a : UInt8) : UInt8 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : UInt8 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : UInt8) : Float := Float.ofUnsigned n.widen
@[inline] def toFloat32 (n : UInt8) : Float32 := Float32.ofUnsigned n.widen
@[inline] def toUInt16 (a : UInt8) : UInt16 := UInt16.narrow a.widen
@[inline] def toUInt32 (a : UInt8) : UInt32 := UInt32.narrow a.widen
@[inline] def toUInt64 (a : UInt8) : UInt64 := UInt64.narrow a.widen
@[inline] def toUSize (a : UInt8) : USize := USize.narrow a.widen
@[inline] def toInt8 (a : UInt8) : Int8 := Int8.narrow a.widen

def pow (x : UInt8) (n : Nat) : UInt8 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end UInt8

@[extern "u8_of_f64"] opaque Float.toUInt8 (a : Float) : UInt8
@[inline] def Float32.toUInt8 (a : Float32) : UInt8 := a.toFloat.toUInt8
@[inline] def Nat.toUInt8 (n : Nat) : UInt8 := UInt8.ofNat n
@[inline] def Bool.toUInt8 (b : Bool) : UInt8 := cond b 1 0

instance {n : Nat} : OfNat UInt8 n := ⟨UInt8.ofNat n⟩
instance : Add UInt8 := ⟨UInt8.add⟩
instance : Sub UInt8 := ⟨UInt8.sub⟩
instance : Mul UInt8 := ⟨UInt8.mul⟩
instance : Div UInt8 := ⟨UInt8.div⟩
instance : Mod UInt8 := ⟨UInt8.mod⟩
instance : Neg UInt8 := ⟨UInt8.neg⟩
instance : Pow UInt8 Nat := ⟨UInt8.pow⟩
instance : AndOp UInt8 := ⟨UInt8.land⟩
instance : OrOp UInt8 := ⟨UInt8.lor⟩
instance : XorOp UInt8 := ⟨UInt8.xor⟩
instance : Complement UInt8 := ⟨UInt8.complement⟩
instance : ShiftLeft UInt8 := ⟨UInt8.shiftLeft⟩
instance : ShiftRight UInt8 := ⟨UInt8.shiftRight⟩
instance : LT UInt8 := ⟨UInt8.lt⟩
instance : LE UInt8 := ⟨UInt8.le⟩
@[inline] instance : DecidableEq UInt8 := UInt8.decEq
@[inline] instance UInt8.decLt (a b : UInt8) : Decidable (a < b) := Beans.decidableOfBool (UInt8.below a b)
@[inline] instance UInt8.decLe (a b : UInt8) : Decidable (a ≤ b) := Beans.decidableOfBool (UInt8.atMost a b)
instance : Max UInt8 := maxOfLe
instance : Min UInt8 := minOfLe
instance : Ord UInt8 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited UInt8 := ⟨0⟩
instance : ReprAtom UInt8 := ⟨⟩

@[inline] def UInt8.toBitVec (a : UInt8) : BitVec 8 := .ofNat 8 a.widen.toNat
@[inline] def UInt8.ofBitVec (bits : BitVec 8) : UInt8 := UInt8.ofNat bits.toNat
@[extern "u8_log2"] opaque UInt8.log2 (a : UInt8) : UInt8
@[inline] def UInt8.mk (toBitVec : BitVec 8) : UInt8 := UInt8.ofBitVec toBitVec
@[inline] def UInt8.toNat (n : UInt8) : Nat := natOfBits n.widen
@[inline] def UInt8.toFin (n : UInt8) : Fin UInt8.size := ⟨n.toNat, _⟩
@[inline] def UInt8.ofFin (a : Fin UInt8.size) : UInt8 := UInt8.ofNat a.val
@[inline] def UInt8.ofNatLT (n : Nat) (h : n < UInt8.size) : UInt8 := UInt8.ofNat n
def UInt8.ofNatClamp (n : Nat) : UInt8 := UInt8.ofNat (min n (UInt8.size - 1))
@[inline] def UInt8.ofNatTruncate (n : Nat) : UInt8 := UInt8.ofNatClamp n

instance : HMod UInt8 Nat UInt8 := ⟨fun a n => UInt8.ofNat (a.toNat % n)⟩
instance : Hashable UInt8 := ⟨UInt8.widen⟩
instance : ToString UInt8 := ⟨fun n => toString n.toNat⟩
instance : Repr UInt8 := ⟨fun n _ => repr n.toNat⟩
instance : Beans.Enumerable UInt8 :=
  ⟨UInt8.below, (· + 1), (· == ~~~0), some 0, some (~~~0), (Int.ofNat ·.toNat), UInt8.ofInt⟩

@[builtin "u16"] opaque UInt16 : Type

namespace UInt16

abbrev size : Nat := 65536

@[extern "u16_add"] opaque add (a b : UInt16) : UInt16
@[extern "u16_sub"] opaque sub (a b : UInt16) : UInt16
@[extern "u16_mul"] opaque mul (a b : UInt16) : UInt16
@[extern "u16_div"] opaque div (a b : UInt16) : UInt16
@[extern "u16_mod"] opaque mod (a b : UInt16) : UInt16
@[extern "u16_and"] opaque land (a b : UInt16) : UInt16
@[extern "u16_or"] opaque lor (a b : UInt16) : UInt16
@[extern "u16_xor"] opaque xor (a b : UInt16) : UInt16
@[extern "u16_not"] opaque complement (a : UInt16) : UInt16
@[extern "u16_shift_left"] opaque shiftLeft (a b : UInt16) : UInt16
@[extern "u16_shift_right"] opaque shiftRight (a b : UInt16) : UInt16
@[extern "u16_of_nat"] opaque ofNat (n : Nat) : UInt16
@[extern "u16_eq"] opaque decEq (a b : UInt16) : Decidable (a = b)
@[extern "u16_lt"] private opaque below (a b : UInt16) : Bool
@[extern "u16_le"] private opaque atMost (a b : UInt16) : Bool
@[extern "u16_widen"] private opaque widen (a : UInt16) : UInt64
@[extern "u16_narrow"] private opaque narrow (bits : UInt64) : UInt16

opaque lt (a b : UInt16) : Prop
opaque le (a b : UInt16) : Prop

@[inline] def neg (a : UInt16) : UInt16 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : UInt16 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : UInt16) : Float := Float.ofUnsigned n.widen
@[inline] def toFloat32 (n : UInt16) : Float32 := Float32.ofUnsigned n.widen
@[inline] def toUInt8 (a : UInt16) : UInt8 := UInt8.narrow a.widen
@[inline] def toUInt32 (a : UInt16) : UInt32 := UInt32.narrow a.widen
@[inline] def toUInt64 (a : UInt16) : UInt64 := UInt64.narrow a.widen
@[inline] def toUSize (a : UInt16) : USize := USize.narrow a.widen
@[inline] def toInt16 (a : UInt16) : Int16 := Int16.narrow a.widen

def pow (x : UInt16) (n : Nat) : UInt16 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end UInt16

@[extern "u16_of_f64"] opaque Float.toUInt16 (a : Float) : UInt16
@[inline] def Float32.toUInt16 (a : Float32) : UInt16 := a.toFloat.toUInt16
@[inline] def Nat.toUInt16 (n : Nat) : UInt16 := UInt16.ofNat n
@[inline] def Bool.toUInt16 (b : Bool) : UInt16 := cond b 1 0

instance {n : Nat} : OfNat UInt16 n := ⟨UInt16.ofNat n⟩
instance : Add UInt16 := ⟨UInt16.add⟩
instance : Sub UInt16 := ⟨UInt16.sub⟩
instance : Mul UInt16 := ⟨UInt16.mul⟩
instance : Div UInt16 := ⟨UInt16.div⟩
instance : Mod UInt16 := ⟨UInt16.mod⟩
instance : Neg UInt16 := ⟨UInt16.neg⟩
instance : Pow UInt16 Nat := ⟨UInt16.pow⟩
instance : AndOp UInt16 := ⟨UInt16.land⟩
instance : OrOp UInt16 := ⟨UInt16.lor⟩
instance : XorOp UInt16 := ⟨UInt16.xor⟩
instance : Complement UInt16 := ⟨UInt16.complement⟩
instance : ShiftLeft UInt16 := ⟨UInt16.shiftLeft⟩
instance : ShiftRight UInt16 := ⟨UInt16.shiftRight⟩
instance : LT UInt16 := ⟨UInt16.lt⟩
instance : LE UInt16 := ⟨UInt16.le⟩
@[inline] instance : DecidableEq UInt16 := UInt16.decEq
@[inline] instance UInt16.decLt (a b : UInt16) : Decidable (a < b) := Beans.decidableOfBool (UInt16.below a b)
@[inline] instance UInt16.decLe (a b : UInt16) : Decidable (a ≤ b) := Beans.decidableOfBool (UInt16.atMost a b)
instance : Max UInt16 := maxOfLe
instance : Min UInt16 := minOfLe
instance : Ord UInt16 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited UInt16 := ⟨0⟩
instance : ReprAtom UInt16 := ⟨⟩

@[inline] def UInt16.toBitVec (a : UInt16) : BitVec 16 := .ofNat 16 a.widen.toNat
@[inline] def UInt16.ofBitVec (bits : BitVec 16) : UInt16 := UInt16.ofNat bits.toNat
@[extern "u16_log2"] opaque UInt16.log2 (a : UInt16) : UInt16
@[inline] def UInt16.mk (toBitVec : BitVec 16) : UInt16 := UInt16.ofBitVec toBitVec
@[inline] def UInt16.toNat (n : UInt16) : Nat := natOfBits n.widen
@[inline] def UInt16.toFin (n : UInt16) : Fin UInt16.size := ⟨n.toNat, _⟩
@[inline] def UInt16.ofFin (a : Fin UInt16.size) : UInt16 := UInt16.ofNat a.val
@[inline] def UInt16.ofNatLT (n : Nat) (h : n < UInt16.size) : UInt16 := UInt16.ofNat n
def UInt16.ofNatClamp (n : Nat) : UInt16 := UInt16.ofNat (min n (UInt16.size - 1))
@[inline] def UInt16.ofNatTruncate (n : Nat) : UInt16 := UInt16.ofNatClamp n

instance : HMod UInt16 Nat UInt16 := ⟨fun a n => UInt16.ofNat (a.toNat % n)⟩
instance : Hashable UInt16 := ⟨UInt16.widen⟩
instance : ToString UInt16 := ⟨fun n => toString n.toNat⟩
instance : Repr UInt16 := ⟨fun n _ => repr n.toNat⟩
instance : Beans.Enumerable UInt16 :=
  ⟨UInt16.below, (· + 1), (· == ~~~0), some 0, some (~~~0), (Int.ofNat ·.toNat), UInt16.ofInt⟩

@[builtin "u32"] opaque UInt32 : Type

namespace UInt32

abbrev size : Nat := 4294967296

@[extern "u32_add"] opaque add (a b : UInt32) : UInt32
@[extern "u32_sub"] opaque sub (a b : UInt32) : UInt32
@[extern "u32_mul"] opaque mul (a b : UInt32) : UInt32
@[extern "u32_div"] opaque div (a b : UInt32) : UInt32
@[extern "u32_mod"] opaque mod (a b : UInt32) : UInt32
@[extern "u32_and"] opaque land (a b : UInt32) : UInt32
@[extern "u32_or"] opaque lor (a b : UInt32) : UInt32
@[extern "u32_xor"] opaque xor (a b : UInt32) : UInt32
@[extern "u32_not"] opaque complement (a : UInt32) : UInt32
@[extern "u32_shift_left"] opaque shiftLeft (a b : UInt32) : UInt32
@[extern "u32_shift_right"] opaque shiftRight (a b : UInt32) : UInt32
@[extern "u32_of_nat"] opaque ofNat (n : Nat) : UInt32
@[extern "u32_eq"] opaque decEq (a b : UInt32) : Decidable (a = b)
@[extern "u32_lt"] private opaque below (a b : UInt32) : Bool
@[extern "u32_le"] private opaque atMost (a b : UInt32) : Bool
@[extern "u32_widen"] private opaque widen (a : UInt32) : UInt64
@[extern "u32_narrow"] private opaque narrow (bits : UInt64) : UInt32

opaque lt (a b : UInt32) : Prop
opaque le (a b : UInt32) : Prop

@[inline] def neg (a : UInt32) : UInt32 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : UInt32 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : UInt32) : Float := Float.ofUnsigned n.widen
@[inline] def toFloat32 (n : UInt32) : Float32 := Float32.ofUnsigned n.widen
@[inline] def toUInt8 (a : UInt32) : UInt8 := UInt8.narrow a.widen
@[inline] def toUInt16 (a : UInt32) : UInt16 := UInt16.narrow a.widen
@[inline] def toUInt64 (a : UInt32) : UInt64 := UInt64.narrow a.widen
@[inline] def toUSize (a : UInt32) : USize := USize.narrow a.widen
@[inline] def toInt32 (a : UInt32) : Int32 := Int32.narrow a.widen

def pow (x : UInt32) (n : Nat) : UInt32 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end UInt32

@[extern "u32_of_f64"] opaque Float.toUInt32 (a : Float) : UInt32
@[inline] def Float32.toUInt32 (a : Float32) : UInt32 := a.toFloat.toUInt32
@[inline] def Nat.toUInt32 (n : Nat) : UInt32 := UInt32.ofNat n
@[inline] def Bool.toUInt32 (b : Bool) : UInt32 := cond b 1 0

instance {n : Nat} : OfNat UInt32 n := ⟨UInt32.ofNat n⟩
instance : Add UInt32 := ⟨UInt32.add⟩
instance : Sub UInt32 := ⟨UInt32.sub⟩
instance : Mul UInt32 := ⟨UInt32.mul⟩
instance : Div UInt32 := ⟨UInt32.div⟩
instance : Mod UInt32 := ⟨UInt32.mod⟩
instance : Neg UInt32 := ⟨UInt32.neg⟩
instance : Pow UInt32 Nat := ⟨UInt32.pow⟩
instance : AndOp UInt32 := ⟨UInt32.land⟩
instance : OrOp UInt32 := ⟨UInt32.lor⟩
instance : XorOp UInt32 := ⟨UInt32.xor⟩
instance : Complement UInt32 := ⟨UInt32.complement⟩
instance : ShiftLeft UInt32 := ⟨UInt32.shiftLeft⟩
instance : ShiftRight UInt32 := ⟨UInt32.shiftRight⟩
instance : LT UInt32 := ⟨UInt32.lt⟩
instance : LE UInt32 := ⟨UInt32.le⟩
@[inline] instance : DecidableEq UInt32 := UInt32.decEq
@[inline] instance UInt32.decLt (a b : UInt32) : Decidable (a < b) := Beans.decidableOfBool (UInt32.below a b)
@[inline] instance UInt32.decLe (a b : UInt32) : Decidable (a ≤ b) := Beans.decidableOfBool (UInt32.atMost a b)
instance : Max UInt32 := maxOfLe
instance : Min UInt32 := minOfLe
instance : Ord UInt32 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited UInt32 := ⟨0⟩
instance : ReprAtom UInt32 := ⟨⟩

@[inline] def UInt32.toBitVec (a : UInt32) : BitVec 32 := .ofNat 32 a.widen.toNat
@[inline] def UInt32.ofBitVec (bits : BitVec 32) : UInt32 := UInt32.ofNat bits.toNat
@[extern "u32_log2"] opaque UInt32.log2 (a : UInt32) : UInt32
@[inline] def UInt32.mk (toBitVec : BitVec 32) : UInt32 := UInt32.ofBitVec toBitVec
@[inline] def UInt32.toNat (n : UInt32) : Nat := natOfBits n.widen
@[inline] def UInt32.toFin (n : UInt32) : Fin UInt32.size := ⟨n.toNat, _⟩
@[inline] def UInt32.ofFin (a : Fin UInt32.size) : UInt32 := UInt32.ofNat a.val
@[inline] def UInt32.ofNatLT (n : Nat) (h : n < UInt32.size) : UInt32 := UInt32.ofNat n
def UInt32.ofNatClamp (n : Nat) : UInt32 := UInt32.ofNat (min n (UInt32.size - 1))
@[inline] def UInt32.ofNatTruncate (n : Nat) : UInt32 := UInt32.ofNatClamp n

instance : HMod UInt32 Nat UInt32 := ⟨fun a n => UInt32.ofNat (a.toNat % n)⟩
instance : Hashable UInt32 := ⟨UInt32.widen⟩
instance : ToString UInt32 := ⟨fun n => toString n.toNat⟩
instance : Repr UInt32 := ⟨fun n _ => repr n.toNat⟩
instance : Beans.Enumerable UInt32 :=
  ⟨UInt32.below, (· + 1), (· == ~~~0), some 0, some (~~~0), (Int.ofNat ·.toNat), UInt32.ofInt⟩

@[builtin "u64"] opaque UInt64 : Type

namespace UInt64

abbrev size : Nat := 18446744073709551616

@[extern "u64_add"] opaque add (a b : UInt64) : UInt64
@[extern "u64_sub"] opaque sub (a b : UInt64) : UInt64
@[extern "u64_mul"] opaque mul (a b : UInt64) : UInt64
@[extern "u64_div"] opaque div (a b : UInt64) : UInt64
@[extern "u64_mod"] opaque mod (a b : UInt64) : UInt64
@[extern "u64_and"] opaque land (a b : UInt64) : UInt64
@[extern "u64_or"] opaque lor (a b : UInt64) : UInt64
@[extern "u64_xor"] opaque xor (a b : UInt64) : UInt64
@[extern "u64_not"] opaque complement (a : UInt64) : UInt64
@[extern "u64_shift_left"] opaque shiftLeft (a b : UInt64) : UInt64
@[extern "u64_shift_right"] opaque shiftRight (a b : UInt64) : UInt64
@[extern "u64_of_nat"] opaque ofNat (n : Nat) : UInt64
@[extern "u64_eq"] opaque decEq (a b : UInt64) : Decidable (a = b)
@[extern "u64_lt"] private opaque below (a b : UInt64) : Bool
@[extern "u64_le"] private opaque atMost (a b : UInt64) : Bool
@[extern "u64_widen"] private opaque widen (a : UInt64) : UInt64
@[extern "u64_narrow"] private opaque narrow (bits : UInt64) : UInt64

opaque lt (a b : UInt64) : Prop
opaque le (a b : UInt64) : Prop

@[inline] def neg (a : UInt64) : UInt64 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : UInt64 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : UInt64) : Float := Float.ofUnsigned n.widen
@[inline] def toFloat32 (n : UInt64) : Float32 := Float32.ofUnsigned n.widen
@[inline] def toUInt8 (a : UInt64) : UInt8 := UInt8.narrow a.widen
@[inline] def toUInt16 (a : UInt64) : UInt16 := UInt16.narrow a.widen
@[inline] def toUInt32 (a : UInt64) : UInt32 := UInt32.narrow a.widen
@[inline] def toUSize (a : UInt64) : USize := USize.narrow a.widen
@[inline] def toInt64 (a : UInt64) : Int64 := Int64.narrow a.widen

def pow (x : UInt64) (n : Nat) : UInt64 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end UInt64

@[extern "u64_of_f64"] opaque Float.toUInt64 (a : Float) : UInt64
@[inline] def Float32.toUInt64 (a : Float32) : UInt64 := a.toFloat.toUInt64
@[inline] def Nat.toUInt64 (n : Nat) : UInt64 := UInt64.ofNat n
@[inline] def Bool.toUInt64 (b : Bool) : UInt64 := cond b 1 0

instance {n : Nat} : OfNat UInt64 n := ⟨UInt64.ofNat n⟩
instance : Add UInt64 := ⟨UInt64.add⟩
instance : Sub UInt64 := ⟨UInt64.sub⟩
instance : Mul UInt64 := ⟨UInt64.mul⟩
instance : Div UInt64 := ⟨UInt64.div⟩
instance : Mod UInt64 := ⟨UInt64.mod⟩
instance : Neg UInt64 := ⟨UInt64.neg⟩
instance : Pow UInt64 Nat := ⟨UInt64.pow⟩
instance : AndOp UInt64 := ⟨UInt64.land⟩
instance : OrOp UInt64 := ⟨UInt64.lor⟩
instance : XorOp UInt64 := ⟨UInt64.xor⟩
instance : Complement UInt64 := ⟨UInt64.complement⟩
instance : ShiftLeft UInt64 := ⟨UInt64.shiftLeft⟩
instance : ShiftRight UInt64 := ⟨UInt64.shiftRight⟩
instance : LT UInt64 := ⟨UInt64.lt⟩
instance : LE UInt64 := ⟨UInt64.le⟩
@[inline] instance : DecidableEq UInt64 := UInt64.decEq
@[inline] instance UInt64.decLt (a b : UInt64) : Decidable (a < b) := Beans.decidableOfBool (UInt64.below a b)
@[inline] instance UInt64.decLe (a b : UInt64) : Decidable (a ≤ b) := Beans.decidableOfBool (UInt64.atMost a b)
instance : Max UInt64 := maxOfLe
instance : Min UInt64 := minOfLe
instance : Ord UInt64 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited UInt64 := ⟨0⟩
instance : ReprAtom UInt64 := ⟨⟩

@[inline] def UInt64.toBitVec (a : UInt64) : BitVec 64 := .ofNat 64 a.widen.toNat
@[inline] def UInt64.ofBitVec (bits : BitVec 64) : UInt64 := UInt64.ofNat bits.toNat
@[extern "u64_log2"] opaque UInt64.log2 (a : UInt64) : UInt64
@[inline] def UInt64.mk (toBitVec : BitVec 64) : UInt64 := UInt64.ofBitVec toBitVec
@[inline] def UInt64.toNat (n : UInt64) : Nat := natOfBits n.widen
@[inline] def UInt64.toFin (n : UInt64) : Fin UInt64.size := ⟨n.toNat, _⟩
@[inline] def UInt64.ofFin (a : Fin UInt64.size) : UInt64 := UInt64.ofNat a.val
@[inline] def UInt64.ofNatLT (n : Nat) (h : n < UInt64.size) : UInt64 := UInt64.ofNat n
def UInt64.ofNatClamp (n : Nat) : UInt64 := UInt64.ofNat (min n (UInt64.size - 1))
@[inline] def UInt64.ofNatTruncate (n : Nat) : UInt64 := UInt64.ofNatClamp n

instance : HMod UInt64 Nat UInt64 := ⟨fun a n => UInt64.ofNat (a.toNat % n)⟩
instance : Hashable UInt64 := ⟨UInt64.widen⟩
instance : ToString UInt64 := ⟨fun n => toString n.toNat⟩
instance : Repr UInt64 := ⟨fun n _ => repr n.toNat⟩
instance : Beans.Enumerable UInt64 :=
  ⟨UInt64.below, (· + 1), (· == ~~~0), some 0, some (~~~0), (Int.ofNat ·.toNat), UInt64.ofInt⟩

@[builtin "u64"] opaque USize : Type

namespace USize

abbrev size : Nat := 18446744073709551616

@[extern "u64_add"] opaque add (a b : USize) : USize
@[extern "u64_sub"] opaque sub (a b : USize) : USize
@[extern "u64_mul"] opaque mul (a b : USize) : USize
@[extern "u64_div"] opaque div (a b : USize) : USize
@[extern "u64_mod"] opaque mod (a b : USize) : USize
@[extern "u64_and"] opaque land (a b : USize) : USize
@[extern "u64_or"] opaque lor (a b : USize) : USize
@[extern "u64_xor"] opaque xor (a b : USize) : USize
@[extern "u64_not"] opaque complement (a : USize) : USize
@[extern "u64_shift_left"] opaque shiftLeft (a b : USize) : USize
@[extern "u64_shift_right"] opaque shiftRight (a b : USize) : USize
@[extern "u64_of_nat"] opaque ofNat (n : Nat) : USize
@[extern "u64_eq"] opaque decEq (a b : USize) : Decidable (a = b)
@[extern "u64_lt"] private opaque below (a b : USize) : Bool
@[extern "u64_le"] private opaque atMost (a b : USize) : Bool
@[extern "u64_widen"] private opaque widen (a : USize) : UInt64
@[extern "u64_narrow"] private opaque narrow (bits : UInt64) : USize

opaque lt (a b : USize) : Prop
opaque le (a b : USize) : Prop

@[inline] def neg (a : USize) : USize := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : USize := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : USize) : Float := Float.ofUnsigned n.widen
@[inline] def toFloat32 (n : USize) : Float32 := Float32.ofUnsigned n.widen
@[inline] def toUInt8 (a : USize) : UInt8 := UInt8.narrow a.widen
@[inline] def toUInt16 (a : USize) : UInt16 := UInt16.narrow a.widen
@[inline] def toUInt32 (a : USize) : UInt32 := UInt32.narrow a.widen
@[inline] def toUInt64 (a : USize) : UInt64 := UInt64.narrow a.widen
@[inline] def toISize (a : USize) : ISize := ISize.narrow a.widen

def pow (x : USize) (n : Nat) : USize :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end USize

@[extern "u64_of_f64"] opaque Float.toUSize (a : Float) : USize
@[inline] def Float32.toUSize (a : Float32) : USize := a.toFloat.toUSize
@[inline] def Nat.toUSize (n : Nat) : USize := USize.ofNat n
@[inline] def Bool.toUSize (b : Bool) : USize := cond b 1 0

instance {n : Nat} : OfNat USize n := ⟨USize.ofNat n⟩
instance : Add USize := ⟨USize.add⟩
instance : Sub USize := ⟨USize.sub⟩
instance : Mul USize := ⟨USize.mul⟩
instance : Div USize := ⟨USize.div⟩
instance : Mod USize := ⟨USize.mod⟩
instance : Neg USize := ⟨USize.neg⟩
instance : Pow USize Nat := ⟨USize.pow⟩
instance : AndOp USize := ⟨USize.land⟩
instance : OrOp USize := ⟨USize.lor⟩
instance : XorOp USize := ⟨USize.xor⟩
instance : Complement USize := ⟨USize.complement⟩
instance : ShiftLeft USize := ⟨USize.shiftLeft⟩
instance : ShiftRight USize := ⟨USize.shiftRight⟩
instance : LT USize := ⟨USize.lt⟩
instance : LE USize := ⟨USize.le⟩
@[inline] instance : DecidableEq USize := USize.decEq
@[inline] instance USize.decLt (a b : USize) : Decidable (a < b) := Beans.decidableOfBool (USize.below a b)
@[inline] instance USize.decLe (a b : USize) : Decidable (a ≤ b) := Beans.decidableOfBool (USize.atMost a b)
instance : Max USize := maxOfLe
instance : Min USize := minOfLe
instance : Ord USize := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited USize := ⟨0⟩
instance : ReprAtom USize := ⟨⟩

@[inline] def USize.toBitVec (a : USize) : BitVec 64 := .ofNat 64 a.widen.toNat
@[inline] def USize.ofBitVec (bits : BitVec 64) : USize := USize.ofNat bits.toNat
@[extern "u64_log2"] opaque USize.log2 (a : USize) : USize
@[inline] def USize.mk (toBitVec : BitVec 64) : USize := USize.ofBitVec toBitVec
@[inline] def USize.toNat (n : USize) : Nat := natOfBits n.widen
@[inline] def USize.toFin (n : USize) : Fin USize.size := ⟨n.toNat, _⟩
@[inline] def USize.ofFin (a : Fin USize.size) : USize := USize.ofNat a.val
@[inline] def USize.ofNatLT (n : Nat) (h : n < USize.size) : USize := USize.ofNat n
def USize.ofNatClamp (n : Nat) : USize := USize.ofNat (min n (USize.size - 1))
@[inline] def USize.ofNatTruncate (n : Nat) : USize := USize.ofNatClamp n

instance : HMod USize Nat USize := ⟨fun a n => USize.ofNat (a.toNat % n)⟩
instance : Hashable USize := ⟨USize.widen⟩
instance : ToString USize := ⟨fun n => toString n.toNat⟩
instance : Repr USize := ⟨fun n _ => repr n.toNat⟩
instance : Beans.Enumerable USize :=
  ⟨USize.below, (· + 1), (· == ~~~0), some 0, some (~~~0), (Int.ofNat ·.toNat), USize.ofInt⟩
