/-! Tasks: pure ones, and those with effects. -/

@[builtin "task"] opaque Task (α : Type) : Type

abbrev Task.Priority : Type := Nat

@[inline] def Task.Priority.default : Task.Priority := 0
@[inline] def Task.Priority.max : Task.Priority := 8
/-- A task with this priority or a higher one has a thread of its own. -/
@[inline] def Task.Priority.dedicated : Task.Priority := 9

@[extern "task_spawn"] private opaque spawnPure {α : Type} (fn : Unit → α) (prio : Nat) : Task α
@[extern "task_map"] private opaque mapPure {α β : Type} (f : α → β) (x : Task α) (prio : Nat) (sync : Bool) : Task β
@[extern "task_bind"] private opaque bindPure {α β : Type} (f : α → Task β) (x : Task α) (prio : Nat)
    (sync : Bool) : Task β

@[extern "io_spawn"] private opaque spawnAction {α : Type} (act : Beans.World → α) (prio : Nat)
    (world : Beans.World) : Task α
@[extern "io_map_task"] private opaque mapTaskAction {α β : Type} (f : α → Beans.World → β) (x : Task α) (prio : Nat)
    (sync : Bool) (world : Beans.World) : Task β
@[extern "io_bind_task"] private opaque bindTaskAction {α β : Type} (f : α → Beans.World → Task β) (x : Task α)
    (prio : Nat) (sync : Bool) (world : Beans.World) : Task β

@[extern "io_wait"] private opaque waitFor {α : Type} (t : Task α) (world : Beans.World) : α
@[extern "io_wait_any"] private opaque waitForFirst {α : Type} (tasks : Array (Task α)) (world : Beans.World) : Nat
@[extern "array_get"] private opaque taskAt {α : Type} (tasks : Array (Task α)) (index : Nat) : Task α
@[extern "io_task_state"] private opaque stateCode {α : Type} (t : Task α) (world : Beans.World) : UInt8
@[extern "io_cancel"] private opaque raiseCancelFlag {α : Type} (t : Task α) (world : Beans.World) : Unit
@[extern "io_check_canceled"] private opaque readCancelFlag (world : Beans.World) : Bool
@[extern "io_sleep"] private opaque sleepFor (ms : UInt32) (world : Beans.World) : Unit
@[extern "io_fiber_id"] private opaque fiberId (world : Beans.World) : UInt64

@[extern "task_pure"] opaque Task.pure {α : Type} (get : α) : Task α
@[extern "task_get"] opaque Task.get {α : Type} (self : Task α) : α

instance [Inhabited α] : Inhabited (Task α) := ⟨Task.pure default⟩

@[inline] def Task.spawn {α : Type} (fn : Unit → α) (prio : Task.Priority := Task.Priority.default) : Task α :=
  spawnPure fn prio

@[inline] def Task.map {α β : Type} (f : α → β) (x : Task α) (prio : Task.Priority := Task.Priority.default)
    (sync : Bool := false) : Task β :=
  mapPure f x prio sync

@[inline] def Task.bind {α β : Type} (x : Task α) (f : α → Task β) (prio : Task.Priority := Task.Priority.default)
    (sync : Bool := false) : Task β :=
  bindPure f x prio sync

/-- The results in order, once all are there. It is made of continuations, so no fiber waits. -/
private def gather {α : Type} (tasks : List (Task α)) : Task (List α) :=
  let add (earlier : Task (List α)) (task : Task α) : Task (List α) :=
    bindPure (fun values => mapPure (fun value => value :: values) task 0 true) earlier 0 true
  mapPure List.reverse (tasks.foldl add (Task.pure [])) 0 true

def Task.mapList {α β : Type} (f : List α → β) (tasks : List (Task α))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : Task β :=
  mapPure f (gather tasks) prio sync

/-! Tasks with effects run even if nobody keeps them. -/

@[inline] def BaseIO.asTask {α : Type} (act : BaseIO α) (prio : Task.Priority := Task.Priority.default) :
    BaseIO (Task α) :=
  fun world => spawnAction (fun inner => act inner) prio world

@[inline] def BaseIO.mapTask {α β : Type} (f : α → BaseIO β) (t : Task α)
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task β) :=
  fun world => mapTaskAction (fun a inner => f a inner) t prio sync world

@[inline] def BaseIO.bindTask {α β : Type} (t : Task α) (f : α → BaseIO (Task β))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task β) :=
  fun world => bindTaskAction (fun a inner => f a inner) t prio sync world

@[inline] def BaseIO.chainTask {α : Type} (t : Task α) (f : α → BaseIO Unit)
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO Unit :=
  BaseIO.mapTask f t prio sync >>= fun _ => pure ()

@[inline] def BaseIO.mapTasks {α β : Type} (f : List α → BaseIO β) (tasks : List (Task α))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task β) :=
  BaseIO.mapTask f (gather tasks) prio sync

