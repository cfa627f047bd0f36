-- Every item arrives once, and in its sender's order, whatever the capacity and the number of tasks.
import Std.Sync
open Std

def traffic (capacity : Option Nat) (senders receivers : Nat) : IO Unit := do
  let channel ← CloseableChannel.Sync.new (α := Nat × String) capacity
  let sending ← (List.range senders).mapM fun sender => IO.asTask (prio := .dedicated) do
    for i in [1:301] do channel.send (sender, toString i)
  let receiving ← (List.range receivers).mapM fun _ => IO.asTask (prio := .dedicated) do
    let mut latest := Array.replicate senders 0
    let mut sum := 0
    for (sender, text) in channel do
      if text.toNat! ≤ latest[sender]! then throw (IO.userError "out of order")
      latest := latest.set! sender text.toNat!
      sum := sum + text.toNat!
    return sum
  for task in sending do IO.ofExcept task.get
  channel.close
  IO.println s!"{capacity} {senders} {receivers}: {(← receiving.mapM (IO.ofExcept ·.get)).sum}"

def show' (result : Except CloseableChannel.Error Unit) : String :=
  match result with | .ok () => "sent" | .error e => toString e

def edges (capacity : Option Nat) : IO Unit := do
  let channel ← CloseableChannel.new (α := Nat) capacity
  IO.println s!"{capacity}: {← channel.tryRecv} {← [1, 2, 3].mapM fun n => (channel.trySend n).toIO}"
  IO.println s!"{← [(), (), (), ()].mapM fun _ => channel.tryRecv}"
  let waiting ← channel.recv
  IO.println s!"{← IO.hasFinished waiting} {← channel.trySend 4} {waiting.get}"
  let sends ← [5, 6, 7].mapM fun n => (channel.send n).toIO
  IO.println s!"{← sends.mapM (IO.hasFinished ·)}"
  let received ← sends.mapM fun _ => channel.sync.recv
  IO.println s!"{(received.filterMap id).mergeSort} {sends.map (show' ·.get)}"
  let turnedAway ← channel.recv
  IO.println s!"{← channel.isClosed}"
  channel.close
  IO.println s!"{← channel.isClosed} {turnedAway.get} {← channel.trySend 8} {show' (← channel.send 9).get}"
  IO.println s!"{← channel.sync.recv} {show' (← (channel.sync.send 9).toBaseIO)} {show' (← channel.close.toBaseIO)}"

def main : IO Unit := do
  for capacity in [none, some 0, some 1, some 2] do
    edges capacity
    for (senders, receivers) in [(1, 1), (3, 1), (2, 3)] do traffic capacity senders receivers
  let plain ← Channel.new (α := Nat) (some 0)
  let sent ← plain.send 1
  IO.println s!"{← IO.hasFinished sent} {← plain.sync.recv} {sent.get}"
  let received ← plain.recv
  plain.sync.send 2
  IO.println received.get
