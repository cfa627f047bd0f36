/-! Nats that fill a word, and remainders of products, at the edges of a small value and of a word. -/

def words : List UInt64 := [0, 1, 999, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000, 0xFFFFFFFFFFFFFFFF, 0x9E3779B97F4A7C15]
def numbers : List Nat := [0, 1, 7, 2 ^ 32, 2 ^ 61 - 1, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64 - 1, 2 ^ 64, 2 ^ 100 + 3]

@[noinline] def ofWord (w v : UInt64) (n : Nat) : List Nat :=
  let a := w.toNat
  let b := v.toNat
  [a % 1000, a % n, a % b, a / 26, a / b, a / n, a >>> 5, a >>> 64, a >>> (n % 70), a &&& n, n &&& a, a &&& 0xFF, a ||| b, a ||| n,
   a ^^^ b, a - b, a % 2 ^ 63, a % 2 ^ 64, a % 2 ^ 65, a % 0, a % 1, a / 0, (a < b : Bool).toNat, (a ≤ n : Bool).toNat, (a == 2 ^ 63).toNat,
   a.toUInt32.toNat, (a + b) % 2 ^ 64, (a + 1) % 10, (a * b) % (2 ^ 64 - 59), n % a]

@[noinline] def ofNumbers (a b m : Nat) : List Nat :=
  [a * b % m, (a * a + b) % m, (m + b * b) % a, (a * 31 + b) % 1000000007, (b * m + a) % 2 ^ 64, (a * 3 + b) % 2 ^ 32,
   (a <<< 13 ^^^ b) % 2 ^ 64, (a <<< 64) % 2 ^ 64, (a * 5 + m) &&& 0xFFFFFFFFFFFFFFFF, (a * 7) &&& 0xF0, (a * m + 1).toUInt64.toNat,
   (b * 9 + m).toUInt8.toNat, (a * 11) % 1, (a * 13) % 0, (a * 17 - b) % 2 ^ 64, a % 2 ^ 64 + 1]

@[noinline] def congruential (seed : Nat) (turns : Nat) : Nat := Id.run do
  let mut state := seed
  for _ in [0:turns] do state := (state * 6364136223846793005 + 1442695040888963407) % 2 ^ 64
  return state

@[noinline] def fromOne (turns : Nat) : Nat := Id.run do
  let mut state := 1
  for _ in [0:turns] do state := (state * 6364136223846793005 + 1) % 2 ^ 64
  return state

@[noinline] def digits (w : UInt64) : List Nat := Id.run do
  let mut rest := w.toNat
  let mut found := []
  while rest > 0 do
    found := rest % 1000 :: found
    rest := rest / 1000
  return found

def digest (lists : List (List Nat)) : List Nat :=
  lists.foldl (fun sums list => (sums.zip list).map fun (sum, n) => (3 * sum + n) % (2 ^ 127 - 1)) (List.replicate 30 0)

def main : IO Unit := do
  IO.println (digest <| words.flatMap fun w => words.flatMap fun v => numbers.map (ofWord w v))
  IO.println (digest <| numbers.flatMap fun a => numbers.flatMap fun b => numbers.map (ofNumbers a b))
  IO.println (numbers.flatMap fun seed => [0, 3].map (congruential seed))
  IO.println ([0, 1, 2, 50].map fromOne, words.map digits)
