-- Channels of every capacity, and the other tools of Std.Sync.
import Std.Sync
open Std

def relay (capacity : Option Nat) : IO Unit := do
  let channel ← CloseableChannel.new (α := Nat) capacity
  let producers ← (List.range 3).mapM fun p => IO.asTask (prio := .dedicated) do
    for i in [0:200] do channel.sync.send (p * 200 + i)
  let consumer ← IO.asTask (prio := .dedicated) do
    let mut seen := #[]
    for value in channel.sync do seen := seen.push value
    return seen
  for producer in producers do IO.ofExcept producer.get
  channel.close
  let seen ← IO.ofExcept consumer.get
  let inOrder := (List.range 3).all fun p => (seen.filter (· / 200 == p)).toList == List.range' (p * 200) 200
  IO.println s!"{capacity}: {seen.size} {inOrder} {← channel.isClosed} {← channel.trySend 1} {← channel.tryRecv}"
  try channel.sync.send 1 catch e => IO.println e
  try channel.close catch e => IO.println e

def bounded : IO Unit := do
  let channel ← Channel.new (α := String) (some 2)
  IO.println (← ["a", "b", "c"].mapM fun word => (channel.trySend word : IO Bool))
  let waiting ← channel.send "d"
  IO.println s!"{← IO.hasFinished waiting} {← channel.sync.recv}"
  IO.wait waiting
  IO.println s!"{← channel.tryRecv} {(← channel.recv).get} {← channel.tryRecv}"
  let words ← CloseableChannel.new (α := String)
  let log ← IO.mkRef ""
  let drained ← words.forAsync fun word => log.modify (· ++ word)
  for word in ["x", "y", "z"] do words.sync.send word
  words.close
  IO.wait drained
  IO.println (← log.get)

def locks : IO Unit := do
  let recursive ← RecursiveMutex.new 0
  let shared ← SharedMutex.new 0
  let barrier ← Barrier.new 4
  let permits ← Semaphore.new 2
  let inside ← IO.mkRef (0, 0)
  let workers ← (List.range 4).mapM fun _ => IO.asTask (prio := .dedicated) do
    let mut led := 0
    for _ in [0:20] do
      recursive.atomically do
        modify (· + 1)
        recursive.atomically (modify (· + 1))
      shared.atomically (modify (· + 1))
      discard (IO.wait (← permits.acquire).result?)
      inside.modify fun (now, most) => (now + 1, max most (now + 1))
      inside.modify fun (now, most) => (now - 1, most)
      permits.release
      if ← barrier.wait then led := led + 1
    return led
  IO.println (← workers.mapM fun worker => IO.ofExcept worker.get).sum
  IO.println s!"{← recursive.atomically get} {← shared.atomicallyRead read} {decide ((← inside.get).2 ≤ 2)}"
  let mutex ← Mutex.new 5
  IO.println s!"{← mutex.tryAtomically get} {← permits.availablePermits} {← permits.tryAcquire}"

def main : IO Unit := do
  for capacity in [none, some 0, some 1, some 16] do relay capacity
  bounded
  locks
  let token ← IO.CancelToken.new
  let watcher ← IO.asTask do
    while !(← token.isSet) do IO.sleep 1
  token.set
  IO.ofExcept watcher.get
  IO.println (Task.mapList List.sum ((List.range 5).map fun i => Task.spawn fun _ => i * i)).get
  IO.println (← Runtime.markMultiThreaded [1, 2])
