/-! Exceptions: their classes, `Except`, `ExceptT` and `OptionT`. -/

class MonadExceptOf (ε : semiOutParam Type) (m : Type → Type) where
  throw : {α : Type} → ε → m α
  tryCatch : {α : Type} → m α → (ε → m α) → m α

class MonadExcept (ε : outParam Type) (m : Type → Type) where
  throw : {α : Type} → ε → m α
  tryCatch : {α : Type} → m α → (ε → m α) → m α

export MonadExcept (throw tryCatch ofExcept)

@[inline] def throwThe (ε : Type) {m : Type → Type} [MonadExceptOf ε m] {α : Type} (e : ε) : m α :=
  MonadExceptOf.throw e
@[inline] def tryCatchThe (ε : Type) {m : Type → Type} [MonadExceptOf ε m] {α : Type} (x : m α)
    (handle : ε → m α) : m α :=
  MonadExceptOf.tryCatch x handle

instance [MonadExceptOf ε m] : MonadExcept ε m where
  throw e := MonadExceptOf.throw e
  tryCatch x handle := MonadExceptOf.tryCatch x handle

@[inline] def MonadExcept.orElse [MonadExcept ε m] (t₁ : m α) (t₂ : Unit → m α) : m α :=
  tryCatch t₁ fun _ => t₂ ()
instance (priority := 800) [MonadExcept ε m] : OrElse (m α) := ⟨MonadExcept.orElse⟩

@[inline] def MonadExcept.ofExcept [Monad m] [MonadExcept ε m] (x : Except ε α) : m α :=
  match x with
  | .ok a => pure a
  | .error e => throw e

@[inline] def liftExcept [MonadExceptOf ε m] [Pure m] (x : Except ε α) : m α :=
  match x with
  | .ok a => pure a
  | .error e => MonadExceptOf.throw e

@[inline] def observing [Monad m] [MonadExcept ε m] (act : m α) : m (Except ε α) :=
  tryCatch (act >>= fun a => pure (.ok a)) fun e => pure (.error e)

class MonadFinally (m : Type → Type) where
  tryFinally' : {α β : Type} → m α → (Option α → m β) → m (α × β)

