/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

@[builtin "u8"] opaque Int8 : Type

namespace Int8

abbrev size : Nat := 256

@[extern "u8_add"] opaque add (a b : Int8) : Int8
@[extern "u8_sub"] opaque sub (a b : Int8) : Int8
@[extern "u8_mul"] opaque mul (a b : Int8) : Int8
@[extern "i8_div"] opaque div (a b : Int8) : Int8
@[extern "i8_mod"] opaque mod (a b : Int8) : Int8
@[extern "u8_and"] opaque land (a b : Int8) : Int8
@[extern "u8_or"] opaque lor (a b : Int8) : Int8
@[extern "u8_xor"] opaque xor (a b : Int8) : Int8
@[extern "u8_not"] opaque complement (a : Int8) : Int8
@[extern "u8_shift_left"] opaque shiftLeft (a b : Int8) : Int8
@[extern "i8_shift_right"] opaque shiftRight (a b : Int8) : Int8
@[extern "u8_of_nat"] opaque ofNat (n : Nat) : Int8
@[extern "u8_eq"] opaque decEq (a b : Int8) : Decidable (a = b)
@[extern "i8_lt"] private opaque below (a b : Int8) : Bool
@[extern "i8_le"] private opaque atMost (a b : Int8) : Bool
@[extern "i8_widen"] private opaque widen (a : Int8) : UInt64
@[extern "u8_narrow"] private opaque narrow (bits : UInt64) : Int8

opaque lt (a b : Int8) : Prop
opaque le (a b : Int8) : Prop

@[inline] def neg (a : Int8) : Int8 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : Int8 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : Int8) : Float := Float.ofSigned n.widen
@[inline] def toFloat32 (n : Int8) : Float32 := Float32.ofSigned n.widen
@[inline] def toInt16 (a : Int8) : Int16 := Int16.narrow a.widen
@[inline] def toInt32 (a : Int8) : Int32 := Int32.narrow a.widen
@[inline] def toInt64 (a : Int8) : Int64 := Int64.narrow a.widen
@[inline] def toISize (a : Int8) : ISize := ISize.narrow a.widen
@[inline] def toUInt8 (a : Int8) : UInt8 := UInt8.narrow a.widen

def pow (x : Int8) (n : Nat) : Int8 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end Int8

@[extern "i8_of_f64"] opaque Float.toInt8 (a : Float) : Int8
@[inline] def Float32.toInt8 (a : Float32) : Int8 := a.toFloat.toInt8
@[inline] def Nat.toInt8 (n : Nat) : Int8 := Int8.ofNat n
@[inline] def Bool.toInt8 (b : Bool) : Int8 := cond b 1 0

instance {n : Nat} : OfNat Int8 n := ⟨Int8.ofNat n⟩
instance : Add Int8 := ⟨Int8.add⟩
instance : Sub Int8 := ⟨Int8.sub⟩
instance : Mul Int8 := ⟨Int8.mul⟩
instance : Div Int8 := ⟨Int8.div⟩
instance : Mod Int8 := ⟨Int8.mod⟩
instance : Neg Int8 := ⟨Int8.neg⟩
instance : Pow Int8 Nat := ⟨Int8.pow⟩
instance : AndOp Int8 := ⟨Int8.land⟩
instance : OrOp Int8 := ⟨Int8.lor⟩
instance : XorOp Int8 := ⟨Int8.xor⟩
instance : Complement Int8 := ⟨Int8.complement⟩
instance : ShiftLeft Int8 := ⟨Int8.shiftLeft⟩
instance : ShiftRight Int8 := ⟨Int8.shiftRight⟩
instance : LT Int8 := ⟨Int8.lt⟩
instance : LE Int8 := ⟨Int8.le⟩
@[inline] instance : DecidableEq Int8 := Int8.decEq
@[inline] instance Int8.decLt (a b : Int8) : Decidable (a < b) := Beans.decidableOfBool (Int8.below a b)
@[inline] instance Int8.decLe (a b : Int8) : Decidable (a ≤ b) := Beans.decidableOfBool (Int8.atMost a b)
instance : Max Int8 := maxOfLe
instance : Min Int8 := minOfLe
instance : Ord Int8 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Int8 := ⟨0⟩
instance : ReprAtom Int8 := ⟨⟩

