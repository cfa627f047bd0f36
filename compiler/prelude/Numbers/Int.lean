/-! Integers of any size. `/` and `%` are Euclidean. -/

@[builtin "int"] inductive Int where
  | ofNat (n : Nat)
  | negSucc (n : Nat)

@[extern "int_add"] opaque Int.add (m n : Int) : Int
@[extern "int_sub"] opaque Int.sub (m n : Int) : Int
@[extern "int_mul"] opaque Int.mul (m n : Int) : Int
@[extern "int_neg"] opaque Int.neg (n : Int) : Int
@[extern "int_ediv"] opaque Int.ediv (m n : Int) : Int
@[extern "int_emod"] opaque Int.emod (m n : Int) : Int
@[extern "int_tdiv"] opaque Int.tdiv (m n : Int) : Int
@[extern "int_tmod"] opaque Int.tmod (m n : Int) : Int
@[extern "int_shift_right"] opaque Int.shiftRight (m : Int) (n : Nat) : Int
@[extern "int_nat_abs"] opaque Int.natAbs (m : Int) : Nat
@[extern "int_to_nat"] opaque Int.toNat (m : Int) : Nat
@[extern "int_eq"] opaque Int.decEq (a b : Int) : Decidable (a = b)
@[extern "int_le"] private opaque intAtMost (a b : Int) : Bool
@[extern "int_lt"] private opaque intBelow (a b : Int) : Bool
@[extern "int_to_string"] opaque Int.repr (n : Int) : String

opaque Int.le (a b : Int) : Prop
opaque Int.lt (a b : Int) : Prop

instance instOfNat (n : Nat) : OfNat Int n := ⟨Int.ofNat n⟩
@[default_instance 500] instance Int.instNegInt : Neg Int := ⟨Int.neg⟩
instance : NatCast Int := ⟨fun n => Int.ofNat n⟩
instance : IntCast Int := ⟨fun n => n⟩
instance : Add Int := ⟨Int.add⟩
instance : Sub Int := ⟨Int.sub⟩
instance : Mul Int := ⟨Int.mul⟩
instance : Div Int := ⟨Int.ediv⟩
instance : Mod Int := ⟨Int.emod⟩
instance : NatPow Int := ⟨Int.pow⟩
instance : Complement Int := ⟨Int.not⟩
instance : HShiftLeft Int Nat Int := ⟨Int.shiftLeft⟩
instance : HShiftRight Int Nat Int := ⟨Int.shiftRight⟩
instance : LE Int := ⟨Int.le⟩
instance : LT Int := ⟨Int.lt⟩
instance : Dvd Int := ⟨fun a b => b % a = 0⟩
@[inline] instance Int.instDecidableEq : DecidableEq Int := Int.decEq
@[inline] instance Int.decLe (a b : Int) : Decidable (a ≤ b) := Beans.decidableOfBool (intAtMost a b)
@[inline] instance Int.decLt (a b : Int) : Decidable (a < b) := Beans.decidableOfBool (intBelow a b)
instance (a b : Int) : Decidable (a ∣ b) := Beans.decidableOfBool (b % a == 0)
instance : Max Int := maxOfLe
instance : Min Int := minOfLe
instance : Ord Int := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Int := ⟨0⟩
instance : Hashable Int := ⟨fun n => UInt64.ofInt (if n < 0 then -2 * n - 1 else 2 * n)⟩
instance : ToString Int := ⟨Int.repr⟩
instance : Repr Int := ⟨fun n prec => reprNumber (Int.repr n) prec⟩
instance : ReprAtom Int := ⟨⟩

namespace Int

@[inline] protected def not (n : Int) : Int := -n - 1
@[inline] def negOfNat (n : Nat) : Int := -Int.ofNat n
@[inline] def subNatNat (m n : Nat) : Int := Int.ofNat m - Int.ofNat n
@[inline] def sign (n : Int) : Int := if n < 0 then -1 else if n = 0 then 0 else 1
@[inline] def toNat? (n : Int) : Option Nat := if n < 0 then none else some n.toNat
def gcd (m n : Int) : Nat := Nat.gcd m.natAbs n.natAbs
def lcm (m n : Int) : Nat := Nat.lcm m.natAbs n.natAbs
protected def shiftLeft (m : Int) (n : Nat) : Int := m * Int.ofNat (1 <<< n)
def fdiv (m n : Int) : Int := if n < 0 then -m / -n else m / n
def fmod (m n : Int) : Int := if n < 0 then -(-m % -n) else m % n

protected def pow (m : Int) (n : Nat) : Int :=
  let magnitude := Int.ofNat (m.natAbs ^ n)
  if m < 0 ∧ n % 2 = 1 then -magnitude else magnitude

def bmod (x : Int) (m : Nat) : Int :=
  let rest := x % Int.ofNat m
  if rest < Int.ofNat ((m + 1) / 2) then rest else rest - Int.ofNat m

def bdiv (x : Int) (m : Nat) : Int := (x - bmod x m) / Int.ofNat m

end Int
