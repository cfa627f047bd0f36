def deposit (balance : IO.Ref Nat) (amount : Nat) : IO Unit := do
  balance.modify (· + amount)

def main : IO Unit := do
  let balance ← IO.mkRef 0
  let first ← IO.asTask (deposit balance 10)
  let second ← IO.asTask (deposit balance 5)
  IO.ofExcept first.get
  IO.ofExcept second.get
  IO.println (← balance.get)
