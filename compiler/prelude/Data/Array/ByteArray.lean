/-! What byte arrays have beyond the functions in Generated/. -/

namespace ByteArray

opaque IsValidUTF8 (a : ByteArray) : Prop

@[extern "bytes_hash"] private opaque hashBytes (bytes : Array UInt8) : UInt64

@[inline] protected def hash (a : ByteArray) : UInt64 := hashBytes a.data
@[inline] protected def append (a b : ByteArray) : ByteArray := ⟨a.data ++ b.data⟩
@[inline] def extract (a : ByteArray) (b e : Nat) : ByteArray := ⟨a.data.extract b e⟩
@[inline] def validateUTF8 (a : ByteArray) : Bool := String.validateUTF8 a
@[inline] def findIdx? (a : ByteArray) (p : UInt8 → Bool) (start : Nat := 0) : Option Nat :=
  (Std.Rco.mk start a.size).iter.find? fun i => p (a.get! i)

def copySlice (src : ByteArray) (srcOff : Nat) (dest : ByteArray) (destOff len : Nat) (exact : Bool := true) :
    ByteArray :=
  let at_ := Nat.min destOff dest.size
  repeatUp 0 (Nat.min len (src.size - srcOff)) dest fun i dest =>
    let byte := src.get! (srcOff + i)
    if at_ + i < dest.size then dest.set! (at_ + i) byte else dest.push byte

def toUInt64BE! (bs : ByteArray) : UInt64 :=
  if bs.size = 8 then bs.foldl (fun (n : UInt64) byte => n <<< 8 ||| byte.toUInt64) 0
  else panic "PANIC at ByteArray.toUInt64BE!: eight bytes expected"

def toUInt64LE! (bs : ByteArray) : UInt64 := toUInt64BE! ⟨bs.data.reverse⟩

end ByteArray

instance : Append ByteArray := ⟨ByteArray.append⟩
instance : Hashable ByteArray := ⟨ByteArray.hash⟩
instance : DecidableEq ByteArray := fun a b => Beans.decidableOfBool (a == b)
