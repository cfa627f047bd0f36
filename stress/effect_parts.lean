import Std.Sync

/-! The parts that effect_generator.py builds programs from. It knows what each returns, and which
threads each needs under Lean, where only `Task.get` and `IO.wait` give a pool thread back. -/

set_option linter.unusedVariables false

abbrev Job := IO Nat

/-! Loops that never end, for an odd `n`. -/

partial def spin (n : UInt64) : UInt64 := if n == 0 then n else spin (n ||| 1)

partial def shuttle (tape : Array UInt8) (head : Nat) : Nat :=
  if h : head < tape.size then
    if tape[head] == 0 then shuttle tape (head + 1) else shuttle tape (head - 1)
  else head

def indexed (table : Array Nat) (rounds : Nat) : Nat := Id.run do
  let mut state := 1
  for round in [0:rounds] do state := (state * 31 + table.getD round round) % 1000003
  return state

mutual
  partial def ping (n : Nat) : Nat := if n == 0 then 1 else pong (n % 1000 + 2)
  partial def pong (n : Nat) : Nat := if n == 0 then 2 else ping (n * 3)
end

partial def circle (all : List Nat) : List Nat → Nat
  | [] => circle all all
  | x :: rest => if x == 0 then 0 else circle all rest

partial def chase (next : Array Nat) (place : Nat) : Nat :=
  if h : place < next.size then chase next next[place] else place

def branch : Nat → UInt64 → UInt64
  | 0, x => x + 1
  | depth + 1, x => branch depth (x * 3) ^^^ branch depth (x + 7)

def nest : Nat → (UInt64 → UInt64) → UInt64 → UInt64
  | 0, f => f
  | depth + 1, f => nest depth fun x => f (f x + 1)

partial def lazily (depth : Nat) (x : UInt64) : Thunk UInt64 :=
  Thunk.mk fun _ => if depth == 0 then x else (lazily (depth - 1) (lazily (depth - 1) (x + 1)).get).get

partial def square (modulus x : Nat) : Nat := if x == modulus then x else square modulus ((x * x + 1) % modulus)

def grid (side : Nat) : UInt64 := Id.run do
  let mut sum : UInt64 := 0
  for i in [0:side] do
    for j in [0:i % 5] do sum := sum * 3 + j.toUInt64
  return sum

partial def relay (n : Nat) : Nat := if n == 0 then n else relay (Task.spawn fun _ => n % 1000 + 1).get

@[noinline] def endless (shape n : Nat) : Nat :=
  match shape with
  | 0 => (spin n.toUInt64).toNat
  | 1 => shuttle #[0, 0, 1, 1] (n % 3)
  | 2 => indexed #[n, n + 1] (10 ^ 15 + n)
  | 3 => ping n
  | 4 => circle (List.replicate 100 n) []
  | 5 => chase #[1, 2, n % 2] 0
  | 6 => (branch 60 n.toUInt64).toNat
  | 7 => (nest 60 (· * n.toUInt64) 1).toNat
  | 8 => (lazily 60 n.toUInt64).get.toNat
  | 9 => square (3 ^ (40000 + n)) (2 ^ 1000 + n)
  | 10 => (grid (10 ^ 15 + n)).toNat
  | _ => relay n

@[noinline] def busy (shape n : Nat) : Job := do
  let flag ← IO.mkRef n
  match shape with
  | 12 => while (← flag.get) != 0 do pure ()
  | 13 => while (← flag.modifyGet fun x => (x, x % 1000 + 1)) != 0 do pure ()
  | 14 => while !(← IO.checkCanceled) do pure ()
  | 15 => while (← flag.get) != 0 do IO.sleep 1
  | 16 =>
    let never : IO.Promise Unit ← IO.Promise.new
    while !(← IO.hasFinished never.result?) do pure ()
    never.resolve ()
  | 17 =>
    let mutex ← Std.Mutex.new n
    while (← mutex.atomically get) != 0 do pure ()
  | _ => flag.set (← IO.lazyPure fun _ => endless shape n)
  IO.println s!"loop {shape} has ended with {← flag.get}"
  return 0

