-- A program that looks at a task's result waits for it, however little it learns. No task here ever fails.
inductive Outcome where
  | done
  | failed

def slowly (log : IO.Ref Nat) : BaseIO Unit := do
  IO.sleep 30
  log.modify (· + 1)

def hasFailed (task : Task Outcome) : Bool :=
  match task.get with
  | .failed => true
  | .done => false

def countFailures (tasks : List (Task Outcome)) : Nat := (tasks.filter hasFailed).length

def describe (task : Task Outcome) (n : Nat) : Nat × Bool := (n * n + 1, hasFailed task)

@[noinline] def announce (task : Task Unit) : IO Unit := do
  IO.print "waiting: "
  pure task.get

@[noinline] def await (log : IO.Ref Nat) (task : Task Unit) : BaseIO Unit := do
  log.modify id
  pure task.get

def main (args : List String) : IO Unit := do
  let log ← IO.mkRef 0
  let start : BaseIO (Task Outcome) := BaseIO.asTask (slowly log *> pure .done)
  let show_ (result : Nat) : IO Unit := do IO.println s!"{result} after {← log.get}"
  if hasFailed (← start) then IO.println "failed"
  show_ 0
  if countFailures [← start, ← start] > 0 then IO.println "failed"
  show_ 0
  show_ (describe (← start) args.length).1
  announce (← BaseIO.asTask (slowly log))
  show_ 0
  await log (← BaseIO.asTask (slowly log))
  show_ 0
  let fallible ← IO.asTask (slowly log)
  try IO.ofExcept fallible.get catch _ => pure ()
  show_ 0
  -- Nothing looks at this result, so nothing waits for it.
  let never : IO.Promise Nat ← IO.Promise.new
  let _unused := never.result!.get
  let halfUsed := never.result?.get
  if args.length > 5 then IO.println halfUsed
  show_ 1
  never.resolve 0
