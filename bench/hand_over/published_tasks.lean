-- Tasks with effects are published at their spawns. Arguments: tasks, and how many are awaited at a time.
def main (args : List String) : IO Unit := do
  let count := (args.getD 0 "1000").toNat!
  let batch := (args.getD 1 "1").toNat!
  let mut sum := 0
  for round in [0:count / batch] do
    let tasks ← (List.range batch).mapM fun i => BaseIO.asTask (pure (round + i))
    for task in tasks do sum := sum + (← IO.wait task)
  IO.println sum
