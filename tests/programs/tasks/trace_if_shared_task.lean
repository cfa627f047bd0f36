-- dbgTraceIfShared on the only handle of a running task leaves the task alone.
def main : IO Unit := do
  let done ← IO.mkRef 0
  for _ in [0:5] do
    let task ← IO.asTask (do IO.sleep 20; done.modify (· + 1))
    IO.cancel (dbgTraceIfShared "task" task)
  while (← done.get) != 5 do IO.sleep 5
  IO.println (← done.get)
