/-! `Std.Sync.Channel`: queues between tasks that are unbounded, bounded, or a rendezvous at capacity 0. -/

/-- All that a channel holds. Receivers wait only while there is no value and no sender, and senders only while
there is no room. An operation takes it out of its reference once, and makes a promise only if it must wait. -/
structure Beans.Mailbox (α : Type) where
  /-- How many more values it takes. -/
  room : Nat
  isRendezvous : Bool
  isClosed : Bool
  values : Beans.Fifo α
  receivers : Beans.Fifo (IO.Promise α)
  senders : Beans.Fifo (α × IO.Promise Unit)

namespace Beans.Mailbox

variable {α : Type}

/-- More values than any memory holds. -/
@[inline] private def unbounded : Nat := 1000000000000000

def new (capacity : Option Nat) : Mailbox α :=
  ⟨capacity.getD unbounded, capacity == some 0, false, Fifo.empty, Fifo.empty, Fifo.empty⟩

/-- How an operation went. -/
inductive Outcome (β : Type) where
  | done (result : β)
  /-- The channel is closed, or the operation would have to wait and may not. -/
  | refused
  /-- The task gives `none` if the channel is closed first. -/
  | queued (result : Task (Option β))

@[inline] private def takeOut (ref : IO.Ref (Mailbox α)) : BaseIO (Mailbox α) := fun world => Cell.take ref.cell world

/-- Promises are resolved only after this, since their continuations may use the channel. -/
@[inline] private def putBack (ref : IO.Ref (Mailbox α)) (box : Mailbox α) : BaseIO Unit := fun world =>
  Cell.put ref.cell box world

@[inline] def offer (ref : IO.Ref (Mailbox α)) (value : α) (mayWait : Bool) : BaseIO (Outcome Unit) := do
  let box ← takeOut ref
  if box.isClosed || (box.room == 0 && !mayWait && box.receivers.isEmpty) then
    putBack ref box
    return .refused
  let ⟨room, isRendezvous, _, values, receivers, senders⟩ := box
  if receivers.isEmpty then
    if room != 0 then
      putBack ref ⟨room - 1, isRendezvous, false, values.push value, receivers, senders⟩
      return .done ()
    let admission : IO.Promise Unit ← IO.Promise.new
    let admitted := admission.result?
    putBack ref ⟨0, isRendezvous, false, values, receivers, senders.push (value, admission)⟩
    return .queued admitted
  let (receiver, others) := receivers.pop
  putBack ref ⟨room, isRendezvous, false, values, others, senders⟩
  if let some receiver := receiver then receiver.resolve value
  return .done ()

/-- The first waiting sender moves up. -/
@[inline] def request (ref : IO.Ref (Mailbox α)) (mayWait : Bool) : BaseIO (Outcome α) := do
  let box ← takeOut ref
  if (box.isClosed || !mayWait) && box.values.isEmpty && box.senders.isEmpty then
    putBack ref box
    return .refused
  let ⟨room, isRendezvous, isClosed, values, receivers, senders⟩ := box
  let (first, values) := values.pop
  let (sender, senders) := if senders.isEmpty then (none, senders) else senders.pop
  match first, sender with
  | some value, none =>
    putBack ref ⟨room + 1, isRendezvous, isClosed, values, receivers, senders⟩
    return .done value
  | some value, some (next, admission) =>
    putBack ref ⟨room, isRendezvous, isClosed, values.push next, receivers, senders⟩
    admission.resolve ()
    return .done value
  | none, some (value, admission) =>
    putBack ref ⟨room, isRendezvous, isClosed, values, receivers, senders⟩
    admission.resolve ()
    return .done value
  | none, none =>
    let delivery : IO.Promise α ← IO.Promise.new
    let delivered := delivery.result?
    putBack ref ⟨room, isRendezvous, isClosed, values, receivers.push delivery, senders⟩
    return .queued delivered

/-- Drops those who wait, but for the senders at a rendezvous, whose values can still be received. -/
def close (box : Mailbox α) : Mailbox α :=
  { box with isClosed := true, receivers := Fifo.empty,
             senders := if box.isRendezvous then box.senders else Fifo.empty }

/-- Waits for an operation. The channel must outlive the wait, or its death would end it. -/
@[inline] def await {β : Type} (ref : IO.Ref (Mailbox α)) : Outcome β → BaseIO (Option β)
  | .done result => pure (some result)
  | .refused => pure none
  | .queued task => do
    let result ← IO.wait task
    Runtime.hold ref
    return result

@[inline] def Outcome.toTask {β γ : Type} (convert : Option β → γ) : Outcome β → Task γ
  | .done result => Task.pure (convert (some result))
  | .refused => Task.pure (convert none)
  | .queued task => task.map convert (sync := true)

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

def CloseableChannel.Sync (α : Type) : Type := CloseableChannel α
@[inline] private def CloseableChannel.Sync.channel {α : Type} (ch : CloseableChannel.Sync α) : CloseableChannel α := ch

namespace CloseableChannel

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (CloseableChannel α) := do
  return CloseableChannel.mk (← IO.mkRef (Beans.Mailbox.new capacity))

@[inline] private def sendResult (answer : Option Unit) : Except CloseableChannel.Error Unit :=
  if answer.isSome then .ok () else .error .closed

