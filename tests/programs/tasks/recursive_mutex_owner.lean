-- A task that is waited for keeps its own identity, so it does not get a recursive mutex that the waiter holds.
import Std.Sync

def main : IO Unit := do
  let mutex ← Std.BaseRecursiveMutex.new
  mutex.lock
  let mut entered := 0
  for _ in [0:100] do
    let other ← BaseIO.asTask do
      let got ← mutex.tryLock
      if got then mutex.unlock
      return got
    if ← IO.wait other then entered := entered + 1
  mutex.unlock
  IO.println s!"other tasks entered {entered} times"