@[inline] def Int8.toBitVec (a : Int8) : BitVec 8 := .ofNat 8 a.widen.toNat
@[inline] def Int8.ofBitVec (bits : BitVec 8) : Int8 := Int8.ofNat bits.toNat
abbrev Int8.maxValue : Int8 := Int8.ofNat 127
abbrev Int8.minValue : Int8 := ~~~Int8.maxValue
@[inline] def Int8.ofUInt8 (toUInt8 : UInt8) : Int8 := toUInt8.toInt8
@[inline] def Int8.mk (toUInt8 : UInt8) : Int8 := toUInt8.toInt8
@[inline] def Int8.toInt (i : Int8) : Int := intOfBits i.widen
@[inline] def Int8.toNatClampNeg (i : Int8) : Nat := i.toInt.toNat
@[inline] def Int8.abs (a : Int8) : Int8 := if a < 0 then -a else a
def Int8.ofIntClamp (i : Int) : Int8 := Int8.ofInt (max Int8.minValue.toInt (min i Int8.maxValue.toInt))
@[inline] def Int8.ofIntTruncate (i : Int) : Int8 := Int8.ofIntClamp i
@[inline] def Int.toInt8 (i : Int) : Int8 := Int8.ofInt i

instance : Hashable Int8 := ⟨fun i => hash i.toUInt8⟩
instance : ToString Int8 := ⟨fun i => toString i.toInt⟩
instance : Repr Int8 := ⟨fun i prec => reprPrec i.toInt prec⟩
instance : Beans.Enumerable Int8 :=
  ⟨Int8.below, (· + 1), (· == Int8.maxValue), some Int8.minValue, some Int8.maxValue, Int8.toInt, Int8.ofInt⟩

@[builtin "u16"] opaque Int16 : Type

namespace Int16

abbrev size : Nat := 65536

@[extern "u16_add"] opaque add (a b : Int16) : Int16
@[extern "u16_sub"] opaque sub (a b : Int16) : Int16
@[extern "u16_mul"] opaque mul (a b : Int16) : Int16
@[extern "i16_div"] opaque div (a b : Int16) : Int16
@[extern "i16_mod"] opaque mod (a b : Int16) : Int16
@[extern "u16_and"] opaque land (a b : Int16) : Int16
@[extern "u16_or"] opaque lor (a b : Int16) : Int16
@[extern "u16_xor"] opaque xor (a b : Int16) : Int16
@[extern "u16_not"] opaque complement (a : Int16) : Int16
@[extern "u16_shift_left"] opaque shiftLeft (a b : Int16) : Int16
@[extern "i16_shift_right"] opaque shiftRight (a b : Int16) : Int16
@[extern "u16_of_nat"] opaque ofNat (n : Nat) : Int16
@[extern "u16_eq"] opaque decEq (a b : Int16) : Decidable (a = b)
@[extern "i16_lt"] private opaque below (a b : Int16) : Bool
@[extern "i16_le"] private opaque atMost (a b : Int16) : Bool
@[extern "i16_widen"] private opaque widen (a : Int16) : UInt64
@[extern "u16_narrow"] private opaque narrow (bits : UInt64) : Int16

opaque lt (a b : Int16) : Prop
opaque le (a b : Int16) : Prop

@[inline] def neg (a : Int16) : Int16 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : Int16 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : Int16) : Float := Float.ofSigned n.widen
@[inline] def toFloat32 (n : Int16) : Float32 := Float32.ofSigned n.widen
@[inline] def toInt8 (a : Int16) : Int8 := Int8.narrow a.widen
@[inline] def toInt32 (a : Int16) : Int32 := Int32.narrow a.widen
@[inline] def toInt64 (a : Int16) : Int64 := Int64.narrow a.widen
@[inline] def toISize (a : Int16) : ISize := ISize.narrow a.widen
@[inline] def toUInt16 (a : Int16) : UInt16 := UInt16.narrow a.widen

def pow (x : Int16) (n : Nat) : Int16 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end Int16

@[extern "i16_of_f64"] opaque Float.toInt16 (a : Float) : Int16
@[inline] def Float32.toInt16 (a : Float32) : Int16 := a.toFloat.toInt16
@[inline] def Nat.toInt16 (n : Nat) : Int16 := Int16.ofNat n
@[inline] def Bool.toInt16 (b : Bool) : Int16 := cond b 1 0

