-- A write to a full pipe gives up its worker, so the reader runs. The argument is a FIFO.
def main (args : List String) : IO Unit := do
  let pipe : System.FilePath := args.head!
  let input ← IO.FS.Handle.mk pipe .readWrite
  let writers ← (List.range 8).mapM fun _ => IO.asTask (IO.FS.writeFile pipe ("".pushn 'x' 500000))
  let mut received := 0
  while received < 8 * 500000 do
    received := received + (← input.read 1000).size
  for writer in writers do IO.ofExcept (← IO.wait writer)
  IO.println received
