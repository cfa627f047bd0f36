-- Counts primes with a task at every level of the recursion, and no cutoff.

def isPrime (n : Nat) : Bool := Id.run do
  let mut d := 2
  while d * d ≤ n do
    if n % d == 0 then return false
    d := d + 1
  return n ≥ 2

partial def countPrimes (lo hi : Nat) : Nat :=
  if hi - lo ≤ 1 then (isPrime lo).toNat
  else
    let mid := (lo + hi) / 2
    let left := Task.spawn fun _ => countPrimes lo mid
    let right := countPrimes mid hi
    left.get + right

def main (args : List String) : IO Unit := do
  let limit := (args.head? >>= String.toNat?).getD 1000000
  IO.println s!"{countPrimes 0 limit} primes below {limit}"