instance {n : Nat} : OfNat Int16 n := ⟨Int16.ofNat n⟩
instance : Add Int16 := ⟨Int16.add⟩
instance : Sub Int16 := ⟨Int16.sub⟩
instance : Mul Int16 := ⟨Int16.mul⟩
instance : Div Int16 := ⟨Int16.div⟩
instance : Mod Int16 := ⟨Int16.mod⟩
instance : Neg Int16 := ⟨Int16.neg⟩
instance : Pow Int16 Nat := ⟨Int16.pow⟩
instance : AndOp Int16 := ⟨Int16.land⟩
instance : OrOp Int16 := ⟨Int16.lor⟩
instance : XorOp Int16 := ⟨Int16.xor⟩
instance : Complement Int16 := ⟨Int16.complement⟩
instance : ShiftLeft Int16 := ⟨Int16.shiftLeft⟩
instance : ShiftRight Int16 := ⟨Int16.shiftRight⟩
instance : LT Int16 := ⟨Int16.lt⟩
instance : LE Int16 := ⟨Int16.le⟩
@[inline] instance : DecidableEq Int16 := Int16.decEq
@[inline] instance Int16.decLt (a b : Int16) : Decidable (a < b) := Beans.decidableOfBool (Int16.below a b)
@[inline] instance Int16.decLe (a b : Int16) : Decidable (a ≤ b) := Beans.decidableOfBool (Int16.atMost a b)
instance : Max Int16 := maxOfLe
instance : Min Int16 := minOfLe
instance : Ord Int16 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Int16 := ⟨0⟩
instance : ReprAtom Int16 := ⟨⟩

@[inline] def Int16.toBitVec (a : Int16) : BitVec 16 := .ofNat 16 a.widen.toNat
@[inline] def Int16.ofBitVec (bits : BitVec 16) : Int16 := Int16.ofNat bits.toNat
abbrev Int16.maxValue : Int16 := Int16.ofNat 32767
abbrev Int16.minValue : Int16 := ~~~Int16.maxValue
@[inline] def Int16.ofUInt16 (toUInt16 : UInt16) : Int16 := toUInt16.toInt16
@[inline] def Int16.mk (toUInt16 : UInt16) : Int16 := toUInt16.toInt16
@[inline] def Int16.toInt (i : Int16) : Int := intOfBits i.widen
@[inline] def Int16.toNatClampNeg (i : Int16) : Nat := i.toInt.toNat
@[inline] def Int16.abs (a : Int16) : Int16 := if a < 0 then -a else a
def Int16.ofIntClamp (i : Int) : Int16 := Int16.ofInt (max Int16.minValue.toInt (min i Int16.maxValue.toInt))
@[inline] def Int16.ofIntTruncate (i : Int) : Int16 := Int16.ofIntClamp i
@[inline] def Int.toInt16 (i : Int) : Int16 := Int16.ofInt i

instance : Hashable Int16 := ⟨fun i => hash i.toUInt16⟩
instance : ToString Int16 := ⟨fun i => toString i.toInt⟩
instance : Repr Int16 := ⟨fun i prec => reprPrec i.toInt prec⟩
instance : Beans.Enumerable Int16 :=
  ⟨Int16.below, (· + 1), (· == Int16.maxValue), some Int16.minValue, some Int16.maxValue, Int16.toInt, Int16.ofInt⟩

@[builtin "u32"] opaque Int32 : Type

namespace Int32

abbrev size : Nat := 4294967296

@[extern "u32_add"] opaque add (a b : Int32) : Int32
@[extern "u32_sub"] opaque sub (a b : Int32) : Int32
@[extern "u32_mul"] opaque mul (a b : Int32) : Int32
@[extern "i32_div"] opaque div (a b : Int32) : Int32
@[extern "i32_mod"] opaque mod (a b : Int32) : Int32
@[extern "u32_and"] opaque land (a b : Int32) : Int32
@[extern "u32_or"] opaque lor (a b : Int32) : Int32
@[extern "u32_xor"] opaque xor (a b : Int32) : Int32
@[extern "u32_not"] opaque complement (a : Int32) : Int32
@[extern "u32_shift_left"] opaque shiftLeft (a b : Int32) : Int32
@[extern "i32_shift_right"] opaque shiftRight (a b : Int32) : Int32
@[extern "u32_of_nat"] opaque ofNat (n : Nat) : Int32
@[extern "u32_eq"] opaque decEq (a b : Int32) : Decidable (a = b)
@[extern "i32_lt"] private opaque below (a b : Int32) : Bool
@[extern "i32_le"] private opaque atMost (a b : Int32) : Bool
@[extern "i32_widen"] private opaque widen (a : Int32) : UInt64
@[extern "u32_narrow"] private opaque narrow (bits : UInt64) : Int32

