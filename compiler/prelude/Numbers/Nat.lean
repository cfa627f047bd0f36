/-! Natural numbers of any size. -/

@[builtin "nat"] inductive Nat where
  | zero
  | succ (n : Nat)

@[default_instance 100] instance instOfNatNat (n : Nat) : OfNat Nat n := ⟨n⟩

@[extern "nat_add"] opaque Nat.add (a b : Nat) : Nat
@[extern "nat_sub"] opaque Nat.sub (a b : Nat) : Nat
@[extern "nat_mul"] opaque Nat.mul (a b : Nat) : Nat
@[extern "nat_div"] opaque Nat.div (x y : Nat) : Nat
@[extern "nat_mod"] opaque Nat.mod (x y : Nat) : Nat
@[extern "nat_pow"] opaque Nat.pow (m n : Nat) : Nat
@[extern "nat_gcd"] opaque Nat.gcd (m n : Nat) : Nat
@[extern "nat_and"] opaque Nat.land (a b : Nat) : Nat
@[extern "nat_or"] opaque Nat.lor (a b : Nat) : Nat
@[extern "nat_xor"] opaque Nat.xor (a b : Nat) : Nat
@[extern "nat_shift_left"] opaque Nat.shiftLeft (a b : Nat) : Nat
@[extern "nat_shift_right"] opaque Nat.shiftRight (a b : Nat) : Nat
@[extern "nat_log2"] opaque Nat.log2 (n : Nat) : Nat
@[extern "nat_sqrt"] opaque Nat.sqrt (n : Nat) : Nat
@[extern "nat_eq"] opaque Nat.beq (a b : Nat) : Bool
@[extern "nat_le"] opaque Nat.ble (a b : Nat) : Bool
@[extern "nat_lt"] opaque Nat.blt (a b : Nat) : Bool
@[extern "nat_eq"] opaque Nat.decEq (n m : Nat) : Decidable (n = m)
@[extern "nat_to_string"] opaque Nat.repr (n : Nat) : String

opaque Nat.le (n m : Nat) : Prop
opaque Nat.lt (n m : Nat) : Prop
opaque Nat.Coprime (m n : Nat) : Prop

instance : Add Nat := ⟨Nat.add⟩
instance : Sub Nat := ⟨Nat.sub⟩
instance : Mul Nat := ⟨Nat.mul⟩
instance : Div Nat := ⟨Nat.div⟩
instance : Mod Nat := ⟨Nat.mod⟩
instance : NatPow Nat := ⟨Nat.pow⟩
instance : AndOp Nat := ⟨Nat.land⟩
instance : OrOp Nat := ⟨Nat.lor⟩
instance : XorOp Nat := ⟨Nat.xor⟩
instance : ShiftLeft Nat := ⟨Nat.shiftLeft⟩
instance : ShiftRight Nat := ⟨Nat.shiftRight⟩
instance : LE Nat := ⟨Nat.le⟩
instance : LT Nat := ⟨Nat.lt⟩
instance : Dvd Nat := ⟨fun a b => b % a = 0⟩
@[inline] instance instDecidableEqNat : DecidableEq Nat := Nat.decEq
@[inline] instance Nat.decLe (n m : Nat) : Decidable (n ≤ m) := Beans.decidableOfBool (Nat.ble n m)
@[inline] instance Nat.decLt (n m : Nat) : Decidable (n < m) := Beans.decidableOfBool (Nat.blt n m)
instance (a b : Nat) : Decidable (a ∣ b) := Beans.decidableOfBool (Nat.beq (b % a) 0)
instance (m n : Nat) : Decidable (Nat.Coprime m n) := Beans.decidableOfBool (Nat.beq (Nat.gcd m n) 1)
instance : Max Nat := maxOfLe
instance : Min Nat := minOfLe
instance : Ord Nat := ⟨fun a b => compareOfLessAndEq a b⟩
instance : Inhabited Nat := ⟨0⟩
instance : NatCast Nat := ⟨fun n => n⟩
instance : Hashable Nat := ⟨UInt64.ofNat⟩
instance : ToString Nat := ⟨Nat.repr⟩
instance : Repr Nat := ⟨fun n _ => .text (Nat.repr n)⟩
instance : ReprAtom Nat := ⟨⟩

namespace Nat

@[inline] protected def max (n m : Nat) : Nat := Max.max n m
@[inline] protected def min (n m : Nat) : Nat := Min.min n m
@[inline] def pred (n : Nat) : Nat := n - 1
@[inline] def testBit (m n : Nat) : Bool := (m >>> n) &&& 1 != 0
def lcm (m n : Nat) : Nat := m * n / gcd m n
def nextPowerOfTwo (n : Nat) : Nat := if n ≤ 1 then 1 else 2 <<< log2 (n - 1)

def digitChar (n : Nat) : Char :=
  if n < 10 then Char.ofNat (48 + n) else if n < 16 then Char.ofNat (87 + n) else '*'

