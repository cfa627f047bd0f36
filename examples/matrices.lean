-- Matrices with their sizes in their types, over any type with arithmetic.

structure Matrix (α : Type) (rows cols : Nat) where
  data : Vector (Vector α cols) rows
  deriving BEq

namespace Matrix

def ofFn (f : Fin m → Fin n → α) : Matrix α m n := ⟨.ofFn fun i => .ofFn (f i)⟩

instance : CoeFun (Matrix α m n) (fun _ => Fin m → Fin n → α) where
  coe a i j := a.data[i][j]

def transpose (a : Matrix α m n) : Matrix α n m := ofFn fun i j => a j i
postfix:max "ᵀ" => transpose

instance [Zero α] [One α] : One (Matrix α n n) := ⟨ofFn fun i j => if i = j then 1 else 0⟩
instance [Add α] : Add (Matrix α m n) := ⟨fun a b => ofFn fun i j => a i j + b i j⟩
instance [Mul α] : SMul α (Matrix α m n) := ⟨fun k a => ⟨a.data.map (·.map (k * ·))⟩⟩

instance [Zero α] [Add α] [Mul α] : HMul (Matrix α m n) (Matrix α n p) (Matrix α m p) where
  hMul a b := ofFn fun i k => Fin.foldl n (fun sum j => sum + a i j * b j k) 0

def pow [Zero α] [One α] [Add α] [Mul α] (a : Matrix α n n) (k : Nat) : Matrix α n n :=
  if h : k = 0 then 1
  else
    have : k / 2 < k := Nat.div_lt_self (by omega) (by decide)
    let half := pow (a * a) (k / 2)
    if k % 2 = 1 then a * half else half

instance [Zero α] [One α] [Add α] [Mul α] : HPow (Matrix α n n) Nat (Matrix α n n) := ⟨pow⟩

instance [ToString α] : ToString (Matrix α m n) :=
  ⟨fun a => toString (a.data.toList.map Vector.toList)⟩

end Matrix

/-- Integers modulo `p`. -/
structure ZMod (p : Nat) where
  val : Nat

instance : OfNat (ZMod p) n := ⟨⟨n % p⟩⟩
instance : Add (ZMod p) := ⟨fun a b => ⟨(a.val + b.val) % p⟩⟩
instance : Mul (ZMod p) := ⟨fun a b => ⟨a.val * b.val % p⟩⟩
instance : ToString (ZMod p) := ⟨fun a => s!"{a.val} (mod {p})"⟩

def fibonacci (α) [Zero α] [One α] [Add α] [Mul α] (n : Nat) : α :=
  let step : Matrix α 2 2 := ⟨#v[#v[1, 1], #v[1, 0]]⟩
  (step ^ n) 0 1

/-- Gaussian elimination with partial pivoting. -/
def determinant (a : Matrix Float n n) : Float := Id.run do
  let mut rows := a.data
  let mut det : Float := 1.0
  for k in List.finRange n do
    let below := (List.finRange n).filter (k < ·)
    let pivot : Fin n := below.foldl (fun (best i : Fin n) => if rows[i][k].abs > rows[best][k].abs then i else best) k
    if pivot ≠ k then
      rows := rows.swap pivot k pivot.isLt k.isLt
      det := -det
    if rows[k][k] == 0 then return 0
    det := det * rows[k][k]
    for i in below do
      let factor : Float := rows[i][k] / rows[k][k]
      rows := rows.set i (Vector.zipWith (· - factor * ·) rows[i] rows[k]) i.isLt
  det

def main : IO Unit := do
  let a : Matrix Int 2 3 := .ofFn fun i j => (i : Int) - 2 * j
  IO.println s!"{a}\n{aᵀ}\n{a * aᵀ}\n{(2 : Int) • (aᵀ * a) + 1}\n{aᵀᵀ == a}"
  IO.println (fibonacci Nat 200)
  IO.println (fibonacci (ZMod 1000000007) (10 ^ 18))
  IO.println (determinant ⟨#v[#v[2, -3, 1], #v[2, 0, -1], #v[1, 4, 5]]⟩)
