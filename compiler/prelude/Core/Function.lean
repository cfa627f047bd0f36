/-! Function combinators, panics and debugging aids. -/

@[inline] def id {α : Type} (a : α) : α := a
@[inline] def inline {α : Type} (a : α) : α := a
@[inline] def flip {α β φ : Type} (f : α → β → φ) (b : β) (a : α) : φ := f a b
@[inline] def Function.comp {α β δ : Type} (f : β → δ) (g : α → β) : α → δ := fun x => f (g x)
@[inline] def Function.const {α : Type} (β : Type) (a : α) : β → α := fun _ => a
@[inline] def Function.curry (f : α × β → φ) (a : α) (b : β) : φ := f (a, b)
@[inline] def Function.uncurry (f : α → β → φ) (p : α × β) : φ := f p.1 p.2

/-- Writes a line to standard error when the value is computed. -/
@[extern "debug_report"] private opaque reporting {α : Type} (message : String) (value : α) : α
@[extern "debug_panic"] private opaque panicking {α : Type} (message : String) (value : α) : α
@[extern "debug_bad_index"] private opaque reportingBadIndex {α : Type} (index size : Nat) (value : α) : α
@[extern "debug_report_if_shared"] private opaque reportingIfShared {α : Type} (message : String)
    (value : α) : α

@[noinline, never_extract] def panic {α : Type} [Inhabited α] (msg : String) : α := panicking msg default

@[noinline, never_extract] def Beans.panicAfter {α : Type} [Inhabited α] (place msg : String) : α :=
  panic (place ++ msg)

@[noinline, never_extract] def panicWithPosWithDecl {α : Type} [Inhabited α] (modName declName : String)
    (line col : Nat) (msg : String) : α :=
  panic s!"PANIC at {declName} {modName}:{line}:{col}: {msg}"

@[noinline, never_extract] def panicWithPos {α : Type} [Inhabited α] (modName : String) (line col : Nat)
    (msg : String) : α :=
  panic s!"PANIC at {modName}:{line}:{col}: {msg}"

@[inline] def outOfBounds {α : Type} [Inhabited α] : α := panicking "PANIC: index out of bounds" default
@[inline] private def badIndex {α : Type} [Inhabited α] (index size : Nat) : α := reportingBadIndex index size default

@[noinline, specialize, never_extract] def dbgTrace {α : Type} (s : String) (f : Unit → α) : α :=
  f (reporting s ())
def dbgTraceVal {α : Type} [ToString α] (a : α) : α := reporting (toString a) a
@[inline] def dbgTraceIfShared {α : Type} (s : String) (a : α) : α := reportingIfShared s a

/-- The value at a type that is taken to be its own. If it is not, using the result ends the program. -/
@[builtin "retype"] opaque Beans.retype {α β : Type} (a : α) : β := Beans.unreachable

@[inline] def cast {α β : Type} (h : α = β) (a : α) : β := Beans.retype a
@[inline] def unsafeCast {α β : Type} (a : α) : β := Beans.retype a

/-- Whether the two have one type at run time. The compiler knows, and drops the other branch of a test. -/
@[builtin "same_type"] private opaque Beans.sameType (α β : Type) : Bool

/-- Whether the program calls that definition of the prelude, which must be `@[noinline]`. The compiler knows that too. -/
@[builtin "reaches"] private opaque Beans.reaches (name : String) : Bool

/-- Holds a value of any type, which only a cast can take out. -/
@[builtin "box"] private opaque Beans.Box : Type

/-! A value that lives in no cell, as a structure may, is the same as another if all its fields are. -/

@[extern "same_object"] opaque ptrEq {α : Type} (a b : α) : Bool
@[extern "address_of"] opaque ptrAddrUnsafe {α : Type} (a : α) : USize
@[extern "is_exclusive"] opaque isExclusiveUnsafe {α : Type} (a : α) : Bool
@[inline] def withPtrEq {α : Type} (a b : α) (k : Unit → Bool) (h : a = b → k () = true) : Bool := ptrEq a b || k ()
