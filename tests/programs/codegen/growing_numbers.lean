-- Numbers leave the small range in the middle of loops, between effects and under constructors, so
-- the general version of each function takes over from the fast one at every kind of point.
@[noinline] def doubled (x : Nat) : Nat → List Nat
  | 0 => []
  | n + 1 => x :: doubled (x * 2 + 1) n

@[noinline] def scaleAll (k : Nat) : List Nat → List Nat
  | [] => []
  | x :: xs => (x * k - 3) :: scaleAll k xs

@[noinline] def fill (a : Array Nat) (x : Nat) (weight : Float) : Nat → Array Nat × Float
  | 0 => (a, weight)
  | n + 1 =>
    let a := a.push (x + a.size)
    fill (a.push (x * x % 1000003 + x / 7)) (x * 1021) (weight * 1.5) n

@[noinline] def swing (x : Int) (total : Int) : Nat → Int
  | 0 => total
  | n + 1 => swing (-3 * x + 1) (total + x / 5 - x % 7 + x.natAbs + x.toNat) n

@[noinline] def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

@[noinline] def natOps (a b : Nat) : List Nat :=
  [a + b, a - b, a * b, a / b, a % b, a &&& b, a ||| b, a ^^^ b, a >>> (b % 70), if a < b then 1 else 0]

@[noinline] def exactOps (a b : Nat) : List Nat :=
  [a - b, a / b, a % b, a &&& b, a ||| b, a ^^^ b, a >>> (b % 70), if a ≤ b then 1 else 0, a + b]

@[noinline] def intOps (a b : Int) : List Int := [a % b, a.natAbs, if a ≤ b then 1 else 0, a / b, -a]
@[noinline] def intSums (a b : Int) : List Int := [a + b, a - b, b - a, if a < b then 1 else 0]
@[noinline] def intProducts (a b : Int) : List Int := [a * b, a * 2, b * 1, if a == b then 1 else 0]

def digest (xs : List Int) : Int := xs.foldl (fun h x => (h * 1000003 + x) % (2 ^ 89 - 1)) 7

def main (args : List String) : IO Unit := do
  let one := args.length + 1
  IO.println (scaleAll 5 (doubled (one <<< 58) 8))
  IO.println (fill #[] (one + 2) 1.0 9)
  IO.println (swing one 0 50)
  IO.println (factorial (24 + one))
  let mut x := one
  for i in [0:5] do
    IO.println x
    x := x * 4000000007 + i
  let edges := [0, one, 2, 63, 64, 2 ^ 31, 2 ^ 32, 2 ^ 62 - 1, 2 ^ 62, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64]
  for a in edges do
    IO.println (digest (edges.flatMap fun b => (natOps a b ++ exactOps a b).map Int.ofNat))
  let signed := edges.flatMap fun n => [Int.ofNat n, -Int.ofNat n]
  for a in signed do
    IO.println (digest (signed.flatMap fun b => intOps a b ++ intSums a b ++ intProducts a b))
