/-! `Std.Sync`: locks, condition variables, barriers and semaphores. Waiting parks the task's fiber and
leaves its worker free. -/

/-- A queue: the front in order, and the back in reverse. An element is moved once, so a queue in a shared
reference has each of its cells marked at most twice. -/
structure Beans.Fifo (α : Type) where
  front : List α
  back : List α

namespace Beans.Fifo

def empty {α : Type} : Beans.Fifo α := ⟨[], []⟩
@[inline] def isEmpty {α : Type} (queue : Beans.Fifo α) : Bool := queue.front.isEmpty && queue.back.isEmpty
def toList {α : Type} (queue : Beans.Fifo α) : List α := queue.front ++ queue.back.reverse

@[inline] def push {α : Type} : Beans.Fifo α → α → Beans.Fifo α
  | ⟨[], []⟩, a => ⟨[a], []⟩
  | ⟨front, back⟩, a => ⟨front, a :: back⟩

@[inline] def pop {α : Type} : Beans.Fifo α → Option α × Beans.Fifo α
  | ⟨a :: front, back⟩ => (some a, ⟨front, back⟩)
  | ⟨[], back⟩ =>
    match back.reverse with
    | [] => (none, ⟨[], []⟩)
    | a :: front => (some a, ⟨front, []⟩)

end Beans.Fifo

namespace Std

/-- Locked while the value of its cell is taken out. -/
structure BaseMutex where
  cell : Beans.Cell Unit

def BaseMutex.new : BaseIO BaseMutex := fun world => BaseMutex.mk (Beans.Cell.new () world)
def BaseMutex.lock (mutex : BaseMutex) : BaseIO Unit := fun world => Beans.Cell.take mutex.cell world
def BaseMutex.tryLock (mutex : BaseMutex) : BaseIO Bool := fun world => Beans.Cell.tryTake mutex.cell world
def BaseMutex.unlock (mutex : BaseMutex) : BaseIO Unit := fun world => Beans.Cell.put mutex.cell () world

structure Condvar where
  waiters : IO.Ref (Beans.Fifo (IO.Promise Unit))

def Condvar.new : BaseIO Condvar := do return Condvar.mk (← IO.mkRef Beans.Fifo.empty)

/-- It joins the queue before it unlocks, so it misses no notification that follows. -/
def Condvar.wait (condvar : Condvar) (mutex : BaseMutex) : BaseIO Unit := do
  let promise : IO.Promise Unit ← IO.Promise.new
  let notified := promise.result?
  condvar.waiters.modify fun waiters => waiters.push promise
  mutex.unlock
  let _ ← IO.wait notified
  mutex.lock
  Runtime.hold condvar  -- its death would break the promise, which would look like a notification

def Condvar.notifyOne (condvar : Condvar) : BaseIO Unit := do
  if let some waiter ← condvar.waiters.modifyGet Beans.Fifo.pop then waiter.resolve ()

def Condvar.notifyAll (condvar : Condvar) : BaseIO Unit := do
  for waiter in (← condvar.waiters.swap Beans.Fifo.empty).toList do waiter.resolve ()

@[specialize] partial def Condvar.waitUntil {m : Type → Type} [Monad m] [MonadLiftT BaseIO m] (condvar : Condvar)
    (mutex : BaseMutex) (pred : m Bool) : m Unit := do
  unless ← pred do
    monadLift (Condvar.wait condvar mutex)
    Condvar.waitUntil condvar mutex pred

abbrev AtomicT (σ : Type) (m : Type → Type) (α : Type) : Type := StateRefT' IO.RealWorld σ m α

section
variable {m : Type → Type} {α β : Type} [Monad m] [MonadLiftT BaseIO m] [MonadFinally m]

@[inline] private def holding (lock unlock : BaseIO Unit) (body : m β) : m β :=
  (monadLift lock : m Unit) >>= fun _ => tryFinally body (monadLift unlock : m Unit)

@[inline] private def tryHolding (tryLock : BaseIO Bool) (unlock : BaseIO Unit) (body : m β) : m (Option β) :=
  (monadLift tryLock : m Bool) >>= fun isLocked =>
    if isLocked then some <$> tryFinally body (monadLift unlock : m Unit) else pure none

end

structure Mutex (α : Type) where
  ref : IO.Ref α
  mutex : BaseMutex

instance {α : Type} : CoeOut (Mutex α) BaseMutex := ⟨Mutex.mutex⟩

def Mutex.new {α : Type} (a : α) : BaseIO (Mutex α) := do return Mutex.mk (← IO.mkRef a) (← BaseMutex.new)

structure BaseRecursiveMutex where
  mutex : BaseMutex
  /-- The holder's `IO.getTID`, and how often it has locked. -/
  holder : IO.Ref (UInt64 × Nat)

namespace BaseRecursiveMutex

def new : BaseIO BaseRecursiveMutex := do return BaseRecursiveMutex.mk (← BaseMutex.new) (← IO.mkRef (0, 0))