opaque lt (a b : Int32) : Prop
opaque le (a b : Int32) : Prop

@[inline] def neg (a : Int32) : Int32 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : Int32 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : Int32) : Float := Float.ofSigned n.widen
@[inline] def toFloat32 (n : Int32) : Float32 := Float32.ofSigned n.widen
@[inline] def toInt8 (a : Int32) : Int8 := Int8.narrow a.widen
@[inline] def toInt16 (a : Int32) : Int16 := Int16.narrow a.widen
@[inline] def toInt64 (a : Int32) : Int64 := Int64.narrow a.widen
@[inline] def toISize (a : Int32) : ISize := ISize.narrow a.widen
@[inline] def toUInt32 (a : Int32) : UInt32 := UInt32.narrow a.widen

def pow (x : Int32) (n : Nat) : Int32 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end Int32

@[extern "i32_of_f64"] opaque Float.toInt32 (a : Float) : Int32
@[inline] def Float32.toInt32 (a : Float32) : Int32 := a.toFloat.toInt32
@[inline] def Nat.toInt32 (n : Nat) : Int32 := Int32.ofNat n
@[inline] def Bool.toInt32 (b : Bool) : Int32 := cond b 1 0

instance {n : Nat} : OfNat Int32 n := ⟨Int32.ofNat n⟩
instance : Add Int32 := ⟨Int32.add⟩
instance : Sub Int32 := ⟨Int32.sub⟩
instance : Mul Int32 := ⟨Int32.mul⟩
instance : Div Int32 := ⟨Int32.div⟩
instance : Mod Int32 := ⟨Int32.mod⟩
instance : Neg Int32 := ⟨Int32.neg⟩
instance : Pow Int32 Nat := ⟨Int32.pow⟩
instance : AndOp Int32 := ⟨Int32.land⟩
instance : OrOp Int32 := ⟨Int32.lor⟩
instance : XorOp Int32 := ⟨Int32.xor⟩
instance : Complement Int32 := ⟨Int32.complement⟩
instance : ShiftLeft Int32 := ⟨Int32.shiftLeft⟩
instance : ShiftRight Int32 := ⟨Int32.shiftRight⟩
instance : LT Int32 := ⟨Int32.lt⟩
instance : LE Int32 := ⟨Int32.le⟩
@[inline] instance : DecidableEq Int32 := Int32.decEq
@[inline] instance Int32.decLt (a b : Int32) : Decidable (a < b) := Beans.decidableOfBool (Int32.below a b)
@[inline] instance Int32.decLe (a b : Int32) : Decidable (a ≤ b) := Beans.decidableOfBool (Int32.atMost a b)
instance : Max Int32 := maxOfLe
instance : Min Int32 := minOfLe
instance : Ord Int32 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Int32 := ⟨0⟩
instance : ReprAtom Int32 := ⟨⟩

@[inline] def Int32.toBitVec (a : Int32) : BitVec 32 := .ofNat 32 a.widen.toNat
@[inline] def Int32.ofBitVec (bits : BitVec 32) : Int32 := Int32.ofNat bits.toNat
abbrev Int32.maxValue : Int32 := Int32.ofNat 2147483647
abbrev Int32.minValue : Int32 := ~~~Int32.maxValue
@[inline] def Int32.ofUInt32 (toUInt32 : UInt32) : Int32 := toUInt32.toInt32
@[inline] def Int32.mk (toUInt32 : UInt32) : Int32 := toUInt32.toInt32
@[inline] def Int32.toInt (i : Int32) : Int := intOfBits i.widen
@[inline] def Int32.toNatClampNeg (i : Int32) : Nat := i.toInt.toNat
@[inline] def Int32.abs (a : Int32) : Int32 := if a < 0 then -a else a
def Int32.ofIntClamp (i : Int) : Int32 := Int32.ofInt (max Int32.minValue.toInt (min i Int32.maxValue.toInt))
@[inline] def Int32.ofIntTruncate (i : Int) : Int32 := Int32.ofIntClamp i
@[inline] def Int.toInt32 (i : Int) : Int32 := Int32.ofInt i

