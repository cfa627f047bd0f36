-- A table that depends on no variable is built once, although its builder could be inlined.
def divisorCounts (limit : Nat) : Array Nat := Id.run do
  let mut counts := Array.replicate (limit + 1) 0
  for d in [1:limit + 1] do
    for k in [1:limit / d + 1] do
      counts := counts.modify (d * k) (· + 1)
  return counts

def divisorsOf (n : Nat) : Nat := (divisorCounts 100000)[n]!

def main (args : List String) : IO Unit := do
  let mut total := args.length
  for n in [1:100001] do
    total := total + divisorsOf n
  IO.println total