private def enter (mutex : BaseRecursiveMutex) (acquire : BaseIO Bool) : BaseIO Bool := do
  let me ← IO.getTID
  let (holder, depth) ← mutex.holder.get
  if depth != 0 && holder == me then
    mutex.holder.set (me, depth + 1)
    return true
  let isLocked ← acquire
  if isLocked then mutex.holder.set (me, 1)
  return isLocked

def tryLock (mutex : BaseRecursiveMutex) : BaseIO Bool := enter mutex mutex.mutex.tryLock

def lock (mutex : BaseRecursiveMutex) : BaseIO Unit := do
  let _ ← enter mutex (mutex.mutex.lock >>= fun _ => pure true)

def unlock (mutex : BaseRecursiveMutex) : BaseIO Unit := do
  let depth ← mutex.holder.modifyGet fun (holder, depth) => (depth - 1, (holder, depth - 1))
  if depth == 0 then mutex.mutex.unlock

end BaseRecursiveMutex

structure RecursiveMutex (α : Type) where
  ref : IO.Ref α
  mutex : BaseRecursiveMutex

instance {α : Type} : CoeOut (RecursiveMutex α) BaseRecursiveMutex := ⟨RecursiveMutex.mutex⟩

def RecursiveMutex.new {α : Type} (a : α) : BaseIO (RecursiveMutex α) := do
  return RecursiveMutex.mk (← IO.mkRef a) (← BaseRecursiveMutex.new)

/-- Who is inside a shared mutex, and who comes next. -/
inductive BaseSharedMutex.Phase where
  | reading (readers : Nat) (writer : Option (IO.Promise Unit))
  /-- The readers that wait share one promise. -/
  | writing (readers : Nat) (admission : Option (IO.Promise Unit))

/-- A reader may join other readers although a writer waits, as in Lean. But the last reader to leave hands
the mutex to that writer, and a writer hands it to the readers that wait. If they were only woken to try again,
the side that is running would always be back inside before they had a worker. -/
structure BaseSharedMutex where
  /-- Held by the one writer that is inside, or waits for the readers to leave. -/
  writers : BaseMutex
  phase : IO.Ref BaseSharedMutex.Phase

namespace BaseSharedMutex

def new : BaseIO BaseSharedMutex := do
  return BaseSharedMutex.mk (← BaseMutex.new) (← IO.mkRef (Phase.reading 0 none))

def tryRead (mutex : BaseSharedMutex) : BaseIO Bool :=
  mutex.phase.modifyGet fun
    | .reading readers writer => (true, .reading (readers + 1) writer)
    | phase => (false, phase)

/-- The caller holds `writers`. If there are readers, the last of them resolves `waiter`. -/
private def startWriting (mutex : BaseSharedMutex) (waiter : Option (IO.Promise Unit)) : BaseIO Bool :=
  mutex.phase.modifyGet fun
    | .reading readers _ => if readers == 0 then (true, .writing 0 none) else (false, .reading readers waiter)
    | phase => (false, phase)

def tryWrite (mutex : BaseSharedMutex) : BaseIO Bool := do
  unless ← mutex.writers.tryLock do return false
  if ← startWriting mutex none then return true
  mutex.writers.unlock
  return false

private def await (promise : IO.Promise Unit) : BaseIO Unit := do
  let _ ← IO.wait promise.result?
  Runtime.hold promise  -- its death would look like an admission

def read (mutex : BaseSharedMutex) : BaseIO Unit := do
  if ← tryRead mutex then return
  let fresh : IO.Promise Unit ← IO.Promise.new
  let admission : Option (IO.Promise Unit) ← mutex.phase.modifyGet fun
    | .reading readers writer => (none, .reading (readers + 1) writer)
    | .writing readers admission =>
      let shared := some (admission.getD fresh)
      (shared, .writing (readers + 1) shared)
  if let some promise := admission then await promise

def write (mutex : BaseSharedMutex) : BaseIO Unit := do
  mutex.writers.lock
  if ← startWriting mutex none then return
  let admission : IO.Promise Unit ← IO.Promise.new
  unless ← startWriting mutex (some admission) do await admission

def unlockRead (mutex : BaseSharedMutex) : BaseIO Unit := do
  let next : Option (IO.Promise Unit) ← mutex.phase.modifyGet fun
    | .reading readers writer =>
      if readers == 1 && writer.isSome then (writer, .writing 0 none) else (none, .reading (readers - 1) writer)
    | phase => (none, phase)
  if let some writer := next then writer.resolve ()

def unlockWrite (mutex : BaseSharedMutex) : BaseIO Unit := do
  let next : Option (IO.Promise Unit) ← mutex.phase.modifyGet fun
    | .writing readers admission => (admission, .reading readers none)
    | phase => (none, phase)
  mutex.writers.unlock
  if let some admission := next then admission.resolve ()

end BaseSharedMutex

structure SharedMutex (α : Type) where
  ref : IO.Ref α
  mutex : BaseSharedMutex

instance {α : Type} : CoeOut (SharedMutex α) BaseSharedMutex := ⟨SharedMutex.mutex⟩