instance : Hashable Int32 := ⟨fun i => hash i.toUInt32⟩
instance : ToString Int32 := ⟨fun i => toString i.toInt⟩
instance : Repr Int32 := ⟨fun i prec => reprPrec i.toInt prec⟩
instance : Beans.Enumerable Int32 :=
  ⟨Int32.below, (· + 1), (· == Int32.maxValue), some Int32.minValue, some Int32.maxValue, Int32.toInt, Int32.ofInt⟩

@[builtin "u64"] opaque Int64 : Type

namespace Int64

abbrev size : Nat := 18446744073709551616

@[extern "u64_add"] opaque add (a b : Int64) : Int64
@[extern "u64_sub"] opaque sub (a b : Int64) : Int64
@[extern "u64_mul"] opaque mul (a b : Int64) : Int64
@[extern "i64_div"] opaque div (a b : Int64) : Int64
@[extern "i64_mod"] opaque mod (a b : Int64) : Int64
@[extern "u64_and"] opaque land (a b : Int64) : Int64
@[extern "u64_or"] opaque lor (a b : Int64) : Int64
@[extern "u64_xor"] opaque xor (a b : Int64) : Int64
@[extern "u64_not"] opaque complement (a : Int64) : Int64
@[extern "u64_shift_left"] opaque shiftLeft (a b : Int64) : Int64
@[extern "i64_shift_right"] opaque shiftRight (a b : Int64) : Int64
@[extern "u64_of_nat"] opaque ofNat (n : Nat) : Int64
@[extern "u64_eq"] opaque decEq (a b : Int64) : Decidable (a = b)
@[extern "i64_lt"] private opaque below (a b : Int64) : Bool
@[extern "i64_le"] private opaque atMost (a b : Int64) : Bool
@[extern "i64_widen"] private opaque widen (a : Int64) : UInt64
@[extern "u64_narrow"] private opaque narrow (bits : UInt64) : Int64

opaque lt (a b : Int64) : Prop
opaque le (a b : Int64) : Prop

@[inline] def neg (a : Int64) : Int64 := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : Int64 := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : Int64) : Float := Float.ofSigned n.widen
@[inline] def toFloat32 (n : Int64) : Float32 := Float32.ofSigned n.widen
@[inline] def toInt8 (a : Int64) : Int8 := Int8.narrow a.widen
@[inline] def toInt16 (a : Int64) : Int16 := Int16.narrow a.widen
@[inline] def toInt32 (a : Int64) : Int32 := Int32.narrow a.widen
@[inline] def toISize (a : Int64) : ISize := ISize.narrow a.widen
@[inline] def toUInt64 (a : Int64) : UInt64 := UInt64.narrow a.widen

def pow (x : Int64) (n : Nat) : Int64 :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end Int64

@[extern "i64_of_f64"] opaque Float.toInt64 (a : Float) : Int64
@[inline] def Float32.toInt64 (a : Float32) : Int64 := a.toFloat.toInt64
@[inline] def Nat.toInt64 (n : Nat) : Int64 := Int64.ofNat n
@[inline] def Bool.toInt64 (b : Bool) : Int64 := cond b 1 0

instance {n : Nat} : OfNat Int64 n := ⟨Int64.ofNat n⟩
instance : Add Int64 := ⟨Int64.add⟩
instance : Sub Int64 := ⟨Int64.sub⟩
instance : Mul Int64 := ⟨Int64.mul⟩
instance : Div Int64 := ⟨Int64.div⟩
instance : Mod Int64 := ⟨Int64.mod⟩
instance : Neg Int64 := ⟨Int64.neg⟩
instance : Pow Int64 Nat := ⟨Int64.pow⟩
instance : AndOp Int64 := ⟨Int64.land⟩
instance : OrOp Int64 := ⟨Int64.lor⟩
instance : XorOp Int64 := ⟨Int64.xor⟩
instance : Complement Int64 := ⟨Int64.complement⟩
instance : ShiftLeft Int64 := ⟨Int64.shiftLeft⟩
instance : ShiftRight Int64 := ⟨Int64.shiftRight⟩
instance : LT Int64 := ⟨Int64.lt⟩
instance : LE Int64 := ⟨Int64.le⟩
@[inline] instance : DecidableEq Int64 := Int64.decEq
@[inline] instance Int64.decLt (a b : Int64) : Decidable (a < b) := Beans.decidableOfBool (Int64.below a b)
@[inline] instance Int64.decLe (a b : Int64) : Decidable (a ≤ b) := Beans.decidableOfBool (Int64.atMost a b)
instance : Max Int64 := maxOfLe
instance : Min Int64 := minOfLe
instance : Ord Int64 := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Int64 := ⟨0⟩
instance : ReprAtom Int64 := ⟨⟩

