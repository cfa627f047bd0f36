/-! Promises: tasks whose result is given from outside. -/

@[builtin "promise"] opaque Beans.Promise (α : Type) : Type

@[extern "promise_new"] private opaque newPromise {α : Type} (fallback : α) (world : Beans.World) : Beans.Promise α
@[extern "promise_finish"] private opaque resolvePromise {α : Type} (promise : Beans.Promise α) (value : α)
    (world : Beans.World) : Unit
@[extern "promise_task"] private opaque taskOfPromise {α : Type} (promise : Beans.Promise α) : Task α

structure IO.Promise (α : Type) where
  raw : Beans.Promise (Option α)

namespace IO.Promise

@[inline] def new {α : Type} : BaseIO (IO.Promise α) := fun world => IO.Promise.mk (newPromise none world)

/-- Only the first call has an effect. -/
@[inline] def resolve {α : Type} (value : α) (promise : IO.Promise α) : BaseIO Unit := fun world =>
  resolvePromise promise.raw (some value) world

/-- Ends with `none` if the promise dies unresolved. -/
@[inline] def result? {α : Type} (promise : IO.Promise α) : Task (Option α) := taskOfPromise promise.raw

@[macro_inline] def resultD {α : Type} (promise : IO.Promise α) (dflt : α) : Task α :=
  Task.map (fun result => Option.getD result dflt) (result? promise) (sync := true)

def isResolved {α : Type} (promise : IO.Promise α) : BaseIO Bool := IO.hasFinished (result? promise)

@[noinline, never_extract] private def brokenResult {α : Type} (message : String) : Task α := unsafeBaseIO do
  let _ ← EIO.toBaseIO (IO.eprintln message)
  let never : IO.Promise (Task α) ← new
  Runtime.forget never
  return Task.bind (result? never) fun result => Option.getD result Beans.unreachable

/-- If the promise dies unresolved, this reports it and never ends. -/
def result! {α : Type} (promise : IO.Promise α) : Task α :=
  Task.bind (result? promise) (sync := true) fun
    | some value => Task.pure value
    | none => brokenResult "PANIC: the result! of a promise is needed, but the promise died unresolved"

end IO.Promise

/-- A cancellation flag that is passed around by hand. -/
structure IO.CancelToken where
  /-- The callbacks are its continuations. So they run latest first, and also if the token dies unset. -/
  signal : IO.Promise Unit
  /-- Raised after the callbacks have run. -/
  flag : IO.Ref Bool

namespace IO.CancelToken

def new : BaseIO IO.CancelToken := do return IO.CancelToken.mk (← IO.Promise.new) (← IO.mkRef false)

def isSet (tk : IO.CancelToken) : BaseIO Bool := do
  let answer ← tk.flag.get
  Runtime.hold tk.signal  -- or a token that is only polled would lose its promise, and run its callbacks
  return answer

def set (tk : IO.CancelToken) : BaseIO Unit := tk.signal.resolve () >>= fun _ => tk.flag.set true

def onSet (tk : IO.CancelToken) (action : BaseIO Unit) : BaseIO Unit :=
  BaseIO.chainTask tk.signal.result? (fun _ => action) (sync := true)

end IO.CancelToken