/-- What a program knows of the pool, and the endless pure tasks, which stop or never start if dropped. -/
structure Pool where
  threads : Nat
  kept : IO.Ref (List (Task Nat))

/-- Starts `count` tasks that never end, taking turns through the shapes. -/
@[noinline] def hogs (pool : Pool) (count prio : Nat) (arePure : Bool) (shapes : List Nat) : IO Unit := do
  for i in [0:count] do
    let shape := shapes[i % shapes.length]!
    if arePure && shape < 12 then
      let task := Task.spawn (prio := prio) fun _ => endless shape (2 * i + 1)
      pool.kept.modify (task :: ·)
    else
      discard (IO.asTask (busy shape (2 * i + 1)) prio)

/-! Jobs that need no other thread. -/

@[noinline] def compute (n : Nat) : Job := IO.lazyPure fun _ => n.fold (fun i _ sum => (sum + i) % 1009) 0

@[noinline] def nap (ms n : Nat) : Job := do IO.sleep ms.toUInt32; return n

@[noinline] def both (first second : Job) : Job := do return (← first) + (← second)

/-! Ways to run a job as a task and learn its result. These give their thread back while they wait. -/

@[noinline] def byWait (prio : Nat) (job : Job) : Job := do IO.ofExcept (← IO.wait (← IO.asTask job prio))

@[noinline] def byGet (prio : Nat) (job : Job) : Job := do IO.ofExcept (← IO.asTask job prio).get

@[noinline] def byPromise (prio : Nat) (job : Job) : Job := do
  let promise : IO.Promise Nat ← IO.Promise.new
  discard (IO.asTask (do promise.resolve (← job)) prio)
  return (← IO.wait promise.result?).getD 0

@[noinline] def byContinuation (prio : Nat) (job : Job) : Job := do
  let start : IO.Promise Unit ← IO.Promise.new
  let task ← IO.mapTask (fun _ => job) start.result? prio
  start.resolve ()
  IO.ofExcept (← IO.wait task)

@[noinline] def byBind (prio : Nat) (job : Job) : Job := do
  IO.ofExcept (← IO.wait (← IO.bindTask (← IO.asTask (pure ()) prio) (fun _ => IO.asTask job prio) prio))

/-! These keep it. -/

@[noinline] def byHasFinished (prio : Nat) (job : Job) : Job := do
  let task ← IO.asTask job prio
  while !(← IO.hasFinished task) do pure ()
  IO.ofExcept task.get

@[noinline] def byRef (prio : Nat) (job : Job) : Job := do
  let result ← IO.mkRef none
  -- Lean may lose a `set` that meets a read.
  discard (IO.asTask (do let value ← job; result.modify (·.or (some value))) prio)
  while (← result.get).isNone do pure ()
  return (← result.get).getD 0

@[noinline] def byNaps (prio : Nat) (job : Job) : Job := do
  let task ← IO.asTask job prio
  while (← IO.getTaskState task) != .finished do IO.sleep 1
  IO.ofExcept task.get

@[noinline] def byWaitAny (prio : Nat) (job : Job) : Job := do
  let never : IO.Promise Nat ← IO.Promise.new
  let task ← BaseIO.asTask (do return (← job.toBaseIO).toOption) prio
  let result ← IO.waitAny [never.result?, task]
  never.resolve 0
  return result.getD 0

@[noinline] def byCondvar (prio : Nat) (job : Job) : Job := do
  let result : Std.Mutex (Option Nat) ← Std.Mutex.new none
  let changed ← Std.Condvar.new
  discard <| IO.asTask (prio := prio) do
    let value ← job
    result.atomically (set (some value))
    changed.notifyAll
  result.atomicallyOnce changed (do return (← get).isSome) (do return (← get).getD 0)

