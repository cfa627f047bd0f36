import Std.Internal.UV.Timer

/-! Timers, on tasks that sleep. -/

namespace Beans

inductive Timer.Phase where
  | initial
  | running (deadline : Nat)
  | finished

structure Timer where
  milliseconds : Nat
  repeats : Bool
  phase : Timer.Phase := .initial
  promise? : Option (IO.Promise Unit) := none
  /-- Grows at each start, so that the task of an earlier one ends. -/
  starts : Nat := 0

/-- No sleep can be cut short, so the task wakes this often to see whether the program or the timer has ended. -/
private def Timer.longestSleep := 20

private partial def Timer.watch (state : IO.Ref Timer) (start : Nat) : BaseIO Unit := do
  let now ← IO.monoNanosNow
  let (due?, wait?) : Option (IO.Promise Unit) × Option Nat ← state.modifyGet fun timer =>
    match timer.phase, timer.starts == start with
    | .running deadline, true =>
      if now < deadline then ((none, some (deadline - now)), timer)
      else if !timer.repeats || timer.milliseconds == 0 then ((timer.promise?, none), { timer with phase := .finished })
      else ((timer.promise?, some 0), { timer with phase := .running (now + timer.milliseconds * 1000000) })
    | _, _ => ((none, none), timer)
  due?.forM (·.resolve ())
  let some nanoseconds := wait? | return
  if ← IO.checkCanceled then return
  IO.sleep (min longestSleep ((nanoseconds + 999999) / 1000000)).toUInt32
  watch state start

private def Timer.start (state : IO.Ref Timer) (delay : Nat) : BaseIO Unit := do
  let phase := .running ((← IO.monoNanosNow) + delay * 1000000)
  let start ← state.modifyGet fun timer => (timer.starts + 1, { timer with phase, starts := timer.starts + 1 })
  discard <| BaseIO.asTask (watch state start) .dedicated

namespace Replace.Std.Internal.UV

def Timer : Type := IO.Ref Beans.Timer

def Timer.mk (timeout : UInt64) (repeats : Bool) : IO (IO.Ref Beans.Timer) := IO.mkRef { milliseconds := timeout.toNat, repeats }

def Timer.next (state : IO.Ref Beans.Timer) : IO (IO.Promise Unit) := do
  let timer ← state.get
  if let some last := timer.promise? then
    unless timer.repeats && timer.phase matches .running _ && (← last.isResolved) do return last
  let promise ← IO.Promise.new
  state.modify ({ · with promise? := promise })
  if timer.phase matches .initial then Beans.Timer.start state (if timer.repeats then 0 else timer.milliseconds)
  return promise

def Timer.reset (state : IO.Ref Beans.Timer) : IO Unit := do
  let timer ← state.get
  if timer.phase matches .running _ then Beans.Timer.start state timer.milliseconds

/-- The promise dies only after the reference is free again, since that runs its continuations. -/
private def dropPromise (state : IO.Ref Beans.Timer) (next : Beans.Timer → Beans.Timer.Phase) : IO Unit := do
  Runtime.hold <| ← state.modifyGet fun timer =>
    if timer.phase matches .running _ then (timer.promise?, { timer with phase := next timer, promise? := none })
    else (none, timer)

def Timer.stop (state : IO.Ref Beans.Timer) : IO Unit := dropPromise state fun _ => .finished
def Timer.cancel (state : IO.Ref Beans.Timer) : IO Unit :=
  dropPromise state fun timer => if timer.repeats then timer.phase else .initial

end Replace.Std.Internal.UV
end Beans
