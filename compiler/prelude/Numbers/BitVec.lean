/-! Bit vectors of any width, held as natural numbers. -/

structure BitVec (w : Nat) where
  ofFin ::
  toFin : Fin (2 ^ w)

variable {w v : Nat}

namespace BitVec

@[inline] protected def ofNat (n i : Nat) : BitVec n := ⟨⟨i &&& (1 <<< n - 1), _⟩⟩
protected def ofInt (n : Nat) (i : Int) : BitVec n := BitVec.ofNat n (i % Int.ofNat (2 ^ n)).toNat
@[inline] def ofNatLT (i : Nat) (p : i < 2 ^ w) : BitVec w := BitVec.ofNat w i
@[inline] def ofBool (b : Bool) : BitVec 1 := BitVec.ofNat 1 b.toNat
@[inline] protected def zero (n : Nat) : BitVec n := BitVec.ofNat n 0
def allOnes (n : Nat) : BitVec n := BitVec.ofNat n (2 ^ n - 1)
def twoPow (w i : Nat) : BitVec w := BitVec.ofNat w (2 ^ i)
def intMin (w : Nat) : BitVec w := twoPow w (w - 1)
def intMax (w : Nat) : BitVec w := BitVec.ofNat w (2 ^ (w - 1) - 1)
@[inline] protected def toNat (x : BitVec w) : Nat := x.toFin.val
protected def toInt (x : BitVec w) : Int := if x.msb then Int.subNatNat x.toNat (2 ^ w) else Int.ofNat x.toNat
protected def toHex (x : BitVec w) : String :=
  String.ofList ((Nat.toDigits 16 x.toNat).leftpad ((w + 3) / 4) '0')
@[inline] def getLsbD (x : BitVec w) (i : Nat) : Bool := x.toNat.testBit i
@[inline] def getLsb (x : BitVec w) (i : Fin w) : Bool := x.getLsbD i.val
@[inline] def getLsb? (x : BitVec w) (i : Nat) : Option Bool := if i < w then some (x.getLsbD i) else none
@[inline] def getMsbD (x : BitVec w) (i : Nat) : Bool := Nat.blt i w && x.getLsbD (w - 1 - i)
@[inline] protected def msb (x : BitVec w) : Bool := x.getMsbD 0
@[inline] def ult (x y : BitVec w) : Bool := Nat.blt x.toNat y.toNat
@[inline] def ule (x y : BitVec w) : Bool := Nat.ble x.toNat y.toNat
def slt (x y : BitVec w) : Bool := decide (x.toInt < y.toInt)
def sle (x y : BitVec w) : Bool := decide (x.toInt ≤ y.toInt)
@[inline] def udiv (x y : BitVec w) : BitVec w := BitVec.ofNat w (x.toNat / y.toNat)
@[inline] def umod (x y : BitVec w) : BitVec w := BitVec.ofNat w (x.toNat % y.toNat)
def sdiv (x y : BitVec w) : BitVec w := BitVec.ofInt w (x.toInt.tdiv y.toInt)
def srem (x y : BitVec w) : BitVec w := BitVec.ofInt w (x.toInt.tmod y.toInt)
def smod (x y : BitVec w) : BitVec w := BitVec.ofInt w (x.toInt.fmod y.toInt)
protected def abs (x : BitVec w) : BitVec w := BitVec.ofNat w x.toInt.natAbs
protected def shiftLeft (x : BitVec w) (s : Nat) : BitVec w := BitVec.ofNat w (x.toNat <<< min s w)
def ushiftRight (x : BitVec w) (s : Nat) : BitVec w := BitVec.ofNat w (x.toNat >>> s)
def sshiftRight (x : BitVec w) (s : Nat) : BitVec w := BitVec.ofInt w (x.toInt >>> s)
def rotateLeft (x : BitVec w) (n : Nat) : BitVec w := x.shiftLeft (n % w) ||| x.ushiftRight (w - n % w)
def rotateRight (x : BitVec w) (n : Nat) : BitVec w := x.ushiftRight (n % w) ||| x.shiftLeft (w - n % w)
@[inline] def setWidth (v : Nat) (x : BitVec w) : BitVec v := BitVec.ofNat v x.toNat
@[inline] def zeroExtend (v : Nat) (x : BitVec w) : BitVec v := x.setWidth v
@[inline] def truncate (v : Nat) (x : BitVec w) : BitVec v := x.setWidth v
def signExtend (v : Nat) (x : BitVec w) : BitVec v := BitVec.ofInt v x.toInt
@[inline] protected def cast (eq : w = v) (x : BitVec w) : BitVec v := ⟨⟨x.toNat, _⟩⟩
def extractLsb' (start len : Nat) (x : BitVec w) : BitVec len := BitVec.ofNat len (x.toNat >>> start)
def extractLsb (hi lo : Nat) (x : BitVec w) : BitVec (hi - lo + 1) := x.extractLsb' lo (hi - lo + 1)
protected def append (msbs : BitVec w) (lsbs : BitVec v) : BitVec (w + v) :=
  BitVec.ofNat (w + v) (msbs.toNat <<< v ||| lsbs.toNat)
