-- A producer signs off after its final send.
import Std.Sync.Channel

def produce (channel : Std.CloseableChannel Nat) (active : IO.Ref Nat) : IO Unit := do
  for i in [0:5] do discard (channel.trySend i)
  discard (channel.trySend 100)
  let isLast ← active.modifyGet fun count => (count == 1, count - 1)
  if isLast then channel.close

def main : IO Unit := do
  let channel ← Std.CloseableChannel.new
  let active ← IO.mkRef 3
  let tasks ← (List.range 3).mapM fun _ => IO.asTask (produce channel active)
  let mut total := 0
  for value in channel.sync do total := total + value
  for task in tasks do IO.ofExcept task.get
  IO.println total