export MonadFinally (tryFinally')

@[inline] def tryFinally [MonadFinally m] [Functor m] (x : m α) (finalizer : m β) : m α :=
  Prod.fst <$> tryFinally' x fun _ => finalizer

instance : MonadFinally Id := ⟨fun x after => (x.run, (after (some x.run)).run)⟩

inductive Except (ε α : Type) where
  | error (a : ε)
  | ok (a : α)

namespace Except

@[inline] protected def pure (a : α) : Except ε α := .ok a

@[inline] protected def bind (ma : Except ε α) (f : α → Except ε β) : Except ε β :=
  match ma with
  | .error e => .error e
  | .ok a => f a

@[inline] protected def map (f : α → β) (x : Except ε α) : Except ε β := Except.bind x fun a => .ok (f a)

@[inline] protected def tryCatch (ma : Except ε α) (handle : ε → Except ε α) : Except ε α :=
  match ma with
  | .error e => handle e
  | .ok a => .ok a

@[inline] def mapError (f : ε → ε') (x : Except ε α) : Except ε' α :=
  match x with
  | .error e => .error (f e)
  | .ok a => .ok a

@[inline] def toOption (x : Except ε α) : Option α := match x with | .ok a => some a | .error _ => none
@[inline] def isOk (x : Except ε α) : Bool := match x with | .ok _ => true | .error _ => false
@[inline] def toBool (x : Except ε α) : Bool := x.isOk
@[inline] def orElseLazy (x : Except ε α) (y : Unit → Except ε α) : Except ε α :=
  Except.tryCatch x fun _ => y ()

end Except

instance : Monad (Except ε) where
  pure := Except.pure
  bind := Except.bind

instance : MonadExceptOf ε (Except ε) where
  throw e := .error e
  tryCatch := Except.tryCatch

instance [Inhabited ε] : Inhabited (Except ε α) := ⟨.error default⟩

instance [ToString ε] [ToString α] : ToString (Except ε α) where
  toString
    | .error e => "error: " ++ toString e
    | .ok a => "ok: " ++ toString a

def ExceptT (ε : Type) (m : Type → Type) (α : Type) : Type := m (Except ε α)

namespace ExceptT

@[inline] def mk {ε : Type} {m : Type → Type} {α : Type} (x : m (Except ε α)) : ExceptT ε m α := x
@[inline] def run {ε : Type} {m : Type → Type} {α : Type} (x : ExceptT ε m α) : m (Except ε α) := x
@[inline] protected def pure [Monad m] (a : α) : ExceptT ε m α := ExceptT.mk (Pure.pure (Except.ok a))
@[inline] def lift [Monad m] (t : m α) : ExceptT ε m α := ExceptT.mk (Except.ok <$> t)
@[inline] def adapt [Monad m] (f : ε → ε') (x : ExceptT ε m α) : ExceptT ε' m α :=
  ExceptT.mk (Except.mapError f <$> x.run)

@[inline] protected def bind [Monad m] (ma : ExceptT ε m α) (f : α → ExceptT ε m β) : ExceptT ε m β :=
  ExceptT.mk (ma.run >>= fun
    | .ok a => (f a).run
    | .error e => Pure.pure (Except.error e))

@[inline] protected def tryCatch [Monad m] (ma : ExceptT ε m α) (handle : ε → ExceptT ε m α) :
    ExceptT ε m α :=
  ExceptT.mk (ma.run >>= fun
    | .ok a => Pure.pure (Except.ok a)
    | .error e => (handle e).run)

@[inline] protected def map [Monad m] (f : α → β) (x : ExceptT ε m α) : ExceptT ε m β :=
  ExceptT.mk (Except.map f <$> x.run)
@[inline] def runCatch [Monad m] (x : ExceptT α m α) : m α := (fun | .ok a => a | .error a => a) <$> x.run

end ExceptT

instance [Monad m] : Monad (ExceptT ε m) where
  pure := ExceptT.pure
  bind := ExceptT.bind

instance [Monad m] : MonadLift (Except ε) (ExceptT ε m) := ⟨fun x => ExceptT.mk (pure x)⟩
instance [Monad m] : MonadLift m (ExceptT ε m) := ⟨ExceptT.lift⟩
instance [Monad m] [Inhabited ε] : Inhabited (ExceptT ε m α) := ⟨ExceptT.mk (pure (.error default))⟩

instance [MonadExceptOf ε₁ m] : MonadExceptOf ε₁ (ExceptT ε₂ m) where
  throw e := ExceptT.mk (throwThe ε₁ e)
  tryCatch x handle := ExceptT.mk (tryCatchThe ε₁ x.run fun e => (handle e).run)

instance [Monad m] : MonadExceptOf ε (ExceptT ε m) where
  throw e := ExceptT.mk (pure (Except.error e))
  tryCatch := ExceptT.tryCatch

instance [MonadFinally m] [Monad m] : MonadFinally (ExceptT ε m) where
  tryFinally' x after := ExceptT.mk do
    match ← tryFinally' x.run fun result => (after (result.bind Except.toOption)).run with
    | (_, .error e) => pure (.error e)
    | (.error e, _) => pure (.error e)
    | (.ok a, .ok b) => pure (.ok (a, b))

def OptionT (m : Type → Type) (α : Type) : Type := m (Option α)

namespace OptionT

@[inline] def mk {m : Type → Type} {α : Type} (x : m (Option α)) : OptionT m α := x
@[inline] def run {m : Type → Type} {α : Type} (x : OptionT m α) : m (Option α) := x
@[inline] protected def pure [Monad m] (a : α) : OptionT m α := OptionT.mk (Pure.pure (some a))
@[inline] def fail [Monad m] : OptionT m α := OptionT.mk (Pure.pure none)
@[inline] def lift [Monad m] (x : m α) : OptionT m α := OptionT.mk (some <$> x)

@[inline] protected def bind [Monad m] (x : OptionT m α) (f : α → OptionT m β) : OptionT m β :=
  OptionT.mk (x.run >>= fun
    | some a => (f a).run
    | none => Pure.pure none)

@[inline] protected def orElse [Monad m] (x : OptionT m α) (y : Unit → OptionT m α) : OptionT m α :=
  OptionT.mk (x.run >>= fun
    | some a => Pure.pure (some a)
    | none => (y ()).run)

end OptionT

instance [Monad m] : Monad (OptionT m) where
  pure := OptionT.pure
  bind := OptionT.bind

instance [Monad m] : Alternative (OptionT m) where
  failure := OptionT.fail
  orElse := OptionT.orElse

instance [Monad m] : MonadLift m (OptionT m) := ⟨OptionT.lift⟩
instance [Pure m] : Inhabited (OptionT m α) := ⟨OptionT.mk (pure none)⟩

instance [Monad m] : MonadExceptOf PUnit (OptionT m) where
  throw _ := OptionT.fail
  tryCatch := OptionT.orElse

instance [MonadExceptOf ε m] : MonadExceptOf ε (OptionT m) where
  throw e := OptionT.mk (throwThe ε e)
  tryCatch x handle := OptionT.mk (tryCatchThe ε x.run fun e => (handle e).run)