@[inline] def EIO.asTask {ε α : Type} (act : EIO ε α) (prio : Task.Priority := Task.Priority.default) :
    BaseIO (Task (Except ε α)) :=
  BaseIO.asTask (EIO.toBaseIO act) prio

@[inline] def EIO.mapTask {α ε β : Type} (f : α → EIO ε β) (t : Task α)
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task (Except ε β)) :=
  BaseIO.mapTask (fun a => EIO.toBaseIO (f a)) t prio sync

@[inline] def EIO.bindTask {α ε β : Type} (t : Task α) (f : α → EIO ε (Task (Except ε β)))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task (Except ε β)) :=
  BaseIO.bindTask t (fun a => EIO.catchExceptions (f a) fun e => pure (Task.pure (Except.error e))) prio sync

@[inline] def EIO.chainTask {α ε : Type} (t : Task α) (f : α → EIO ε Unit)
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : EIO ε Unit :=
  BaseIO.toEIO (EIO.mapTask f t prio sync >>= fun _ => pure ())

@[inline] def EIO.mapTasks {α ε β : Type} (f : List α → EIO ε β) (tasks : List (Task α))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task (Except ε β)) :=
  EIO.mapTask f (gather tasks) prio sync

@[inline] def IO.asTask {α : Type} (act : IO α) (prio : Task.Priority := Task.Priority.default) :
    BaseIO (Task (Except IO.Error α)) :=
  EIO.asTask act prio

@[inline] def IO.mapTask {α β : Type} (f : α → IO β) (t : Task α) (prio : Task.Priority := Task.Priority.default)
    (sync : Bool := false) : BaseIO (Task (Except IO.Error β)) :=
  EIO.mapTask f t prio sync

@[inline] def IO.bindTask {α β : Type} (t : Task α) (f : α → IO (Task (Except IO.Error β)))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task (Except IO.Error β)) :=
  EIO.bindTask t f prio sync

@[inline] def IO.chainTask {α : Type} (t : Task α) (f : α → IO Unit)
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : IO Unit :=
  EIO.chainTask t f prio sync

@[inline] def IO.mapTasks {α β : Type} (f : List α → IO β) (tasks : List (Task α))
    (prio : Task.Priority := Task.Priority.default) (sync : Bool := false) : BaseIO (Task (Except IO.Error β)) :=
  EIO.mapTasks f tasks prio sync

/-! Waiting, watching and cancelling. -/

@[inline] def IO.wait {α : Type} (t : Task α) : BaseIO α := fun world => waitFor t world

/-- The result of the first task in the list that has finished, and the other tasks. -/
def IO.waitAny' {α : Type} (tasks : List (Task α)) (h : 0 < tasks.length := by exact Nat.zero_lt_succ _) :
    BaseIO (α × List (Task α)) := fun world =>
  let candidates := tasks.toArray
  let index := waitForFirst candidates world
  (Task.get (taskAt candidates index), tasks.eraseIdx index)

def IO.waitAny {α : Type} (tasks : List (Task α)) (h : tasks.length > 0 := by exact Nat.zero_lt_succ _) :
    BaseIO α := fun world =>
  let candidates := tasks.toArray
  Task.get (taskAt candidates (waitForFirst candidates world))

inductive IO.TaskState where
  | waiting
  | running
  | finished
  deriving Inhabited, Repr, DecidableEq, Ord

protected def IO.TaskState.toString : IO.TaskState → String
  | .waiting => "waiting"
  | .running => "running"
  | .finished => "finished"

instance : ToString IO.TaskState := ⟨IO.TaskState.toString⟩
instance : LT IO.TaskState := ltOfOrd
instance : LE IO.TaskState := leOfOrd
instance : Min IO.TaskState := ⟨fun a b => if (compare a b).isLE then a else b⟩
instance : Max IO.TaskState := ⟨fun a b => if (compare a b).isLE then b else a⟩

def IO.getTaskState {α : Type} (task : Task α) : BaseIO IO.TaskState := fun world =>
  let code := stateCode task world
  if code == 0 then IO.TaskState.waiting else if code == 1 then IO.TaskState.running else IO.TaskState.finished

@[inline] def IO.hasFinished {α : Type} (task : Task α) : BaseIO Bool := fun world => stateCode task world == 2

@[inline] def IO.cancel {α : Type} (task : Task α) : BaseIO Unit := fun world => raiseCancelFlag task world
@[inline] def IO.checkCanceled : BaseIO Bool := fun world => readCancelFlag world
@[inline] def IO.sleep (ms : UInt32) : BaseIO Unit := fun world => sleepFor ms world

/-- A number that stays the same while a task runs, although the task may move between threads. -/
@[inline] def IO.getTID : BaseIO UInt64 := fun world => fiberId world

@[noinline] def dbgSleep {α : Type} (ms : UInt32) (f : Unit → α) : α :=
  unsafeBaseIO (IO.sleep ms >>= fun _ => pure (f ()))
