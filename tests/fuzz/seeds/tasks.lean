partial def f (n : Nat) : Nat :=
  if n < 2 then n else (Task.spawn fun _ => f (n - 1)).get + f (n - 2)
def main : IO Unit := IO.print (f 9)
