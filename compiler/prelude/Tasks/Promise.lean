/-! Promises: tasks whose result is given from outside. -/

@[builtin "promise"] opaque Beans.Promise (α : Type) : Type

@[extern "promise_new"] private opaque newPromise {α : Type} (fallback : α) (world : Beans.World) : Beans.Promise α
@[extern "promise_resolve"] private opaque resolvePromise {α : Type} (promise : Beans.Promise α) (value : α)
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

def resultD {α : Type} (promise : IO.Promise α) (dflt : α) : Task α :=
  Task.map (fun result => Option.getD result dflt) (result? promise) (sync := true)

def isResolved {α : Type} (promise : IO.Promise α) : BaseIO Bool := IO.hasFinished (result? promise)

@[noinline] private def brokenResult {α : Type} (message : String) : BaseIO (Task α) := do
  let _ ← EIO.toBaseIO (IO.eprintln message)
  let never : IO.Promise (Task α) ← new
  Runtime.forget never
  return Task.bind (result? never) fun result => Option.getD result Beans.unreachable

/-- If the promise dies unresolved, this reports it and never ends. -/
def result! {α : Type} (promise : IO.Promise α) : Task α :=
  Task.bind (result? promise) (sync := true) fun
    | some value => Task.pure value
    | none => unsafeBaseIO (brokenResult "PANIC: the result! of a promise is needed, but the promise died unresolved")

end IO.Promise

/-- A cancellation flag that is passed around by hand. -/
structure IO.CancelToken where
  /-- What is to run when it is set, latest first; `none` once it has been. -/
  watchers : IO.Ref (Option (List (BaseIO Unit)))

namespace IO.CancelToken

def new : BaseIO IO.CancelToken := do return IO.CancelToken.mk (← IO.mkRef (some []))

def isSet (tk : IO.CancelToken) : BaseIO Bool := do return (← tk.watchers.get).isNone

def set (tk : IO.CancelToken) : BaseIO Unit := do
  for action in (← tk.watchers.swap none).getD [] do action

def onSet (tk : IO.CancelToken) (action : BaseIO Unit) : BaseIO Unit := do
  let isLate ← tk.watchers.modifyGet fun watchers => (watchers.isNone, watchers.map (action :: ·))
  if isLate then action

end IO.CancelToken