def reverse (x : BitVec w) : BitVec w :=
  BitVec.ofNat w (repeatUp 0 w 0 fun i n => 2 * n + (x.getLsbD i).toNat)
def cpop (x : BitVec w) : BitVec w := BitVec.ofNat w (repeatUp 0 w 0 fun i n => n + (x.getLsbD i).toNat)
def clz (x : BitVec w) : BitVec w := BitVec.ofNat w (if x.toNat = 0 then w else w - 1 - x.toNat.log2)
def ctz (x : BitVec w) : BitVec w := x.reverse.clz
protected def pow (x : BitVec w) (n : Nat) : BitVec w :=
  if n = 0 then 1 else (x * x).pow (n / 2) * (if n % 2 = 1 then x else 1)

end BitVec

instance {i : Nat} : OfNat (BitVec w) i := ⟨BitVec.ofNat w i⟩
instance : NatCast (BitVec w) := ⟨BitVec.ofNat w⟩
instance : IntCast (BitVec w) := ⟨BitVec.ofInt w⟩
instance : Inhabited (BitVec w) := ⟨0⟩
instance : Add (BitVec w) := ⟨fun x y => .ofNat w (x.toNat + y.toNat)⟩
instance : Sub (BitVec w) := ⟨fun x y => .ofNat w (2 ^ w - y.toNat + x.toNat)⟩
instance : Mul (BitVec w) := ⟨fun x y => .ofNat w (x.toNat * y.toNat)⟩
instance : Div (BitVec w) := ⟨BitVec.udiv⟩
instance : Mod (BitVec w) := ⟨BitVec.umod⟩
instance : Neg (BitVec w) := ⟨fun x => 0 - x⟩
instance : Pow (BitVec w) Nat := ⟨BitVec.pow⟩
instance : AndOp (BitVec w) := ⟨fun x y => .ofNat w (x.toNat &&& y.toNat)⟩
instance : OrOp (BitVec w) := ⟨fun x y => .ofNat w (x.toNat ||| y.toNat)⟩
instance : XorOp (BitVec w) := ⟨fun x y => .ofNat w (x.toNat ^^^ y.toNat)⟩
instance : Complement (BitVec w) := ⟨fun x => x ^^^ .allOnes w⟩
instance : HShiftLeft (BitVec w) Nat (BitVec w) := ⟨BitVec.shiftLeft⟩
instance : HShiftRight (BitVec w) Nat (BitVec w) := ⟨BitVec.ushiftRight⟩
instance : HShiftLeft (BitVec w) (BitVec v) (BitVec w) := ⟨fun x s => x.shiftLeft s.toNat⟩
instance : HShiftRight (BitVec w) (BitVec v) (BitVec w) := ⟨fun x s => x.ushiftRight s.toNat⟩
instance : HAppend (BitVec w) (BitVec v) (BitVec (w + v)) := ⟨BitVec.append⟩
instance : LT (BitVec w) := ⟨fun x y => x.toNat < y.toNat⟩
instance : LE (BitVec w) := ⟨fun x y => x.toNat ≤ y.toNat⟩
instance : DecidableEq (BitVec w) := fun x y => Beans.decidableOfBool (x.toNat == y.toNat)
instance (x y : BitVec w) : Decidable (x < y) := Beans.decidableOfBool (x.ult y)
instance (x y : BitVec w) : Decidable (x ≤ y) := Beans.decidableOfBool (x.ule y)
instance : Max (BitVec w) := maxOfLe
instance : Min (BitVec w) := minOfLe
instance : Ord (BitVec w) := ⟨fun x y => compare x.toNat y.toNat⟩
instance : Hashable (BitVec w) := ⟨fun x => hashWords w x.toNat⟩
instance : ToString (BitVec w) := ⟨fun x => s!"0x{x.toHex}#{w}"⟩
instance : Repr (BitVec w) := ⟨fun x _ => .text (toString x)⟩
instance : GetElem (BitVec w) Nat Bool (fun _ i => i < w) := ⟨fun x i _ => x.getLsbD i⟩

private def hashWords (width n : Nat) : UInt64 :=
  if width ≤ 64 then hash n else mixHash (hash n) (hashWords (width - 64) (n >>> 64))
