/-! `Std.Sync.Channel`: queues between tasks that are unbounded, bounded, or a rendezvous at capacity 0. -/

/-- All that a channel holds. Receivers wait only while there is no value and no sender. -/
structure Beans.Mailbox (α : Type) where
  capacity : Option Nat
  isClosed : Bool
  values : Beans.Fifo α
  receivers : Beans.Fifo (IO.Promise α)
  senders : Beans.Fifo (α × IO.Promise Unit)

namespace Beans.Mailbox

inductive Offer (α : Type) where
  | stored
  | handTo (receiver : IO.Promise α)
  | full
  | closed

/-- If the channel is full, `waiter` is queued with the value, when there is one. -/
def offer {α : Type} (value : α) (waiter : Option (IO.Promise Unit)) : Mailbox α → Offer α × Mailbox α
  | ⟨capacity, true, values, receivers, senders⟩ => (.closed, ⟨capacity, true, values, receivers, senders⟩)
  | ⟨capacity, false, values, receivers, senders⟩ =>
    match receivers.pop with
    | (some receiver, others) => (.handTo receiver, ⟨capacity, false, values, others, senders⟩)
    | (none, others) =>
      if values.size < capacity.getD (values.size + 1) then
        (.stored, ⟨capacity, false, values.push value, others, senders⟩)
      else
        match waiter with
        | some promise => (.full, ⟨capacity, false, values, others, senders.push (value, promise)⟩)
        | none => (.full, ⟨capacity, false, values, others, senders⟩)

inductive Request (α : Type) where
  | taken (value : α) (admitted : Option (IO.Promise Unit))
  | empty
  | closed

/-- The first waiting sender moves up. If the channel is empty, `waiter` is queued, when there is one. -/
def request {α : Type} (waiter : Option (IO.Promise α)) : Mailbox α → Request α × Mailbox α
  | ⟨capacity, isClosed, values, receivers, senders⟩ =>
    let (sender, senders) := senders.pop
    let values : Fifo α := match sender with
      | some (value, _) => values.push value
      | none => values
    match values.pop, waiter with
    | (some value, values), _ => (.taken value (sender.map Prod.snd), ⟨capacity, isClosed, values, receivers, senders⟩)
    | (none, values), some promise =>
      if isClosed then (.closed, ⟨capacity, true, values, receivers, senders⟩)
      else (.empty, ⟨capacity, false, values, receivers.push promise, senders⟩)
    | (none, values), none => (if isClosed then .closed else .empty, ⟨capacity, isClosed, values, receivers, senders⟩)

/-- Those who wait are turned away, but senders at a rendezvous can still be heard. -/
def close {α : Type} (box : Mailbox α) : Mailbox α :=
  { box with isClosed := true, receivers := Fifo.empty,
             senders := if box.capacity == some 0 then box.senders else Fifo.empty }

end Beans.Mailbox

namespace Std

inductive CloseableChannel.Error where
  | closed
  | alreadyClosed
  deriving Repr, DecidableEq, Hashable

instance : ToString CloseableChannel.Error where
  toString
    | .closed => "trying to send on an already closed channel"
    | .alreadyClosed => "trying to close an already closed channel"

instance : MonadLift (EIO CloseableChannel.Error) IO := ⟨fun x => EIO.toIO (fun e => IO.userError (toString e)) x⟩

structure CloseableChannel (α : Type) where
  mailbox : IO.Ref (Beans.Mailbox α)

structure CloseableChannel.Sync (α : Type) where
  channel : CloseableChannel α

namespace CloseableChannel

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (CloseableChannel α) := do
  let box : Beans.Mailbox α := ⟨capacity, false, Beans.Fifo.empty, Beans.Fifo.empty, Beans.Fifo.empty⟩
  return CloseableChannel.mk (← IO.mkRef box)

private def offer (ch : CloseableChannel α) (v : α) (waiter : Option (IO.Promise Unit)) :
    BaseIO (Beans.Mailbox.Offer α) := do
  let outcome ← ch.mailbox.modifyGet (Beans.Mailbox.offer v waiter)
  if let .handTo receiver := outcome then receiver.resolve v
  return outcome

private def request (ch : CloseableChannel α) (waiter : Option (IO.Promise α)) :
    BaseIO (Beans.Mailbox.Request α) := do
  let outcome ← ch.mailbox.modifyGet (Beans.Mailbox.request waiter)
  if let .taken _ (some sender) := outcome then sender.resolve ()
  return outcome

def trySend (ch : CloseableChannel α) (v : α) : BaseIO Bool := do
  match ← offer ch v none with
  | .stored | .handTo _ => return true
  | .full | .closed => return false

def send (ch : CloseableChannel α) (v : α) : BaseIO (Task (Except CloseableChannel.Error Unit)) := do
  if ← trySend ch v then return Task.pure (.ok ())
  let admission : IO.Promise Unit ← IO.Promise.new
  let admitted := admission.result?
  match ← offer ch v (some admission) with
  | .stored | .handTo _ => return Task.pure (.ok ())
  | .closed => return Task.pure (.error .closed)
  | .full => return admitted.map (sync := true) fun answer => if answer.isSome then .ok () else .error .closed

def tryRecv (ch : CloseableChannel α) : BaseIO (Option α) := do
  match ← request ch none with
  | .taken value _ => return some value
  | .empty | .closed => return none

