/-! Rational numbers. -/

/-- In lowest terms, with a denominator above zero. -/
structure Rat where
  mk' ::
  num : Int
  den : Nat := 1

def mkRat (num : Int) (den : Nat) : Rat :=
  if den = 0 then ⟨0, 1⟩ else let g := Nat.gcd num.natAbs den; ⟨num / Int.ofNat g, den / g⟩

namespace Rat

@[inline] def ofInt (num : Int) : Rat := ⟨num, 1⟩
@[inline] def normalize (num : Int) (den : Nat := 1) (den_nz : den ≠ 0 := by trivial) : Rat := mkRat num den
def divInt (num den : Int) : Rat := mkRat (num * den.sign) den.natAbs
@[inline] def isInt (a : Rat) : Bool := a.den == 1
def blt (a b : Rat) : Bool := decide (a.num * Int.ofNat b.den < b.num * Int.ofNat a.den)

/-! After Knuth, 4.5.1: each gcd has an operand no longer than the smaller number, so it is cheap if that is. -/

protected def add (a b : Rat) : Rat :=
  let common := Nat.gcd a.den b.den
  let num := a.num * Int.ofNat (b.den / common) + b.num * Int.ofNat (a.den / common)
  let spare := Nat.gcd num.natAbs common
  ⟨num / Int.ofNat spare, a.den / common * (b.den / spare)⟩

protected def mul (a b : Rat) : Rat :=
  let left := mkRat a.num b.den
  let right := mkRat b.num a.den
  ⟨left.num * right.num, left.den * right.den⟩

protected def neg (a : Rat) : Rat := ⟨-a.num, a.den⟩
protected def sub (a b : Rat) : Rat := a.add b.neg
protected def inv (a : Rat) : Rat := if a.num = 0 then a else ⟨a.num.sign * Int.ofNat a.den, a.num.natAbs⟩
protected def div (a b : Rat) : Rat := a.mul b.inv
protected def pow (q : Rat) (n : Nat) : Rat := ⟨q.num ^ n, q.den ^ n⟩
protected def zpow (q : Rat) (i : Int) : Rat := (if i < 0 then q.inv else q).pow i.natAbs
protected def abs (x : Rat) : Rat := ⟨Int.ofNat x.num.natAbs, x.den⟩
protected def floor (a : Rat) : Int := a.num / Int.ofNat a.den
protected def ceil (a : Rat) : Int := -a.neg.floor
protected def ofScientific (m : Nat) (s : Bool) (e : Nat) : Rat :=
  if s then mkRat (Int.ofNat m) (10 ^ e) else ofInt (Int.ofNat (m * 10 ^ e))

end Rat

instance {n : Nat} : OfNat Rat n := ⟨⟨Int.ofNat n, 1⟩⟩
instance : OfScientific Rat := ⟨Rat.ofScientific⟩
instance : NatCast Rat := ⟨fun n => ⟨Int.ofNat n, 1⟩⟩
instance : IntCast Rat := ⟨Rat.ofInt⟩
instance : Inhabited Rat := ⟨0⟩
instance : Add Rat := ⟨Rat.add⟩
instance : Sub Rat := ⟨Rat.sub⟩
instance : Mul Rat := ⟨Rat.mul⟩
instance : Div Rat := ⟨Rat.div⟩
instance : Neg Rat := ⟨Rat.neg⟩
instance : Inv Rat := ⟨Rat.inv⟩
instance : Pow Rat Int := ⟨Rat.zpow⟩
instance : NatPow Rat := ⟨Rat.pow⟩
instance : LT Rat := ⟨fun a b => a.blt b = true⟩
instance : LE Rat := ⟨fun a b => b.blt a = false⟩
instance : DecidableEq Rat := fun a b => Beans.decidableOfBool (a.num == b.num && a.den == b.den)
instance (a b : Rat) : Decidable (a < b) := Beans.decidableOfBool (a.blt b)
instance (a b : Rat) : Decidable (a ≤ b) := Beans.decidableOfBool (!b.blt a)
instance : Max Rat := maxOfLe
instance : Min Rat := minOfLe
instance : Hashable Rat := ⟨fun a => [hash a.num, hash a.den, 0, 0].foldl mixHash 0⟩
instance : ToString Rat := ⟨fun a => if a.isInt then toString a.num else s!"{a.num}/{a.den}"⟩
instance : Repr Rat := ⟨fun a _ => .text (if a.isInt then toString a.num else s!"({a.num} : Rat)/{a.den}")⟩
