-- After its sleep `main` goes before the tasks that have not started, so its deadline spares their work.
-- A job that has started works until it is cancelled, so a late `main` lets no more of them start.
def collatz (fuel n : Nat) : Nat :=
  match fuel with
  | 0 => n
  | fuel + 1 => collatz fuel (if n % 2 == 0 then n / 2 else 3 * n + 1)

def main : IO Unit := do
  let stop ← IO.mkRef false
  let jobs ← (Array.range 1000).mapM fun n => IO.asTask do
    if ← stop.get then return none
    let mut state := n + 1
    while !(← IO.checkCanceled) do state := collatz 20 state
    return some state
  IO.sleep 20
  stop.set true
  for job in jobs do IO.cancel job
  let mut ran := 0
  for job in jobs do
    if (← IO.ofExcept (← IO.wait job)).isSome then ran := ran + 1
  IO.println s!"the deadline spared most of the work: {decide (ran < 500)}"
