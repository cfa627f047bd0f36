-- Sizes in types: Fin, Vector, subtypes and structures whose fields depend on each other.

structure Matrix (rows cols : Nat) (α : Type) where
  cells : Vector (Vector α cols) rows

namespace Matrix
variable {r c k : Nat} {α : Type}

def ofFn (f : Fin r → Fin c → α) : Matrix r c α := ⟨Vector.ofFn fun i => Vector.ofFn (f i)⟩
def get (m : Matrix r c α) (i : Fin r) (j : Fin c) : α := m.cells[i][j]
def transpose (m : Matrix r c α) : Matrix c r α := ofFn fun i j => m.get j i

instance [Add α] [Mul α] [OfNat α 0] : HMul (Matrix r k α) (Matrix k c α) (Matrix r c α) where
  hMul a b := ofFn fun i j => (List.finRange k).foldl (fun acc x => acc + a.get i x * b.get x j) 0

instance [ToString α] : ToString (Matrix r c α) :=
  ⟨fun m => s!"{r}x{c} {m.cells.toList.map (·.toList)}"⟩

def identity (n : Nat) : Matrix n n Int := ofFn fun i j => if i = j then 1 else 0

def pow (m : Matrix k k Int) : Nat → Matrix k k Int
  | 0 => identity k
  | n + 1 => m * m.pow n
end Matrix

structure Zmod (n : Nat) where
  val : Nat
  deriving BEq, Repr

instance : OfNat (Zmod n) k := ⟨⟨k % n⟩⟩
instance : Add (Zmod n) := ⟨fun a b => ⟨(a.val + b.val) % n⟩⟩
instance : Mul (Zmod n) := ⟨fun a b => ⟨a.val * b.val % n⟩⟩
instance : ToString (Zmod n) := ⟨fun a => s!"{a.val} (mod {n})"⟩

abbrev prime := 1000000007
abbrev Residue := Zmod prime

structure Forest where
  size : Nat
  parent : Vector (Fin size) size

def Forest.new (n : Nat) : Forest := { size := n, parent := Vector.ofFn id }

partial def Forest.root (f : Forest) (i : Fin f.size) : Nat :=
  if f.parent[i] == i then i else f.root f.parent[i]

def Forest.link (f : Forest) (a b : Nat) : Forest :=
  if h : a < f.size ∧ b < f.size then { f with parent := f.parent.set a ⟨b, h.2⟩ h.1 } else f

def countdown : (n : Nat) → Vector Nat n
  | 0 => #v[]
  | n + 1 => (countdown n).push n

def Positive := { n : Nat // n > 0 }
def Positive.succ (p : Positive) : Positive := ⟨p.val + 1, Nat.succ_pos _⟩
instance : Coe Positive Nat := ⟨Subtype.val⟩

def name : Fin 3 → String
  | 0 => "zero"
  | 1 => "one"
  | 2 => "two"

def last (xs : List α) (h : xs ≠ []) : α :=
  match xs with
  | [x] => x
  | _ :: y :: rest => last (y :: rest) (by simp)

def packed (n : Nat) : (k : Nat) × Fin (k + 1) := ⟨n, Fin.last n⟩

def sumAll (a : Array Nat) : Nat := Id.run do
  let mut total := 0
  for h : i in [0:a.size] do
    have : i < a.size := Membership.get_elem_helper h rfl
    total := total + a[i]
  return total

def main (args : List String) : IO Unit := do
  let n := args.length + 2
  let a : Matrix n 3 Int := .ofFn fun i j => i + 2 * j
  IO.println (a * a.transpose)
  let step : Matrix 2 2 Int := ⟨#v[#v[1, 1], #v[1, 0]]⟩
  IO.println (step.pow 30)
  IO.println s!"{(5 + 4 * 3 : Zmod 7)} {(123456789 * 987654321 : Residue)} {(9 : Zmod (n + 2))}"
  let forest := ((Forest.new 5).link 0 1).link 1 4
  IO.println ((List.finRange forest.size).map forest.root)
  IO.println (countdown (n + 1)).toList
  let one : Positive := ⟨1, by decide⟩
  IO.println ((one.succ : Nat) + 1)
  IO.println ((List.finRange 3).map name)
  IO.println (last [1, 2, 3] (by simp))
  let ⟨k, i⟩ := packed n
  IO.println s!"{k} {i} {i + 1} {sumAll #[1, 2, 3]}"
