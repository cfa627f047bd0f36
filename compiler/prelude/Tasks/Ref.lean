/-! Mutable references. Each operation takes effect whole, however many tasks share the reference. -/

@[builtin "ref"] opaque Beans.Cell (α : Type) : Type

namespace Beans.Cell

@[extern "ref_new"] opaque new {α : Type} (value : α) (world : Beans.World) : Beans.Cell α
@[extern "ref_get"] opaque get {α : Type} (cell : Beans.Cell α) (world : Beans.World) : α
@[extern "ref_set"] opaque set {α : Type} (cell : Beans.Cell α) (value : α) (world : Beans.World) : Unit
@[extern "ref_swap"] opaque swap {α : Type} (cell : Beans.Cell α) (value : α) (world : Beans.World) : α
@[extern "ref_same"] opaque same {α : Type} (first second : Beans.Cell α) (world : Beans.World) : Bool

/-- Moves the value out. Every other access waits until `put`. -/
@[extern "ref_take"] opaque take {α : Type} (cell : Beans.Cell α) (world : Beans.World) : α
@[extern "ref_try_take"] opaque tryTake {α : Type} (cell : Beans.Cell α) (world : Beans.World) : Bool
@[extern "ref_put"] opaque put {α : Type} (cell : Beans.Cell α) (value : α) (world : Beans.World) : Unit

@[extern "ref_leave_open"] private opaque leaveOpen {α : Type} (cell : Beans.Cell α) (world : Beans.World) : Unit
@[extern "ref_claim_open"] private opaque claimOpen {α : Type} (cell : Beans.Cell α) (world : Beans.World) : Bool

/-- Lean's unsafe `take`: the reference stays empty until any task calls `set`. -/
@[noinline] private def takeUntilSet {α : Type} (cell : Beans.Cell α) (world : Beans.World) : α :=
  let value := take cell world
  let _done := leaveOpen cell world
  value

@[inline] private def setOrPut {α : Type} (cell : Beans.Cell α) (value : α) (world : Beans.World) : Unit :=
  if Beans.reaches "Beans.Cell.takeUntilSet" && claimOpen cell world then put cell value world else set cell value world

@[inline] def modify {α : Type} (cell : Beans.Cell α) (f : α → α) (world : Beans.World) : Unit :=
  let old := take cell world
  put cell (f old) world

@[inline] def modifyGet {α β : Type} (cell : Beans.Cell α) (f : α → β × α) (world : Beans.World) : β :=
  match f (take cell world) with
  | (answer, value) =>
    let _done := put cell value world
    answer

end Beans.Cell

structure ST.Ref (σ α : Type) where
  cell : Beans.Cell α

abbrev IO.Ref (α : Type) : Type := ST.Ref IO.RealWorld α

@[inline] private def liftAction (σ : Type) {m : Type → Type} {α : Type} [MonadLiftT (ST σ) m]
    (action : Beans.World → α) : m α :=
  monadLift (m := ST σ) (n := m) action

@[inline] def ST.mkRef {σ : Type} {m : Type → Type} [MonadLiftT (ST σ) m] {α : Type} (a : α) : m (ST.Ref σ α) :=
  liftAction σ fun world => ST.Ref.mk (Beans.Cell.new a world)

@[inline] def IO.mkRef {α : Type} (a : α) : BaseIO (IO.Ref α) := fun world => ST.Ref.mk (Beans.Cell.new a world)

namespace ST.Ref

variable {σ : Type} {m : Type → Type} [MonadLiftT (ST σ) m] {α β : Type}

@[inline] def get (r : ST.Ref σ α) : m α := liftAction σ fun world => Beans.Cell.get r.cell world
@[inline] def set (r : ST.Ref σ α) (a : α) : m Unit := liftAction σ fun world => Beans.Cell.setOrPut r.cell a world
@[inline] def take (r : ST.Ref σ α) : m α := liftAction σ fun world => Beans.Cell.takeUntilSet r.cell world
@[inline] def swap (r : ST.Ref σ α) (a : α) : m α := liftAction σ fun world => Beans.Cell.swap r.cell a world

@[inline] def ptrEq (r1 r2 : ST.Ref σ α) : m Bool :=
  liftAction σ fun world => Beans.Cell.same r1.cell r2.cell world

@[inline] def modify (r : ST.Ref σ α) (f : α → α) : m Unit :=
  liftAction σ fun world => Beans.Cell.modify r.cell f world

@[inline] def modifyGet (r : ST.Ref σ α) (f : α → β × α) : m β :=
  liftAction σ fun world => Beans.Cell.modifyGet r.cell f world

@[inline] def toMonadStateOf (r : ST.Ref σ α) : MonadStateOf α m where
  get := ST.Ref.get r
  set a := ST.Ref.set r a
  modifyGet f := ST.Ref.modifyGet r f

end ST.Ref

namespace ST.Prim

variable {σ α β : Type}

@[inline] def mkRef (a : α) : ST σ (ST.Ref σ α) := fun world => ST.Ref.mk (Beans.Cell.new a world)
@[inline] def Ref.get (r : ST.Ref σ α) : ST σ α := Beans.Cell.get r.cell
@[inline] def Ref.set (r : ST.Ref σ α) (a : α) : ST σ Unit := Beans.Cell.setOrPut r.cell a
@[inline] def Ref.swap (r : ST.Ref σ α) (a : α) : ST σ α := Beans.Cell.swap r.cell a
@[inline] def Ref.take (r : ST.Ref σ α) : ST σ α := Beans.Cell.takeUntilSet r.cell
@[inline] def Ref.ptrEq (r1 r2 : ST.Ref σ α) : ST σ Bool := Beans.Cell.same r1.cell r2.cell
@[inline] def Ref.modify (r : ST.Ref σ α) (f : α → α) : ST σ Unit := Beans.Cell.modify r.cell f
@[inline] def Ref.modifyGet (r : ST.Ref σ α) (f : α → β × α) : ST σ β := Beans.Cell.modifyGet r.cell f

end ST.Prim

@[extern "share_value"] private opaque shareValue {α : Type} (a : α) (world : Beans.World) : α
@[extern "persist_value"] private opaque persistValue {α : Type} (a : α) (world : Beans.World) : α
@[extern "keep_alive"] private opaque keepAlive {α : Type} (a : α) (world : Beans.World) : Unit

@[inline] def Runtime.markMultiThreaded {α : Type} (a : α) : BaseIO α := fun world => shareValue a world
@[inline] def Runtime.markPersistent {α : Type} (a : α) : BaseIO α := fun world => persistValue a world

/-- Keeps `a` alive for good. -/
def Runtime.forget {α : Type} (a : α) : BaseIO Unit := Runtime.markPersistent a >>= fun _ => pure ()

/-- Keeps `a` alive until here. -/
@[inline] def Runtime.hold {α : Type} (a : α) : BaseIO Unit := fun world => keepAlive a world
