-- Runs statements in a stack of monads, with a handler for each kind. Argument: turns of the loop.
inductive Statement where
  | add (n : Nat)
  | halve
  | until (limit : Nat) (body : List Statement)

abbrev Run := ExceptT String (StateRefT (Nat × Nat) IO)

mutual
partial def turns : Run Nat := return (← get).1

partial def run : Statement → Run Unit
  | .add n => modify fun (turns, total) => (turns, total + n)
  | .halve => turns >>= fun n => modify fun (_, total) => (n + 1, total / 2)
  | .until limit body => do
    while (← turns) < limit do body.forM run
end

def main (args : List String) : IO Unit := do
  let (_, state) ← (run (.until args[0]!.toNat! [.add 7, .halve, .add args.length])).run.run (0, 0)
  IO.println state
