-- Each bump is one step.
def bump (r : IO.Ref Nat) (n : Nat) : IO Unit := do
  for _ in [0:n] do
    r.modify (· + 1)
def check (total expected : Nat) : Nat := assert! total == expected; 0
def main : IO Unit := do
  let r ← IO.mkRef 0
  let a ← IO.asTask (bump r 20)
  let b ← IO.asTask (bump r 20)
  let _ ← IO.wait a
  let _ ← IO.wait b
  IO.println (check (← r.get) 40)
