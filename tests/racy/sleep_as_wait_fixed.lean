-- It waits for the task.
def main : IO Unit := do
  IO.sleep 3600000
  let report ← IO.mkRef "empty"
  let writer ← IO.asTask (report.set "written")
  discard (IO.wait writer)
  IO.println (← report.get)
  IO.ofExcept writer.get
