-- Tasks read and update one shared reference. Argument: updates for each task.
def main (args : List String) : IO Unit := do
  let count := args[0]!.toNat!
  let total ← IO.mkRef 0
  let tasks ← (List.range 8).mapM fun _ => IO.asTask do
    for _ in [0:count] do
      if (← total.get) < 8 * count then total.modify (· + 1)
  tasks.forM (IO.ofExcept ·.get)
  IO.println (← total.get)
