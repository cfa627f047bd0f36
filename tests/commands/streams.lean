-- What test_streams.py runs. The first argument picks a case.
def depth : Nat → Nat | 0 => 0 | n + 1 => (depth n * 3 + 1) % 1000003

def line (i : Nat) : String := s!"line {i}"

def flood (stream : IO.FS.Stream) : IO Unit := do
  for i in [0:100000] do stream.putStrLn (line i)

/-- Starts `action`, and returns once it has begun and has let go of its worker. -/
def start (action : IO Unit) : IO (Task (Except IO.Error Unit)) := do
  let begun : IO.Promise Unit ← IO.Promise.new
  let task ← IO.asTask (do begun.resolve (); action)
  let _ ← IO.wait begun.result?
  return task

/-- Says on the FIFO `signal` that it can still run while `action` waits. -/
def beside (action : IO Unit) : IO Unit := do
  let signal ← IO.FS.Handle.mk "signal" .write
  let task ← start action
  signal.putStrLn "alive"
  signal.flush
  IO.ofExcept task.get

/-- Fills the FIFO `pipe`, which holds `size` bytes, and leaves five in the handle's buffer. -/
def overfill (size : String) : IO IO.FS.Handle := do
  let pipe ← IO.FS.Handle.mk "pipe" .write
  pipe.putStr ("".pushn 'x' size.toNat!)
  pipe.flush
  pipe.putStr "last\n"
  return pipe

def leave : String → IO Unit
  | "exit" => IO.Process.exit 3
  | "throw" => throw (IO.userError "thrown")
  | "overflow" => do IO.println (depth ((← IO.monoMsNow) + 2 ^ 40))
  | _ => pure ()

unsafe def traceCounts (size : Nat) : IO Unit := do
  let array := dbgTraceIfShared "unique" (Array.replicate size 1)
  IO.println s!"{dbgTraceIfShared "twice" array} {array}"
  let marked ← Runtime.markMultiThreaded (Array.replicate size 2)
  IO.println (dbgTraceIfShared "marked again" (dbgTraceIfShared "marked" marked))
  IO.println (dbgTraceIfShared "persistent" (← Runtime.markPersistent (Array.replicate size 3)))
  IO.println (dbgTraceIfShared "number" size)

unsafe def main (args : List String) : IO Unit := do
  let stdin ← IO.getStdin
  match args with
  | ["flood", "stdout"] => beside (flood (← IO.getStdout))
  | ["flood", "stderr"] => beside (flood (← IO.getStderr))
  | ["flood", "trace"] => beside do for i in [0:100000] do dbgTrace (line i) fun _ => pure ()
  | ["flood", "once"] => beside (IO.print (String.join ((List.range 100000).map (line · ++ "\n"))))
  | ["flush", size] => beside do (← overfill size).flush
  | ["drop", size] => beside (discard (overfill size))
  | ["echo"] => beside do IO.print (← stdin.getLine)
  | ["copy"] => (← IO.getStdout).write (← stdin.read 1000000000000)
  | ["ask"] => IO.print "name? "; IO.println s!"hello {(← stdin.getLine).trimAscii}"; discard stdin.getLine
  | ["endless"] => try repeat IO.println "yes" finally IO.eprintln "finally"
  | ["order"] => IO.println "one"; IO.eprintln "two"; IO.println "three"; leave "throw"
  | ["first", way] => IO.print (← stdin.getLine); leave way
  | ["unflushed", way] =>
    let file ← IO.FS.Handle.mk "file" .write
    Runtime.forget file
    file.putStr "kept"
    IO.print "printed"
    leave way
  | ["stuck", way] =>
    let pipe ← IO.FS.Handle.mk "pipe" .readWrite
    let _ ← start (pipe.putStr ("".pushn 'x' 5000000))
    let _ ← start (discard stdin.getLine)
    IO.print "printed"
    leave way
  | ["exit_beside_flood"] =>
    let signal ← IO.FS.Handle.mk "signal" .write
    let printed ← IO.mkRef 0
    let _ ← start do for i in [0:100000] do IO.println (line i); printed.set (i + 1)
    signal.putStrLn (toString (← printed.get))
    signal.flush
    leave "exit"
  | ["counts"] => traceCounts args.length
  | _ => throw (IO.userError "no such case")
