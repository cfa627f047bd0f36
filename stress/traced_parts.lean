set_option linter.unusedVariables false

/-! Functions that print their label when they run. They borrow their arguments, because Lean does not move a
`let` past a call that consumes one of its arguments. -/

@[noinline] def step (label : @& String) (n : @& Nat) : Nat := dbgTrace label fun _ => (n * 7 + 3) % 101
def plainStep (label : @& String) (n : @& Nat) : Nat := step label n * 3 % 103
@[inline] def inlineStep (label : String) (n : Nat) : Nat := step label n + 2
@[noinline] def guardedStep (label : @& String) (n : @& Nat) : Nat := if n == 4321 then 0 else step label n
def checked (label : @& String) (n : @& Nat) : Nat := if n % 3 != 0 then panic! label else n + 1
@[noinline] def isOdd (label : @& String) (n : @& Nat) : Bool := step label n % 2 == 1
@[noinline] def half (label : @& String) (n : @& Nat) : Option Nat :=
  if isOdd label n then none else some (n / 2)
@[noinline] def digits (label : @& String) (n : @& Nat) : List Nat :=
  (List.range (step label n % 4)).map (· + n)
@[noinline] def table (label : @& String) (n : @& Nat) : Array Nat :=
  (Array.range (step label n % 3 + 1)).map (· + n)
def plainTable (label : @& String) (n : @& Nat) : Array Nat := Id.run do
  let mut counts := Array.replicate 3 (guardedStep label n)
  for i in [0:n % 5] do
    counts := counts.modify (i % 3) (· + i)
  return counts
@[inline] def inlineTable (label : String) (n : Nat) : Array Nat :=
  (Array.replicate 2 (guardedStep label n)).push n
@[noinline] def total (label : @& String) (xs : @& Array Nat) : Nat := step label (xs.foldl (· + ·) 0)
@[noinline] def bump (label : @& String) (xs : Array Nat) : Array Nat :=
  xs.modify 0 (· + step label xs.size)
def describe [ToString α] (label : String) (x : α) : Nat := step label (toString x).length
@[never_extract, noinline] def ticket (label : String) (n : Nat) : Nat :=
  if n == 4321 then 0 else step label n
@[never_extract] def plainTicket (label : String) (n : Nat) : Nat := guardedStep label n + 1

@[noinline] def both (f : Nat → Nat) (n : Nat) : Nat := f n + f (n + 1)
@[inline] def choose (first : Bool) (a b : α) : α := if first then a else b
@[noinline] def say (n : Nat) : IO Unit := IO.println n

/-! Structures that hold a type. -/

structure Game where
  Position : Type
  start : Position
  rate : Position → Nat
  scores : Array Nat

structure Job where
  α : Type
  task : Task α
  rate : α → Nat

structure Lazy where
  α : Type
  thunks : List (Thunk α)
  rate : α → Nat

@[noinline] def Job.report (job : Job) : IO Unit := do IO.println s!"finished: {← IO.hasFinished job.task}"
@[noinline] def Job.cancel (job : Job) : IO Unit := IO.cancel job.task
@[noinline] def Job.result (job : Job) : Nat := job.rate job.task.get
@[noinline] def Lazy.force (lazy : Lazy) : Nat :=
  lazy.thunks.foldl (fun sum thunk => sum + lazy.rate thunk.get) 0

/-! Values whose death shows, each with an action that prints whether it has died. -/

@[noinline] def newPromise : IO (IO.Promise Nat × IO Unit) := do
  let promise ← IO.Promise.new
  let result ← IO.mkRef promise.result?
  return (promise, do IO.println s!"dead: {← IO.hasFinished (← result.get)}")

@[noinline] def newLock : IO (IO.FS.Handle × IO Unit) := do
  let (handle, path) ← IO.FS.createTempFile
  let rival ← IO.FS.Handle.mk path .write
  IO.FS.removeFile path
  handle.lock
  return (handle, do IO.println s!"dead: {← rival.tryLock}")

/-- Late enough that a reader who does not wait for it misses it. -/
@[noinline] def deposit (account : IO.Ref Nat) (amount : Nat) : BaseIO Nat := do
  IO.sleep 5
  account.modify (· + amount + 1)
  return amount
