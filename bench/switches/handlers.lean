-- Runs statements in a stack of monads, with a handler for each kind. Argument: turns of the loop.
mutual
inductive Expression where
  | constant (n : Nat)
  | turns
  | half (e : Expression)
  | total
  | after (body : Array Statement) (e : Expression)

inductive Statement where
  | add (e : Expression)
  | set (e : Expression)
  | branch (test : Expression) (yes no : Array Statement)
  | until (limit : Nat) (body : Array Statement)
end

abbrev Run := ExceptT String (StateRefT (Nat × Nat) IO)

mutual
partial def value : Expression → Run Nat
  | .constant n => pure n
  | .turns => return (← get).1
  | .half e => return (← value e) / 2
  | .total => return (← get).2
  | .after body e => do
    try body.forM run catch _ => pure ()
    value e

partial def run : Statement → Run Unit
  | .add e => do
    let n ← value e
    modify fun (turns, total) => (turns, total + n)
  | .set e => value e >>= fun n => modify fun (turns, _) => (turns + 1, n)
  | .branch test yes no => do (if (← value test) % 2 == 0 then yes else no).forM run
  | .until limit body => do
    while (← value .turns) < limit do body.forM run
end

def main (args : List String) : IO Unit := do
  let body := #[.branch .total #[.add (.constant 7)] #[.add .turns], .set (.after #[] (.half .total))]
  let (_, state) ← (run (.until args[0]!.toNat! body)).run.run (0, 0)
  IO.println state
