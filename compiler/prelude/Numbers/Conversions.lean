/-! What the fixed-width and floating-point types in Generated/ share. -/

@[extern "nat_of_u64"] private opaque natOfBits (bits : UInt64) : Nat
@[extern "int_of_i64"] private opaque intOfBits (bits : UInt64) : Int
@[extern "u64_of_int"] private opaque lowBitsOfInt (i : Int) : UInt64

@[extern "f64_to_string"] opaque Float.toString (x : Float) : String
@[extern "f32_of_f64"] opaque Float.toFloat32 (x : Float) : Float32
@[extern "f64_of_f32"] opaque Float32.toFloat (x : Float32) : Float
@[inline] def Float32.toString (x : Float32) : String := x.toFloat.toString

def System.Platform.numBits : Nat := 64
