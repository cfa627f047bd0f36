/-! Values computed at most once, when first needed. -/

@[builtin "thunk"] opaque Thunk (α : Type) : Type

namespace Thunk

@[extern "thunk_new"] opaque mk {α : Type} (fn : Unit → α) : Thunk α
@[extern "thunk_pure"] protected opaque pure {α : Type} (a : α) : Thunk α
@[extern "thunk_get"] protected opaque get {α : Type} (x : Thunk α) : α

@[inline] def fn {α : Type} (self : Thunk α) : Unit → α := fun _ => Thunk.get self

@[inline] protected def map {α β : Type} (f : α → β) (x : Thunk α) : Thunk β := Thunk.mk fun _ => f (Thunk.get x)

@[inline] protected def bind {α β : Type} (x : Thunk α) (f : α → Thunk β) : Thunk β :=
  Thunk.mk fun _ => Thunk.get (f (Thunk.get x))

end Thunk

instance [Inhabited α] : Inhabited (Thunk α) := ⟨Thunk.pure default⟩