/-- `fuel` ends the recursion in base 1, in which a number never gets smaller. -/
def toDigitsCore (base fuel n : Nat) (digits : List Char) : List Char :=
  if fuel = 0 then digits
  else if n / base = 0 then digitChar (n % base) :: digits
  else toDigitsCore base (fuel - 1) (n / base) (digitChar (n % base) :: digits)

def toDigits (base n : Nat) : List Char := toDigitsCore base (n + 1) n []
def ofDigitChars (b : Nat) (l : List Char) (init : Nat) : Nat :=
  l.foldl (fun n c => b * n + (c.toNat - 48)) init
def superDigitChar (n : Nat) : Char := "⁰¹²³⁴⁵⁶⁷⁸⁹".toList.getD n '*'
def subDigitChar (n : Nat) : Char := if n < 10 then Char.ofNat (0x2080 + n) else '*'
def toSuperDigits (n : Nat) : List Char := (toDigits 10 n).map fun c => superDigitChar (c.toNat - 48)
def toSubDigits (n : Nat) : List Char := (toDigits 10 n).map fun c => subDigitChar (c.toNat - 48)
def toSuperscriptString (n : Nat) : String := String.ofList (toSuperDigits n)
def toSubscriptString (n : Nat) : String := String.ofList (toSubDigits n)

@[inline] def foldM {α : Type} [Monad m] (n : Nat) (f : (i : Nat) → i < n → α → m α) (init : α) : m α :=
  foldUp (fun i a => f i _ a) n 0 init
@[inline] def foldRevM {α : Type} [Monad m] (n : Nat) (f : (i : Nat) → i < n → α → m α) (init : α) : m α :=
  foldDown (fun i a => f i _ a) 0 n init
@[inline] def fold {α : Type} (n : Nat) (f : (i : Nat) → i < n → α → α) (init : α) : α :=
  Id.run (foldM n (fun i h a => pure (f i h a)) init)
@[inline] def foldRev {α : Type} (n : Nat) (f : (i : Nat) → i < n → α → α) (init : α) : α :=
  Id.run (foldRevM n (fun i h a => pure (f i h a)) init)
@[inline] protected def forM [Monad m] (n : Nat) (f : (i : Nat) → i < n → m Unit) : m Unit :=
  foldM n (fun i h _ => f i h) ()
@[inline] def forRevM [Monad m] (n : Nat) (f : (i : Nat) → i < n → m Unit) : m Unit :=
  foldRevM n (fun i h _ => f i h) ()
@[inline] def anyM [Monad m] (n : Nat) (p : (i : Nat) → i < n → m Bool) : m Bool :=
  anyOver (Std.Rco.mk 0 n) fun i => p i _
@[inline] def allM [Monad m] (n : Nat) (p : (i : Nat) → i < n → m Bool) : m Bool :=
  allOver (Std.Rco.mk 0 n) fun i => p i _
@[inline] def any (n : Nat) (f : (i : Nat) → i < n → Bool) : Bool := Id.run (anyM n fun i h => pure (f i h))
@[inline] def all (n : Nat) (f : (i : Nat) → i < n → Bool) : Bool := Id.run (allM n fun i h => pure (f i h))
@[inline] def «repeat» {α : Type} (f : α → α) (n : Nat) (a : α) : α := fold n (fun _ _ a => f a) a

@[specialize] def bitwise (f : Bool → Bool → Bool) (n m : Nat) : Nat :=
  if n = 0 ∧ m = 0 then 0
  else if n = 0 then (if f false true then m else 0)
  else if m = 0 then (if f true false then n else 0)
  else 2 * bitwise f (n / 2) (m / 2) + (f (n % 2 == 1) (m % 2 == 1)).toNat

end Nat

/-! The counting loops under all iteration by index. -/

@[specialize] private def loopUp [Monad m] (f : Nat → β → m (ForInStep β)) (stop step i : Nat) (b : β) :
    m β :=
  if i < stop then continueWith (f i b) fun b => loopUp f stop step (i + step) b else pure b

@[specialize] private def foldUp [Monad m] (f : Nat → β → m β) (stop i : Nat) (b : β) : m β :=
  if i < stop then f i b >>= fun b => foldUp f stop (i + 1) b else pure b

/-- Visits `i - 1` down to `stop`. -/
@[specialize] private def foldDown [Monad m] (f : Nat → β → m β) (stop i : Nat) (b : β) : m β :=
  if stop < i then f (i - 1) b >>= fun b => foldDown f stop (i - 1) b else pure b

@[inline] private def repeatUp (start stop : Nat) (init : β) (f : Nat → β → β) : β :=
  Id.run (foldUp (fun i b => pure (f i b)) stop start init)
@[inline] private def repeatDown (start stop : Nat) (init : β) (f : Nat → β → β) : β :=
  Id.run (foldDown (fun i b => pure (f i b)) stop start init)

opaque Nat.isPowerOfTwo (n : Nat) : Prop

instance (n : Nat) : Decidable (Nat.isPowerOfTwo n) := Beans.decidableOfBool (n != 0 && n &&& (n - 1) == 0)
