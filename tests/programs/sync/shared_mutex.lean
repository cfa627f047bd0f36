-- Writers are alone inside a shared mutex, and neither side keeps the other out by coming back at once.
import Std.Sync
open Std

def exclusion : IO Unit := do
  let mutex ← SharedMutex.new 0
  let copy ← IO.mkRef 0
  let writers ← (List.range 3).mapM fun _ => IO.asTask do
    for _ in [0:300] do mutex.atomically do modify (· + 1); copy.set (← get)
  let readers ← (List.range 3).mapM fun _ => IO.asTask do
    let mut torn := 0
    for _ in [0:300] do
      if ← mutex.atomicallyRead (m := IO) (do return (← read) != (← copy.get)) then torn := torn + 1
    return torn
  for task in writers do IO.ofExcept task.get
  IO.println s!"{(← readers.mapM (IO.ofExcept ·.get)).sum} torn of {← copy.get}"

/-- The task that hogs is inside whenever it lets another run. -/
def getsIn (enter leave enterOther leaveOther : BaseIO Unit) : IO Unit := do
  let stop ← IO.mkRef false
  let inside : IO.Promise Unit ← IO.Promise.new
  let hog ← IO.asTask do
    while !(← stop.get) do enter; inside.resolve (); IO.sleep 1; leave
  let _ ← IO.wait inside.result?
  enterOther
  stop.set true
  leaveOther
  IO.ofExcept hog.get
  IO.println "got in"

def attempts (mutex : BaseSharedMutex) : IO Unit := do
  let task ← IO.asTask (prio := .dedicated) do
    let canRead ← mutex.tryRead
    if canRead then mutex.unlockRead
    let canWrite ← mutex.tryWrite
    if canWrite then mutex.unlockWrite
    return (canRead, canWrite)
  IO.println (← IO.ofExcept task.get)

def main : IO Unit := do
  exclusion
  let mutex ← BaseSharedMutex.new
  getsIn mutex.read mutex.unlockRead mutex.write mutex.unlockWrite
  getsIn mutex.write mutex.unlockWrite mutex.read mutex.unlockRead
  attempts mutex
  mutex.write
  attempts mutex
  mutex.unlockWrite
  mutex.read
  let writer ← IO.asTask (prio := .dedicated) do mutex.write; mutex.unlockWrite
  IO.sleep 20  -- the answers are the same whether or not the writer waits by now
  attempts mutex
  mutex.unlockRead
  IO.ofExcept writer.get
  attempts mutex
