-- Workers take jobs from a channel and record their results under a mutex.
import Std.Sync.Channel
import Std.Sync.Mutex

structure Job where
  id : Nat
  number : Nat

def factorise (n : Nat) : List Nat := Id.run do
  let mut (n, d, factors) := (n, 2, [])
  while d * d ≤ n do
    if d ∣ n then
      n := n / d
      factors := d :: factors
    else d := d + 1
  return (if n > 1 then n :: factors else factors).reverse

def worker (jobs : Std.CloseableChannel.Sync Job) (results : Std.Mutex (Array (Nat × List Nat))) : IO Nat := do
  let mut done := 0
  for job in jobs do
    if job.number = 0 then throw <| .userError s!"job {job.id} has no factors"
    let factors := factorise job.number
    results.atomically <| modify (·.push (job.id, factors))
    done := done + 1
  return done

def main : IO Unit := do
  let jobs ← Std.CloseableChannel.new (α := Job)
  let results ← Std.Mutex.new #[]
  let start ← IO.Promise.new (α := Unit)
  let workers ← (List.range 3).mapM fun _ =>
    IO.mapTask (t := start.result!) (prio := .dedicated) fun _ => worker jobs.sync results
  for k in [40:48] do
    jobs.sync.send { id := k, number := 2 ^ k - 1 }
  jobs.sync.send ⟨99, 0⟩
  jobs.close
  start.resolve ()
  for w in workers do
    if let .error e ← IO.wait w then IO.println s!"a worker stopped: {e}"
  let finished ← results.atomically get
  for (k, factors) in finished.insertionSort (·.1 < ·.1) do
    IO.println s!"2^{k} - 1 = {" × ".intercalate (factors.map toString)}"
