-- A write to a pipe that has no reader throws. The argument is a FIFO.
def openAbandoned (pipe : System.FilePath) : IO IO.FS.Handle := do
  let reader ← IO.FS.Handle.mk pipe .readWrite
  let writer ← IO.FS.Handle.mk pipe .write
  reader.flush
  return writer

def main (args : List String) : IO Unit := do
  let writer ← openAbandoned args.head!
  IO.println "writing"
  try
    writer.putStrLn "anyone there?"
    writer.flush
  catch
    | .resourceVanished .. => IO.println "the reader has gone"
    | other => throw other
