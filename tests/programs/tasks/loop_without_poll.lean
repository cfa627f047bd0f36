-- A long loop whose counter is also an array index polls, so `main` gets past its sleep.
def churn (seeds : Array Nat) (rounds : Nat) : Nat := Id.run do
  let mut state := 1
  for round in [0:rounds] do
    state := (state * 31 + seeds.getD round round) % 1000003
  return state

def main (args : List String) : IO Unit := do
  let rounds := 10 ^ 13 + args.length
  let searches := (Array.range 16).map fun n => Task.spawn fun _ => churn #[n, n + 1] rounds
  IO.sleep 100
  IO.println s!"time is up; finished: {← searches.anyM fun search => IO.hasFinished search}"
  IO.Process.exit 0
