-- A linear congruential generator on `Nat`, modulo 2^64. Argument: steps.
def main (args : List String) : IO Unit :=
  IO.println (args[0]!.toNat!.fold (fun _ _ s => (s * 6364136223846793005 + 1442695040888963407) % 2 ^ 64) 1)
