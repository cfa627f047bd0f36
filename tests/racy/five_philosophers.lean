-- All five must hold their left fork at once.
import Std.Sync.Mutex

def dine (forks : Array Std.BaseMutex) (seat : Nat) : IO Unit := do
  let order := [seat, (seat + 1) % forks.size] -- BUG: the last seat goes round the other way
  let held := order.filterMap (forks[·]?)
  for fork in held do fork.lock
  for fork in held do fork.unlock

def main : IO Unit := do
  let forks ← (Array.range 5).mapM fun _ => (Std.BaseMutex.new : IO _)
  let tasks ← (List.range 5).mapM fun seat => IO.asTask (dine forks seat)
  for task in tasks do IO.ofExcept task.get
  IO.println "ok"
