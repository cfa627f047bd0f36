-- Tasks of every kind that may meet another rank. The first argument picks one kind.
import Parallel

/-- A few milliseconds of work. -/
@[noinline] def churn (seed : Nat) (steps : Nat := 3000000) : Nat := Id.run do
  let mut state := seed.toUInt64
  for _ in [0:steps] do
    state := (state ^^^ state >>> 7) * 6364136223846793005 + 1
  return (state % 1000).toNat

def many (f : Nat → α) : List α := ((List.range 60).map fun i => Task.spawn fun _ => f i).map Task.get

inductive Tree where
  | leaf
  | node (left : Tree) (weight : Float) (right : Tree)

def doubled : Nat → Tree
  | 0 => .leaf
  | depth + 1 => let half := doubled depth; .node half depth.toFloat half

def Tree.spine : Tree → Float
  | .leaf => 0
  | .node _ weight right => weight + right.spine

structure Luggage where
  text : String
  big : Int
  bytes : ByteArray
  pairs : Array (Nat × Float)
  step : Nat → Nat
  later : Thunk Nat
  done : Task Nat
  shared : Tree

@[noinline] def luggage (i : Nat) : Luggage :=
  ⟨s!"λ{i}", -(3 ^ (100 + i)), (toString i).toUTF8, #[(2 ^ 70 + i, 0.5), (i, 1.5)], if i % 2 == 0 then (· + i) else (· * 2),
    Thunk.mk fun _ => churn i 10, .pure i, doubled (60 + i)⟩

def Luggage.describe (l : Luggage) : String :=
  s!"{l.text} {l.big} {l.bytes.toList} {l.pairs} {l.step 1} {l.later.get} {l.done.get} {l.shared.spine}"

partial def split (low high : Nat) : Nat :=
  if high - low == 1 then churn low
  else
    let left := Task.spawn fun _ => split low ((low + high) / 2)
    split ((low + high) / 2) high + left.get

initialize setting : String ← do
  IO.println "initialized"
  (← IO.getStdout).flush
  return s!"{(← IO.getEnv "HOME").isSome} {← IO.Process.getPID}"

initialize counter : IO.Ref Nat ← IO.mkRef 0

@[noinline] unsafe def count (n : Nat) : Nat := unsafeBaseIO (counter.modify (· + 1) *> pure n)
@[noinline] unsafe def shout (n : Nat) : Nat := unsafeBaseIO ((IO.println "shout").toBaseIO *> pure n)
@[noinline] def noisy : Nat := dbgTrace "constant" fun _ => churn 1
@[noinline] partial def endless (n : Nat) : Nat := if n == 0 then 0 else churn (endless (n + 1)) 1

unsafe def main (args : List String) : IO UInt32 := do
  let size := args.length
  match args.head! with
  | "values" =>
    let tasks := (List.range 60).map fun i =>
      let bag := luggage i
      Task.spawn fun _ => (bag.describe, luggage (churn i % 9), bag)
    for task in tasks do
      IO.println s!"{task.get.1} | {task.get.2.1.describe} | {task.get.2.2.describe}"
  | "table" =>
    let table := (List.range (200000 + size)).toArray.map (· * 3)
    IO.println (many fun i => table[churn i]!)
  | "recursion" => IO.println (split 0 (127 + size))
  | "continuations" =>
    let source := Task.spawn fun _ => churn size
    let tasks := (List.range 60).map fun i =>
      if i % 2 == 0 then source.map (fun n => churn (n + i))
      else source.bind fun n => Task.spawn fun _ => churn (n + i)
    let echoes ← tasks.mapM fun task => BaseIO.mapTask (pure <| · + 1) task (sync := true)
    IO.println (echoes.map Task.get)
  | "initialized" =>
    let lengths := many fun i => s!"{churn i} {setting}"
    IO.println (lengths.all (·.endsWith (toString (← IO.Process.getPID))))
  | "reports" => IO.println (many fun i => let n := churn i; dbgTrace s!"task {i}" fun _ => n + noisy + #[size][n]!)
  | "arrays" => IO.println (many fun i => (Parallel.tabulate 300 fun j => churn (i + j) 10000).foldl (· + ·) 0)
  | "range" => IO.println ((Parallel.tabulate (59 + size) churn).foldl (· + ·) 0)
  | "reference" =>
    IO.println (many fun i => count (churn i))
    IO.println (← counter.get)
  | "reaches_effects" =>
    let total := (many fun i => shout (churn i)).sum
    IO.println total
  | "effects" =>
    let tasks ← (List.range 60).mapM fun i => IO.asTask (return churn i + (← counter.get))
    IO.println (← tasks.mapM (IO.ofExcept ·.get))
  | "task" =>
    let promise ← IO.Promise.new (α := Nat)
    let pending := promise.result?
    let pairs := many fun i => (churn i, pending)
    promise.resolve 1
    IO.println (pairs.map fun (n, task) => (n, task.get))
  | "overflow" => IO.println "before"; IO.println (many fun i => endless (churn i + 1))
  | "exit" =>
    let tasks := (List.range 60).map fun i => Task.spawn fun _ => churn i
    IO.println tasks[20]!.get
    IO.Process.exit 7
  | "deadlock" =>
    IO.println (many churn)
    let promise ← IO.Promise.new (α := Nat)
    IO.println (← IO.wait promise.result?)
    promise.resolve 1
  | "echo" =>
    IO.println (repr args)
    IO.print (← (← IO.getStdin).getLine)
    return 3
  | _ => IO.println "asleep"; (← IO.getStdout).flush; IO.sleep 1500
  return 0
