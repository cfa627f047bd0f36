/-! `initialize` runs before `main`, in order. -/

initialize counter : IO.Ref Nat ← do
  IO.println "first"
  IO.mkRef 10
initialize other : IO.Ref Nat ← IO.mkRef 10
initialize
  counter.modify (· + 1)
  IO.println "second"

def fresh : IO Nat := counter.modifyGet fun n => (n, n + 1)

def main : IO Unit := do
  IO.println "main"
  let task ← IO.asTask fresh
  IO.println (← IO.ofExcept task.get, ← fresh, ← other.get)