@[noinline] def byTryRecv (prio : Nat) (job : Job) : Job := do
  let channel : Std.Channel.Sync Nat ← Std.Channel.Sync.new
  discard (IO.asTask (do channel.send (← job)) prio)
  let mut received := none
  while received.isNone do received ← channel.tryRecv
  return received.getD 0

@[noinline] def pollPure (prio n : Nat) : Job := do
  let task := Task.spawn (prio := prio) fun _ => n + 1
  while !(← IO.hasFinished task) do pure ()
  return task.get

/-! Jobs of several tasks. -/

@[noinline] def together (jobs : List (Nat × Job)) : Job := do
  let tasks ← jobs.mapM fun (prio, job) => IO.asTask job prio
  tasks.foldlM (fun sum task => do return sum + (← IO.ofExcept (← IO.wait task))) 0

/-- A task keeps its thread, and watches its cancel flag, until `job` is done. -/
@[noinline] def watched (prio : Nat) (job : Job) : Job := do
  let watcher ← IO.asTask (do while !(← IO.checkCanceled) do pure ()) prio
  let value ← job
  IO.cancel watcher
  IO.ofExcept (← IO.wait watcher)
  return value

@[noinline] def locked (prio tasks rounds ms : Nat) : Job := do
  let count ← Std.Mutex.new 0
  let add : Job := do
    for round in [0:rounds] do
      count.atomically do
        let before ← get
        if round == 0 && ms != 0 then IO.sleep ms.toUInt32
        set (before + 1)
    return 0
  discard (together (List.replicate tasks (prio, add)))
  count.atomically get

@[noinline] def piped (prio senders items : Nat) (capacity : Option Nat) : Job := do
  let channel : Std.Channel.Sync Nat ← Std.Channel.Sync.new capacity
  let send : Job := do
    for item in [0:items] do channel.send item
    return 0
  let receive : Job := (senders * items).foldM (fun _ _ sum => do return sum + (← channel.recv)) 0
  together ((prio, receive) :: List.replicate senders (prio, send))

@[noinline] def chained (prio links : Nat) (sync : Bool) : Job := do
  let start : IO.Promise Nat ← IO.Promise.new
  let last := links.fold (fun _ _ task => task.map (· + 1) prio sync) start.result!
  start.resolve 0
  IO.wait last

def leaves : Nat → Nat
  | 0 => 1
  | depth + 1 => let left := Task.spawn fun _ => leaves depth; leaves depth + left.get

@[noinline] def forked (depth : Nat) : Job := IO.lazyPure fun _ => leaves depth

/-- Starts a task that waits at a gate. Gives the job that opens the gate and waits for the task. -/
@[noinline] def gated (prio : Nat) (polls : Bool) (job : Job) : IO Job := do
  let arrived : IO.Promise Unit ← IO.Promise.new
  let gate : IO.Promise Unit ← IO.Promise.new
  let task ← IO.asTask (do arrived.resolve (); discard (IO.wait gate.result?); job) prio
  discard (IO.wait arrived.result?)
  return do
    gate.resolve ()
    while polls && !(← IO.hasFinished task) do pure ()
    IO.ofExcept (← IO.wait task)

@[noinline] def report (job : Job) : IO Unit := do IO.println (← job)

@[noinline] def finish (job : Job) : IO Unit := do
  report job
  (← IO.getStdout).flush
  IO.Process.exit 0

@[noinline] def watchdog (prio : Nat) (job : Job) : IO Unit := discard (IO.asTask (finish job) prio)

@[noinline] def hang (shape : Nat) : IO Unit := discard (busy shape 1)

/-- The priority of a task that keeps its thread while it waits for others, in a program that needs `needs`. -/
@[noinline] def Pool.ifRoom (pool : Pool) (needs prio : Nat) : Nat :=
  if pool.threads < needs then Task.Priority.dedicated else prio

/-- The threads that such a program can spare. -/
@[noinline] def Pool.spare (pool : Pool) (needs : Nat) : Nat :=
  pool.threads - if pool.threads < needs then 1 else needs