/-- Gives `none` once the channel is closed and empty. -/
def recv (ch : CloseableChannel α) : BaseIO (Task (Option α)) := do
  if let some value ← tryRecv ch then return Task.pure (some value)
  let delivery : IO.Promise α ← IO.Promise.new
  let delivered := delivery.result?
  match ← request ch (some delivery) with
  | .taken value _ => return Task.pure (some value)
  | .closed => return Task.pure none
  | .empty => return delivered

/-- The promises of those who are turned away die with the old state, after the reference is free again. -/
def close (ch : CloseableChannel α) : EIO CloseableChannel.Error Unit := do
  let before : Beans.Mailbox α ← ch.mailbox.modifyGet fun box => (box, box.close)
  let wasClosed := before.isClosed
  BaseIO.toEIO (Runtime.hold before)
  if wasClosed then throw CloseableChannel.Error.alreadyClosed

def isClosed (ch : CloseableChannel α) : BaseIO Bool := ch.mailbox.modifyGet fun box => (box.isClosed, box)

partial def forAsync (f : α → BaseIO Unit) (ch : CloseableChannel α)
    (prio : Task.Priority := Task.Priority.default) : BaseIO (Task Unit) := do
  BaseIO.bindTask (← recv ch) (prio := prio) fun
    | some value => f value >>= fun _ => forAsync f ch prio
    | none => pure (Task.pure ())

def sync (ch : CloseableChannel α) : CloseableChannel.Sync α := ⟨ch⟩

end CloseableChannel

/-- Waits for a task of a channel. The channel must outlive the wait, or its death would end it. -/
private def awaitOn {α β : Type} (ch : CloseableChannel α) (start : BaseIO (Task β)) : BaseIO β := do
  let result ← IO.wait (← start)
  Runtime.hold ch
  return result

namespace CloseableChannel.Sync

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (CloseableChannel.Sync α) :=
  CloseableChannel.sync <$> CloseableChannel.new capacity

def trySend (ch : CloseableChannel.Sync α) (v : α) : BaseIO Bool := ch.channel.trySend v
def tryRecv (ch : CloseableChannel.Sync α) : BaseIO (Option α) := ch.channel.tryRecv
def close (ch : CloseableChannel.Sync α) : EIO CloseableChannel.Error Unit := ch.channel.close
def isClosed (ch : CloseableChannel.Sync α) : BaseIO Bool := ch.channel.isClosed
def recv (ch : CloseableChannel.Sync α) : BaseIO (Option α) := awaitOn ch.channel ch.channel.recv

def send (ch : CloseableChannel.Sync α) (v : α) : EIO CloseableChannel.Error Unit :=
  BaseIO.toEIO (awaitOn ch.channel (ch.channel.send v)) >>= EIO.ofExcept

end CloseableChannel.Sync

@[specialize] private partial def receiveAll {m : Type → Type} {α β : Type} [Monad m] [MonadLiftT BaseIO m]
    (ch : CloseableChannel.Sync α) (state : β) (body : α → β → m (ForInStep β)) : m β :=
  (monadLift ch.recv : m (Option α)) >>= fun
    | none => pure state
    | some value => body value state >>= fun
      | .done state => pure state
      | .yield state => receiveAll ch state body

instance {m : Type → Type} {α : Type} [Monad m] [MonadLiftT BaseIO m] : ForIn m (CloseableChannel.Sync α) α where
  forIn ch state body := receiveAll ch state body

/-- A channel that is never closed. -/
structure Channel (α : Type) where
  inner : CloseableChannel α

structure Channel.Sync (α : Type) where
  channel : Channel α

namespace Channel

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (Channel α) := Channel.mk <$> CloseableChannel.new capacity
def trySend (ch : Channel α) (v : α) : BaseIO Bool := ch.inner.trySend v
def tryRecv (ch : Channel α) : BaseIO (Option α) := ch.inner.tryRecv
def sync (ch : Channel α) : Channel.Sync α := ⟨ch⟩

def send (ch : Channel α) (v : α) : BaseIO (Task Unit) := do
  return (← ch.inner.send v).map (sync := true) fun _ => ()

def recv [Inhabited α] (ch : Channel α) : BaseIO (Task α) := do
  return (← ch.inner.recv).map (sync := true) fun value => value.getD default

def forAsync [Inhabited α] (f : α → BaseIO Unit) (ch : Channel α) (prio : Task.Priority := Task.Priority.default) :
    BaseIO (Task Unit) :=
  CloseableChannel.forAsync f ch.inner prio

end Channel

namespace Channel.Sync

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (Channel.Sync α) := Channel.sync <$> Channel.new capacity
def trySend (ch : Channel.Sync α) (v : α) : BaseIO Bool := ch.channel.trySend v
def tryRecv (ch : Channel.Sync α) : BaseIO (Option α) := ch.channel.tryRecv
def send (ch : Channel.Sync α) (v : α) : BaseIO Unit := awaitOn ch.channel.inner (ch.channel.send v)
def recv [Inhabited α] (ch : Channel.Sync α) : BaseIO α := awaitOn ch.channel.inner ch.channel.recv

end Channel.Sync

instance {m : Type → Type} {α : Type} [Inhabited α] [Monad m] [MonadLiftT BaseIO m] : ForIn m (Channel.Sync α) α where
  forIn ch state body := receiveAll ch.channel.inner.sync state body

end Std