@[inline] def Int64.toBitVec (a : Int64) : BitVec 64 := .ofNat 64 a.widen.toNat
@[inline] def Int64.ofBitVec (bits : BitVec 64) : Int64 := Int64.ofNat bits.toNat
abbrev Int64.maxValue : Int64 := Int64.ofNat 9223372036854775807
abbrev Int64.minValue : Int64 := ~~~Int64.maxValue
@[inline] def Int64.ofUInt64 (toUInt64 : UInt64) : Int64 := toUInt64.toInt64
@[inline] def Int64.mk (toUInt64 : UInt64) : Int64 := toUInt64.toInt64
@[inline] def Int64.toInt (i : Int64) : Int := intOfBits i.widen
@[inline] def Int64.toNatClampNeg (i : Int64) : Nat := i.toInt.toNat
@[inline] def Int64.abs (a : Int64) : Int64 := if a < 0 then -a else a
def Int64.ofIntClamp (i : Int) : Int64 := Int64.ofInt (max Int64.minValue.toInt (min i Int64.maxValue.toInt))
@[inline] def Int64.ofIntTruncate (i : Int) : Int64 := Int64.ofIntClamp i
@[inline] def Int.toInt64 (i : Int) : Int64 := Int64.ofInt i

instance : Hashable Int64 := ⟨fun i => hash i.toUInt64⟩
instance : ToString Int64 := ⟨fun i => toString i.toInt⟩
instance : Repr Int64 := ⟨fun i prec => reprPrec i.toInt prec⟩
instance : Beans.Enumerable Int64 :=
  ⟨Int64.below, (· + 1), (· == Int64.maxValue), some Int64.minValue, some Int64.maxValue, Int64.toInt, Int64.ofInt⟩

@[builtin "u64"] opaque ISize : Type

namespace ISize

abbrev size : Nat := 18446744073709551616

@[extern "u64_add"] opaque add (a b : ISize) : ISize
@[extern "u64_sub"] opaque sub (a b : ISize) : ISize
@[extern "u64_mul"] opaque mul (a b : ISize) : ISize
@[extern "i64_div"] opaque div (a b : ISize) : ISize
@[extern "i64_mod"] opaque mod (a b : ISize) : ISize
@[extern "u64_and"] opaque land (a b : ISize) : ISize
@[extern "u64_or"] opaque lor (a b : ISize) : ISize
@[extern "u64_xor"] opaque xor (a b : ISize) : ISize
@[extern "u64_not"] opaque complement (a : ISize) : ISize
@[extern "u64_shift_left"] opaque shiftLeft (a b : ISize) : ISize
@[extern "i64_shift_right"] opaque shiftRight (a b : ISize) : ISize
@[extern "u64_of_nat"] opaque ofNat (n : Nat) : ISize
@[extern "u64_eq"] opaque decEq (a b : ISize) : Decidable (a = b)
@[extern "i64_lt"] private opaque below (a b : ISize) : Bool
@[extern "i64_le"] private opaque atMost (a b : ISize) : Bool
@[extern "i64_widen"] private opaque widen (a : ISize) : UInt64
@[extern "u64_narrow"] private opaque narrow (bits : UInt64) : ISize

opaque lt (a b : ISize) : Prop
opaque le (a b : ISize) : Prop

