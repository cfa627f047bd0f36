/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

@[builtin "f64"] opaque Float : Type

namespace Float

@[extern "f64_add"] opaque add (a b : Float) : Float
@[extern "f64_sub"] opaque sub (a b : Float) : Float
@[extern "f64_mul"] opaque mul (a b : Float) : Float
@[extern "f64_div"] opaque div (a b : Float) : Float
@[extern "f64_pow"] opaque pow (a b : Float) : Float
@[extern "f64_atan2"] opaque atan2 (y x : Float) : Float
@[extern "f64_neg"] opaque neg (a : Float) : Float
@[extern "f64_fabs"] opaque abs (a : Float) : Float
@[extern "f64_sin"] opaque sin (x : Float) : Float
@[extern "f64_cos"] opaque cos (x : Float) : Float
@[extern "f64_tan"] opaque tan (x : Float) : Float
@[extern "f64_asin"] opaque asin (x : Float) : Float
@[extern "f64_acos"] opaque acos (x : Float) : Float
@[extern "f64_atan"] opaque atan (x : Float) : Float
@[extern "f64_sinh"] opaque sinh (x : Float) : Float
@[extern "f64_cosh"] opaque cosh (x : Float) : Float
@[extern "f64_tanh"] opaque tanh (x : Float) : Float
@[extern "f64_asinh"] opaque asinh (x : Float) : Float
@[extern "f64_acosh"] opaque acosh (x : Float) : Float
@[extern "f64_atanh"] opaque atanh (x : Float) : Float
@[extern "f64_exp"] opaque exp (x : Float) : Float
@[extern "f64_exp2"] opaque exp2 (x : Float) : Float
@[extern "f64_log"] opaque log (x : Float) : Float
@[extern "f64_log2"] opaque log2 (x : Float) : Float
@[extern "f64_log10"] opaque log10 (x : Float) : Float
@[extern "f64_sqrt"] opaque sqrt (x : Float) : Float
@[extern "f64_cbrt"] opaque cbrt (x : Float) : Float
@[extern "f64_ceil"] opaque ceil (x : Float) : Float
@[extern "f64_floor"] opaque floor (x : Float) : Float
@[extern "f64_round"] opaque round (x : Float) : Float
@[extern "f64_eq"] opaque beq (a b : Float) : Bool
@[extern "f64_to_bits"] opaque toBits (a : Float) : UInt64
@[extern "f64_of_bits"] opaque ofBits (bits : UInt64) : Float
@[extern "f64_of_scientific"] opaque ofScientific (m : Nat) (s : Bool) (e : Nat) : Float
@[extern "f64_lt"] private opaque below (a b : Float) : Bool
@[extern "f64_le"] private opaque atMost (a b : Float) : Bool
@[extern "f64_of_u64"] private opaque ofUnsigned (bits : UInt64) : Float
@[extern "f64_of_i64"] private opaque ofSigned (bits : UInt64) : Float
@[extern "f64_scale"] private opaque scale (a : Float) (exponent : Int32) : Float
@[extern "f64_exponent"] private opaque exponent (a : Float) : Int32

opaque lt (a b : Float) : Prop
opaque le (a b : Float) : Prop

@[inline] def ofNat (n : Nat) : Float := ofScientific n false 0
@[inline] def ofInt (i : Int) : Float :=
  let magnitude := ofNat i.natAbs; if i < 0 then neg magnitude else magnitude
@[inline] def isNaN (a : Float) : Bool := !beq a a
@[inline] def isFinite (a : Float) : Bool := !isNaN (sub a a)
@[inline] def isInf (a : Float) : Bool := !a.isFinite && !a.isNaN
def scaleB (x : Float) (i : Int) : Float :=
  let exponent := Int32.ofIntClamp i
  if exponent.toInt != i && (i < 0 || x == 0) then 0 else scale x exponent
def frExp (x : Float) : Float × Int := (scale x (-x.exponent), x.exponent.toInt)

end Float

@[inline] def Nat.toFloat (n : Nat) : Float := Float.ofNat n

@[default_instance 501] instance : OfScientific Float := ⟨Float.ofScientific⟩
instance {n : Nat} : OfNat Float n := ⟨Float.ofScientific n false 0⟩
instance : Add Float := ⟨Float.add⟩
instance : Sub Float := ⟨Float.sub⟩
instance : Mul Float := ⟨Float.mul⟩
instance : Div Float := ⟨Float.div⟩
instance : Neg Float := ⟨Float.neg⟩
instance : HomogeneousPow Float := ⟨Float.pow⟩
instance : BEq Float := ⟨Float.beq⟩
instance : LT Float := ⟨Float.lt⟩
instance : LE Float := ⟨Float.le⟩
@[inline] instance Float.decLt (a b : Float) : Decidable (a < b) := Beans.decidableOfBool (Float.below a b)
@[inline] instance Float.decLe (a b : Float) : Decidable (a ≤ b) := Beans.decidableOfBool (Float.atMost a b)
instance : Max Float := maxOfLe
instance : Min Float := minOfLe
instance : Inhabited Float := ⟨0⟩
instance : ToString Float := ⟨Float.toString⟩
instance : Repr Float := ⟨fun x prec => if x < 0 then reprNumber x.toString prec else .text x.toString⟩
instance : ReprAtom Float := ⟨⟩

/-- Unlike `==`, this tells the two zeros apart, and holds for NaN. -/
instance : DecidableEq Float := fun a b => Beans.decidableOfBool (a.toBits == b.toBits)

@[builtin "f32"] opaque Float32 : Type

namespace Float32