def SharedMutex.new {α : Type} (a : α) : BaseIO (SharedMutex α) := do
  return SharedMutex.mk (← IO.mkRef a) (← BaseSharedMutex.new)

section
variable {m : Type → Type} {α β : Type} [Monad m] [MonadLiftT BaseIO m] [MonadFinally m]

@[inline] def Mutex.atomically (mutex : Mutex α) (k : AtomicT α m β) : m β :=
  holding mutex.mutex.lock mutex.mutex.unlock (k mutex.ref)

@[inline] def Mutex.tryAtomically (mutex : Mutex α) (k : AtomicT α m β) : m (Option β) :=
  tryHolding mutex.mutex.tryLock mutex.mutex.unlock (k mutex.ref)

@[inline] def Mutex.atomicallyOnce (mutex : Mutex α) (condvar : Condvar) (pred : AtomicT α m Bool)
    (k : AtomicT α m β) : m β :=
  holding mutex.mutex.lock mutex.mutex.unlock
    (Condvar.waitUntil (m := m) condvar mutex.mutex (pred mutex.ref) >>= fun _ => k mutex.ref)

@[inline] def RecursiveMutex.atomically (mutex : RecursiveMutex α) (k : AtomicT α m β) : m β :=
  holding mutex.mutex.lock mutex.mutex.unlock (k mutex.ref)

@[inline] def RecursiveMutex.tryAtomically (mutex : RecursiveMutex α) (k : AtomicT α m β) : m (Option β) :=
  tryHolding mutex.mutex.tryLock mutex.mutex.unlock (k mutex.ref)

@[inline] def SharedMutex.atomically (mutex : SharedMutex α) (k : AtomicT α m β) : m β :=
  holding mutex.mutex.write mutex.mutex.unlockWrite (k mutex.ref)

@[inline] def SharedMutex.tryAtomically (mutex : SharedMutex α) (k : AtomicT α m β) : m (Option β) :=
  tryHolding mutex.mutex.tryWrite mutex.mutex.unlockWrite (k mutex.ref)

@[inline] private def withValue (ref : IO.Ref α) (k : ReaderT α m β) : m β :=
  (monadLift (ref.get : BaseIO α) : m α) >>= fun value => k value

@[inline] def SharedMutex.atomicallyRead (mutex : SharedMutex α) (k : ReaderT α m β) : m β :=
  holding mutex.mutex.read mutex.mutex.unlockRead (withValue mutex.ref k)

@[inline] def SharedMutex.tryAtomicallyRead (mutex : SharedMutex α) (k : ReaderT α m β) : m (Option β) :=
  tryHolding mutex.mutex.tryRead mutex.mutex.unlockRead (withValue mutex.ref k)

end

structure Barrier where
  numThreads : Nat
  /-- How many have arrived in this round, and what lets them go. -/
  round : IO.Ref (Nat × IO.Promise Unit)

def Barrier.new (numThreads : Nat) : BaseIO Barrier := do
  let gate : IO.Promise Unit ← IO.Promise.new
  return Barrier.mk numThreads (← IO.mkRef (0, gate))

/-- Waits until `numThreads` tasks have come. The last to come gets `true`. -/
def Barrier.wait (barrier : Barrier) : BaseIO Bool := do
  let nextGate : IO.Promise Unit ← IO.Promise.new
  let (isLast, gate) ← barrier.round.modifyGet fun (arrived, gate) =>
    if arrived + 1 < barrier.numThreads then ((false, gate), (arrived + 1, gate)) else ((true, gate), (0, nextGate))
  if isLast then IO.Promise.resolve () gate
  let _ ← IO.wait (IO.Promise.result? gate)
  Runtime.hold gate
  return isLast

structure Semaphore where
  state : IO.Ref (Nat × Beans.Fifo (IO.Promise Unit))

namespace Semaphore

def new (permits : Nat) : BaseIO Semaphore := do return Semaphore.mk (← IO.mkRef (permits, Beans.Fifo.empty))

def availablePermits (sem : Semaphore) : BaseIO Nat := do return (← sem.state.get).1

def tryAcquire (sem : Semaphore) : BaseIO Bool :=
  sem.state.modifyGet fun (permits, waiters) => (permits != 0, (permits - 1, waiters))

/-- A promise that is resolved once the caller has a permit. -/
def acquire (sem : Semaphore) : BaseIO (IO.Promise Unit) := do
  let promise : IO.Promise Unit ← IO.Promise.new
  let isGranted ← sem.state.modifyGet fun (permits, waiters) =>
    if permits == 0 then (false, (0, Beans.Fifo.push waiters promise)) else (true, (permits - 1, waiters))
  if isGranted then promise.resolve ()
  return promise

def release (sem : Semaphore) : BaseIO Unit := do
  let next : Option (IO.Promise Unit) ← sem.state.modifyGet fun (permits, waiters) =>
    match Beans.Fifo.pop waiters with
    | (some waiter, others) => (some waiter, (permits, others))
    | (none, others) => (none, (permits + 1, others))
  if let some waiter := next then waiter.resolve ()

end Semaphore

end Std