@[inline] def neg (a : ISize) : ISize := sub (ofNat 0) a
@[inline] def ofInt (i : Int) : ISize := narrow (lowBitsOfInt i)
@[inline] def toFloat (n : ISize) : Float := Float.ofSigned n.widen
@[inline] def toFloat32 (n : ISize) : Float32 := Float32.ofSigned n.widen
@[inline] def toInt8 (a : ISize) : Int8 := Int8.narrow a.widen
@[inline] def toInt16 (a : ISize) : Int16 := Int16.narrow a.widen
@[inline] def toInt32 (a : ISize) : Int32 := Int32.narrow a.widen
@[inline] def toInt64 (a : ISize) : Int64 := Int64.narrow a.widen
@[inline] def toUSize (a : ISize) : USize := USize.narrow a.widen

def pow (x : ISize) (n : Nat) : ISize :=
  if n = 0 then ofNat 1 else mul (pow (mul x x) (n / 2)) (if n % 2 = 1 then x else ofNat 1)

end ISize

@[extern "i64_of_f64"] opaque Float.toISize (a : Float) : ISize
@[inline] def Float32.toISize (a : Float32) : ISize := a.toFloat.toISize
@[inline] def Nat.toISize (n : Nat) : ISize := ISize.ofNat n
@[inline] def Bool.toISize (b : Bool) : ISize := cond b 1 0

instance {n : Nat} : OfNat ISize n := ⟨ISize.ofNat n⟩
instance : Add ISize := ⟨ISize.add⟩
instance : Sub ISize := ⟨ISize.sub⟩
instance : Mul ISize := ⟨ISize.mul⟩
instance : Div ISize := ⟨ISize.div⟩
instance : Mod ISize := ⟨ISize.mod⟩
instance : Neg ISize := ⟨ISize.neg⟩
instance : Pow ISize Nat := ⟨ISize.pow⟩
instance : AndOp ISize := ⟨ISize.land⟩
instance : OrOp ISize := ⟨ISize.lor⟩
instance : XorOp ISize := ⟨ISize.xor⟩
instance : Complement ISize := ⟨ISize.complement⟩
instance : ShiftLeft ISize := ⟨ISize.shiftLeft⟩
instance : ShiftRight ISize := ⟨ISize.shiftRight⟩
instance : LT ISize := ⟨ISize.lt⟩
instance : LE ISize := ⟨ISize.le⟩
@[inline] instance : DecidableEq ISize := ISize.decEq
@[inline] instance ISize.decLt (a b : ISize) : Decidable (a < b) := Beans.decidableOfBool (ISize.below a b)
@[inline] instance ISize.decLe (a b : ISize) : Decidable (a ≤ b) := Beans.decidableOfBool (ISize.atMost a b)
instance : Max ISize := maxOfLe
instance : Min ISize := minOfLe
instance : Ord ISize := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited ISize := ⟨0⟩
instance : ReprAtom ISize := ⟨⟩

@[inline] def ISize.toBitVec (a : ISize) : BitVec 64 := .ofNat 64 a.widen.toNat
@[inline] def ISize.ofBitVec (bits : BitVec 64) : ISize := ISize.ofNat bits.toNat
abbrev ISize.maxValue : ISize := ISize.ofNat 9223372036854775807
abbrev ISize.minValue : ISize := ~~~ISize.maxValue
@[inline] def ISize.ofUSize (toUSize : USize) : ISize := toUSize.toISize
@[inline] def ISize.mk (toUSize : USize) : ISize := toUSize.toISize
@[inline] def ISize.toInt (i : ISize) : Int := intOfBits i.widen
@[inline] def ISize.toNatClampNeg (i : ISize) : Nat := i.toInt.toNat
@[inline] def ISize.abs (a : ISize) : ISize := if a < 0 then -a else a
def ISize.ofIntClamp (i : Int) : ISize := ISize.ofInt (max ISize.minValue.toInt (min i ISize.maxValue.toInt))
@[inline] def ISize.ofIntTruncate (i : Int) : ISize := ISize.ofIntClamp i
@[inline] def Int.toISize (i : Int) : ISize := ISize.ofInt i

instance : Hashable ISize := ⟨fun i => hash i.toUSize⟩
instance : ToString ISize := ⟨fun i => toString i.toInt⟩
instance : Repr ISize := ⟨fun i prec => reprPrec i.toInt prec⟩
instance : Beans.Enumerable ISize :=
  ⟨ISize.below, (· + 1), (· == ISize.maxValue), some ISize.minValue, some ISize.maxValue, ISize.toInt, ISize.ofInt⟩