@[extern "f32_add"] opaque add (a b : Float32) : Float32
@[extern "f32_sub"] opaque sub (a b : Float32) : Float32
@[extern "f32_mul"] opaque mul (a b : Float32) : Float32
@[extern "f32_div"] opaque div (a b : Float32) : Float32
@[extern "f32_pow"] opaque pow (a b : Float32) : Float32
@[extern "f32_atan2"] opaque atan2 (y x : Float32) : Float32
@[extern "f32_neg"] opaque neg (a : Float32) : Float32
@[extern "f32_fabs"] opaque abs (a : Float32) : Float32
@[extern "f32_sin"] opaque sin (x : Float32) : Float32
@[extern "f32_cos"] opaque cos (x : Float32) : Float32
@[extern "f32_tan"] opaque tan (x : Float32) : Float32
@[extern "f32_asin"] opaque asin (x : Float32) : Float32
@[extern "f32_acos"] opaque acos (x : Float32) : Float32
@[extern "f32_atan"] opaque atan (x : Float32) : Float32
@[extern "f32_sinh"] opaque sinh (x : Float32) : Float32
@[extern "f32_cosh"] opaque cosh (x : Float32) : Float32
@[extern "f32_tanh"] opaque tanh (x : Float32) : Float32
@[extern "f32_asinh"] opaque asinh (x : Float32) : Float32
@[extern "f32_acosh"] opaque acosh (x : Float32) : Float32
@[extern "f32_atanh"] opaque atanh (x : Float32) : Float32
@[extern "f32_exp"] opaque exp (x : Float32) : Float32
@[extern "f32_exp2"] opaque exp2 (x : Float32) : Float32
@[extern "f32_log"] opaque log (x : Float32) : Float32
@[extern "f32_log2"] opaque log2 (x : Float32) : Float32
@[extern "f32_log10"] opaque log10 (x : Float32) : Float32
@[extern "f32_sqrt"] opaque sqrt (x : Float32) : Float32
@[extern "f32_cbrt"] opaque cbrt (x : Float32) : Float32
@[extern "f32_ceil"] opaque ceil (x : Float32) : Float32
@[extern "f32_floor"] opaque floor (x : Float32) : Float32
@[extern "f32_round"] opaque round (x : Float32) : Float32
@[extern "f32_eq"] opaque beq (a b : Float32) : Bool
@[extern "f32_to_bits"] opaque toBits (a : Float32) : UInt32
@[extern "f32_of_bits"] opaque ofBits (bits : UInt32) : Float32
@[extern "f32_of_scientific"] opaque ofScientific (m : Nat) (s : Bool) (e : Nat) : Float32
@[extern "f32_lt"] private opaque below (a b : Float32) : Bool
@[extern "f32_le"] private opaque atMost (a b : Float32) : Bool
@[extern "f32_of_u64"] private opaque ofUnsigned (bits : UInt64) : Float32
@[extern "f32_of_i64"] private opaque ofSigned (bits : UInt64) : Float32
@[extern "f32_scale"] private opaque scale (a : Float32) (exponent : Int32) : Float32
@[extern "f32_exponent"] private opaque exponent (a : Float32) : Int32

opaque lt (a b : Float32) : Prop
opaque le (a b : Float32) : Prop

@[inline] def ofNat (n : Nat) : Float32 := ofScientific n false 0
@[inline] def ofInt (i : Int) : Float32 :=
  let magnitude := ofNat i.natAbs; if i < 0 then neg magnitude else magnitude
@[inline] def isNaN (a : Float32) : Bool := !beq a a
@[inline] def isFinite (a : Float32) : Bool := !isNaN (sub a a)
@[inline] def isInf (a : Float32) : Bool := !a.isFinite && !a.isNaN
def scaleB (x : Float32) (i : Int) : Float32 :=
  let exponent := Int32.ofIntClamp i
  if exponent.toInt != i && (i < 0 || x == 0) then 0 else scale x exponent
def frExp (x : Float32) : Float32 × Int := (scale x (-x.exponent), x.exponent.toInt)

end Float32

@[inline] def Nat.toFloat32 (n : Nat) : Float32 := Float32.ofNat n

instance : OfScientific Float32 := ⟨Float32.ofScientific⟩
instance {n : Nat} : OfNat Float32 n := ⟨Float32.ofScientific n false 0⟩
instance : Add Float32 := ⟨Float32.add⟩
instance : Sub Float32 := ⟨Float32.sub⟩
instance : Mul Float32 := ⟨Float32.mul⟩
instance : Div Float32 := ⟨Float32.div⟩
instance : Neg Float32 := ⟨Float32.neg⟩
instance : HomogeneousPow Float32 := ⟨Float32.pow⟩
instance : BEq Float32 := ⟨Float32.beq⟩
instance : LT Float32 := ⟨Float32.lt⟩
instance : LE Float32 := ⟨Float32.le⟩
@[inline] instance Float32.decLt (a b : Float32) : Decidable (a < b) := Beans.decidableOfBool (Float32.below a b)
@[inline] instance Float32.decLe (a b : Float32) : Decidable (a ≤ b) := Beans.decidableOfBool (Float32.atMost a b)
instance : Max Float32 := maxOfLe
instance : Min Float32 := minOfLe
instance : Inhabited Float32 := ⟨0⟩
instance : ToString Float32 := ⟨Float32.toString⟩
instance : Repr Float32 := ⟨fun x prec => if x < 0 then reprNumber x.toString prec else .text x.toString⟩
instance : ReprAtom Float32 := ⟨⟩

/-- Unlike `==`, this tells the two zeros apart, and holds for NaN. -/
instance : DecidableEq Float32 := fun a b => Beans.decidableOfBool (a.toBits == b.toBits)
