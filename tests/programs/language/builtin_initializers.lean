-- In an executable both kinds run, in the order of the text.
initialize IO.println "first"
builtin_initialize counter : IO.Ref Nat ← IO.println "second" *> IO.mkRef 1
initialize counter.modify (· + 10) *> IO.println "third"
builtin_initialize IO.println "fourth"

def main : IO Unit := do IO.println (← counter.get)