def trySend (ch : CloseableChannel α) (v : α) : BaseIO Bool := do
  return (← Beans.Mailbox.offer ch.mailbox v false) matches .done _

def send (ch : CloseableChannel α) (v : α) : BaseIO (Task (Except CloseableChannel.Error Unit)) := do
  return (← Beans.Mailbox.offer ch.mailbox v true).toTask sendResult

def tryRecv (ch : CloseableChannel α) : BaseIO (Option α) := do
  match ← Beans.Mailbox.request ch.mailbox false with
  | .done value => return some value
  | _ => return none

/-- Gives `none` once the channel is closed and empty. -/
def recv (ch : CloseableChannel α) : BaseIO (Task (Option α)) := do
  match ← Beans.Mailbox.request ch.mailbox true with
  | .done value => return Task.pure (some value)
  | .refused => return Task.pure none
  | .queued delivered => return delivered

/-- The promises of those who are turned away die with the old state, after the reference is free again. -/
def close (ch : CloseableChannel α) : EIO CloseableChannel.Error Unit := do
  let before : Beans.Mailbox α ← ch.mailbox.modifyGet fun box => (box, box.close)
  let wasClosed := before.isClosed
  BaseIO.toEIO (Runtime.hold before)
  if wasClosed then throw CloseableChannel.Error.alreadyClosed

def isClosed (ch : CloseableChannel α) : BaseIO Bool := do return (← ch.mailbox.get).isClosed

partial def forAsync (f : α → BaseIO Unit) (ch : CloseableChannel α)
    (prio : Task.Priority := Task.Priority.default) : BaseIO (Task Unit) := do
  BaseIO.bindTask (← recv ch) (prio := prio) fun
    | some value => f value >>= fun _ => forAsync f ch prio
    | none => pure (Task.pure ())

def sync (ch : CloseableChannel α) : CloseableChannel.Sync α := ch

end CloseableChannel

namespace CloseableChannel.Sync

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (CloseableChannel.Sync α) :=
  CloseableChannel.sync <$> CloseableChannel.new capacity

def trySend (ch : CloseableChannel.Sync α) (v : α) : BaseIO Bool := ch.channel.trySend v
def tryRecv (ch : CloseableChannel.Sync α) : BaseIO (Option α) := ch.channel.tryRecv
def close (ch : CloseableChannel.Sync α) : EIO CloseableChannel.Error Unit := ch.channel.close
def isClosed (ch : CloseableChannel.Sync α) : BaseIO Bool := ch.channel.isClosed

def recv (ch : CloseableChannel.Sync α) : BaseIO (Option α) :=
  Beans.Mailbox.request ch.channel.mailbox true >>= Beans.Mailbox.await ch.channel.mailbox

private def deliver (ch : CloseableChannel.Sync α) (v : α) : BaseIO (Option Unit) :=
  Beans.Mailbox.offer ch.channel.mailbox v true >>= Beans.Mailbox.await ch.channel.mailbox

def send (ch : CloseableChannel.Sync α) (v : α) : EIO CloseableChannel.Error Unit :=
  BaseIO.toEIO (deliver ch v) >>= fun answer => EIO.ofExcept (CloseableChannel.sendResult answer)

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

def Channel.Sync (α : Type) : Type := Channel α
@[inline] private def Channel.Sync.channel {α : Type} (ch : Channel.Sync α) : Channel α := ch

namespace Channel

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (Channel α) := Channel.mk <$> CloseableChannel.new capacity
def trySend (ch : Channel α) (v : α) : BaseIO Bool := ch.inner.trySend v
def tryRecv (ch : Channel α) : BaseIO (Option α) := ch.inner.tryRecv
def sync (ch : Channel α) : Channel.Sync α := ch

def send (ch : Channel α) (v : α) : BaseIO (Task Unit) := do
  return (← Beans.Mailbox.offer ch.inner.mailbox v true).toTask fun _ => ()

def recv [Inhabited α] (ch : Channel α) : BaseIO (Task α) := do
  return (← Beans.Mailbox.request ch.inner.mailbox true).toTask fun value => value.getD default

def forAsync [Inhabited α] (f : α → BaseIO Unit) (ch : Channel α) (prio : Task.Priority := Task.Priority.default) :
    BaseIO (Task Unit) :=
  CloseableChannel.forAsync f ch.inner prio

end Channel

namespace Channel.Sync

variable {α : Type}

def new (capacity : Option Nat := none) : BaseIO (Channel.Sync α) := Channel.sync <$> Channel.new capacity
def trySend (ch : Channel.Sync α) (v : α) : BaseIO Bool := ch.channel.trySend v
def tryRecv (ch : Channel.Sync α) : BaseIO (Option α) := ch.channel.tryRecv
def send (ch : Channel.Sync α) (v : α) : BaseIO Unit := discard (ch.channel.inner.sync.deliver v)
def recv [Inhabited α] (ch : Channel.Sync α) : BaseIO α := do
  return (← ch.channel.inner.sync.recv).getD default

end Channel.Sync

instance {m : Type → Type} {α : Type} [Inhabited α] [Monad m] [MonadLiftT BaseIO m] : ForIn m (Channel.Sync α) α where
  forIn ch state body := receiveAll ch.channel.inner.sync state body

end Std
