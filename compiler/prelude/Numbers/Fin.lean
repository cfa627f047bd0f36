/-! Natural numbers below a bound. -/

structure Fin (n : Nat) where
  val : Nat
  isLt : val < n

namespace Fin

@[inline] protected def ofNat (n : Nat) [NeZero n] (a : Nat) : Fin n := ⟨a % n, _⟩
@[inline] protected def toNat {n : Nat} (i : Fin n) : Nat := i.val
@[inline] protected def add {n : Nat} (a b : Fin n) : Fin n := ⟨(a.val + b.val) % n, _⟩
@[inline] protected def sub {n : Nat} (a b : Fin n) : Fin n := ⟨(n - b.val + a.val) % n, _⟩
@[inline] protected def mul {n : Nat} (a b : Fin n) : Fin n := ⟨a.val * b.val % n, _⟩
@[inline] protected def div {n : Nat} (a b : Fin n) : Fin n := ⟨a.val / b.val, _⟩
@[inline] protected def mod {n : Nat} (a b : Fin n) : Fin n := ⟨a.val % b.val, _⟩
@[inline] protected def cast {n m : Nat} (eq : n = m) (i : Fin n) : Fin m := ⟨i.val, _⟩
@[inline] def last (n : Nat) : Fin (n + 1) := ⟨n, _⟩
@[inline] def succ {n : Nat} (i : Fin n) : Fin (n + 1) := ⟨i.val + 1, _⟩
@[inline] def pred {n : Nat} (i : Fin (n + 1)) (h : i ≠ 0) : Fin n := ⟨i.val - 1, _⟩
@[inline] def rev {n : Nat} (i : Fin n) : Fin n := ⟨n - (i.val + 1), _⟩
@[inline] def castSucc {n : Nat} (i : Fin n) : Fin (n + 1) := ⟨i.val, _⟩
@[inline] def castAdd {n : Nat} (m : Nat) (i : Fin n) : Fin (n + m) := ⟨i.val, _⟩
@[inline] def castLE {n m : Nat} (h : n ≤ m) (i : Fin n) : Fin m := ⟨i.val, _⟩
@[inline] def castLT {n m : Nat} (i : Fin m) (h : i.val < n) : Fin n := ⟨i.val, _⟩
@[inline] def addNat {n : Nat} (i : Fin n) (m : Nat) : Fin (n + m) := ⟨i.val + m, _⟩
@[inline] def natAdd {m : Nat} (n : Nat) (i : Fin m) : Fin (n + m) := ⟨n + i.val, _⟩
@[inline] def elim0 {α : Type} (i : Fin 0) : α := Beans.unreachable
@[inline] def foldl (n : Nat) (f : α → Fin n → α) (init : α) : α := n.fold (fun i h a => f a ⟨i, h⟩) init
@[inline] def foldr (n : Nat) (f : Fin n → α → α) (init : α) : α := n.foldRev (fun i h a => f ⟨i, h⟩ a) init
@[inline] def foldlM [Monad m] (n : Nat) (f : α → Fin n → m α) (init : α) : m α :=
  n.foldM (fun i h a => f a ⟨i, h⟩) init
@[inline] def foldrM [Monad m] (n : Nat) (f : Fin n → α → m α) (init : α) : m α :=
  n.foldRevM (fun i h a => f ⟨i, h⟩ a) init

@[inline] def subNat {n : Nat} (k : Nat) (i : Fin (n + k)) (h : k ≤ i.val) : Fin n := ⟨i.val - k, _⟩
@[inline] def addNat? {n : Nat} (i : Fin n) (k : Nat) : Option (Fin n) :=
  if i.val + k < n then some ⟨i.val + k, _⟩ else none

end Fin

instance {n i : Nat} [NeZero n] : OfNat (Fin n) i := ⟨⟨i % n, _⟩⟩
instance {n : Nat} [NeZero n] : Inhabited (Fin n) := ⟨⟨0, _⟩⟩
instance {n : Nat} : CoeOut (Fin n) Nat := ⟨fun i => i.val⟩
instance {n : Nat} : Add (Fin n) := ⟨Fin.add⟩
instance {n : Nat} : Sub (Fin n) := ⟨Fin.sub⟩
instance {n : Nat} : Mul (Fin n) := ⟨Fin.mul⟩
instance {n : Nat} : Div (Fin n) := ⟨Fin.div⟩
instance {n : Nat} : Mod (Fin n) := ⟨Fin.mod⟩
instance {n : Nat} : Neg (Fin n) := ⟨fun a => ⟨(n - a.val) % n, _⟩⟩
instance {n : Nat} : AndOp (Fin n) := ⟨fun a b => ⟨a.val &&& b.val, _⟩⟩
instance {n : Nat} : OrOp (Fin n) := ⟨fun a b => ⟨(a.val ||| b.val) % n, _⟩⟩
instance {n : Nat} : XorOp (Fin n) := ⟨fun a b => ⟨(a.val ^^^ b.val) % n, _⟩⟩
instance {n : Nat} : ShiftLeft (Fin n) := ⟨fun a b => ⟨(a.val <<< b.val) % n, _⟩⟩
instance {n : Nat} : ShiftRight (Fin n) := ⟨fun a b => ⟨a.val >>> b.val, _⟩⟩
instance {n : Nat} : LT (Fin n) := ⟨fun a b => a.val < b.val⟩
instance {n : Nat} : LE (Fin n) := ⟨fun a b => a.val ≤ b.val⟩
instance {n : Nat} : DecidableEq (Fin n) := fun a b => Beans.decidableOfBool (a.val == b.val)
instance {n : Nat} (a b : Fin n) : Decidable (a < b) := Beans.decidableOfBool (Nat.blt a.val b.val)
instance {n : Nat} (a b : Fin n) : Decidable (a ≤ b) := Beans.decidableOfBool (Nat.ble a.val b.val)
instance {n : Nat} : Max (Fin n) := maxOfLe
instance {n : Nat} : Min (Fin n) := minOfLe
instance {n : Nat} : Ord (Fin n) := ⟨fun a b => compare a.val b.val⟩
instance {n : Nat} : Hashable (Fin n) := ⟨fun i => hash i.val⟩
instance {n : Nat} : ToString (Fin n) := ⟨fun i => toString i.val⟩
instance {n : Nat} : Repr (Fin n) := ⟨fun i _ => repr i.val⟩

instance {n : Nat} {valid : coll → Nat → Prop} [GetElem coll Nat elem valid] :
    GetElem coll (Fin n) elem (fun xs i => valid xs i.val) where
  getElem xs i _ := getElem xs i.val _

instance {n : Nat} {valid : coll → Nat → Prop} [GetElem? coll Nat elem valid] :
    GetElem? coll (Fin n) elem (fun xs i => valid xs i.val) where
  getElem xs i _ := getElem xs i.val _
  getElem? xs i := getElem? xs i.val
  getElem! xs i := getElem! xs i.val
