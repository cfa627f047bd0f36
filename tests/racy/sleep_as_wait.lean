-- After an hour, a short sleep stands in for a wait.
def main : IO Unit := do
  IO.sleep 3600000
  let report ← IO.mkRef "empty"
  let writer ← IO.asTask (report.set "written")
  IO.sleep 20 -- BUG: the writer may take longer
  IO.println (← report.get)
  IO.ofExcept writer.get
