import Std.Time
import Std.Async
import Std.Sync
open Std Time Async

def ticks (count : Nat) : Async Nat := do
  let interval ← Interval.mk 5
  let mut seen := 0
  for _ in [0:count] do
    interval.tick
    seen := seen + 1
  interval.stop
  return seen

def receiveWithin (channel : Channel String) (milliseconds : Millisecond.Offset) : Async String := do
  Selectable.one #[.case channel.recvSelector pure, .case (← Selector.sleep milliseconds) fun _ => pure "nothing"]

def main : IO Unit := do
  let day := date("2024-02-28")
  IO.println (day.addDays 2, day.addYearsClip 1, repr day.weekday, (day.addMonthsClip 10).format "EEEE, d MMMM yyyy")
  let moment := zoned("2024-03-10T01:30:00-05:00").addHours 30
  IO.println (moment.toISO8601String, moment.toTimestamp.toSecondsSinceUnixEpoch)
  let before ← Timestamp.now
  (sleep 30).block
  IO.println (decide ((← Timestamp.now) - before ≥ Duration.ofMillisecond 25), decide (before.toSecondsSinceUnixEpoch.val > 1700000000))
  IO.println (← (ticks 4).block)
  let channel ← Channel.new
  IO.println (← (receiveWithin channel 10).block)
  channel.sync.send "a message"
  IO.println (← (receiveWithin channel 100000).block)
  IO.println (← (Async.concurrently (sleep 10 *> pure 1) (pure 2)).block)
