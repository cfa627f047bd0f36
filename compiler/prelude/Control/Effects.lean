/-! The monads with effects. An action is a function of the world, a token without bits: calls that take it
run in the order written. -/

@[builtin "world"] opaque Beans.World : Type

/-- A world for effects that cannot be seen from outside. -/
@[extern "world_new"] private opaque newWorld (seed : Unit) : Beans.World

opaque IO.RealWorld : Type

@[irreducible] def ST (σ α : Type) : Type := Beans.World → α
@[irreducible] def EST (ε σ α : Type) : Type := Beans.World → Except ε α
@[irreducible] def BaseIO (α : Type) : Type := Beans.World → α
@[irreducible] def EIO (ε α : Type) : Type := Beans.World → Except ε α
abbrev IO : Type → Type := EIO IO.Error

@[inline] private def sequenceActions (x : Beans.World → α) (f : α → Beans.World → β) (world : Beans.World) : β :=
  let a := x world
  f a world

@[inline] private def finishAction (x : Beans.World → α) (after : Option α → Beans.World → β)
    (world : Beans.World) : α × β :=
  let a := x world
  (a, after (some a) world)

@[inline] private def bindFallible (x : Beans.World → Except ε α) (f : α → Beans.World → Except ε β)
    (world : Beans.World) : Except ε β :=
  match x world with
  | .ok a => f a world
  | .error e => .error e

@[inline] private def catchFallible (x : Beans.World → Except ε α) (handle : ε → Beans.World → Except ε α)
    (world : Beans.World) : Except ε α :=
  match x world with
  | .ok a => .ok a
  | .error e => handle e world

@[inline] private def finishFallible (x : Beans.World → Except ε α)
    (after : Option α → Beans.World → Except ε β) (world : Beans.World) : Except ε (α × β) :=
  let result := x world
  match after result.toOption world with
  | .ok b => Except.map (fun a => (a, b)) result
  | .error e => .error e

instance : Monad (ST σ) where
  pure a := fun _ => a
  bind x f := sequenceActions x f

instance : MonadFinally (ST σ) := ⟨fun x after => finishAction x after⟩

instance : Monad BaseIO where
  pure a := fun _ => a
  bind x f := sequenceActions x f

instance : MonadFinally BaseIO := ⟨fun x after => finishAction x after⟩

instance : Monad (EST ε σ) where
  pure a := fun _ => Except.ok a
  bind x f := bindFallible x f

instance : MonadExceptOf ε (EST ε σ) where
  throw e := fun _ => Except.error e
  tryCatch x handle := catchFallible x handle

instance : MonadFinally (EST ε σ) := ⟨fun x after => finishFallible x after⟩
instance [Inhabited ε] : Inhabited (EST ε σ α) := ⟨fun _ => Except.error default⟩

instance : Monad (EIO ε) where
  pure a := fun _ => Except.ok a
  bind x f := bindFallible x f

instance : MonadExceptOf ε (EIO ε) where
  throw e := fun _ => Except.error e
  tryCatch x handle := catchFallible x handle

instance : MonadFinally (EIO ε) := ⟨fun x after => finishFallible x after⟩
instance [Inhabited ε] : Inhabited (EIO ε α) := ⟨fun _ => Except.error default⟩

instance : OrElse (EIO ε α) := ⟨MonadExcept.orElse⟩
instance : MonadLift (ST σ) (EST ε σ) := ⟨fun x world => Except.ok (x world)⟩
instance : MonadLift (ST IO.RealWorld) BaseIO := ⟨fun x world => x world⟩
instance : MonadLift BaseIO (EIO ε) := ⟨BaseIO.toEIO⟩

class STWorld (σ : outParam Type) (m : Type → Type)

instance [MonadLift m n] [STWorld σ m] : STWorld σ n := ⟨⟩
instance : STWorld σ (ST σ) := ⟨⟩
instance : STWorld σ (EST ε σ) := ⟨⟩
instance : STWorld IO.RealWorld BaseIO := ⟨⟩
instance : STWorld IO.RealWorld (EIO ε) := ⟨⟩

-- As calls, these are pure: they are shared, delayed and made constants like any other.
@[noinline, specialize] def runST (f : (σ : Type) → ST σ α) : α := f Unit (newWorld ())
@[noinline, specialize] def runEST (f : (σ : Type) → EST ε σ α) : Except ε α := f Unit (newWorld ())
@[noinline, specialize] def unsafeBaseIO (fn : BaseIO α) : α := fn (newWorld ())
@[inline] def unsafeEIO (fn : EIO ε α) : Except ε α := unsafeBaseIO fun world => fn world
@[inline] def unsafeIO (fn : IO α) : Except IO.Error α := unsafeEIO fn

@[inline] def BaseIO.toEIO (act : BaseIO α) : EIO ε α := fun world => .ok (act world)
@[inline] def BaseIO.toIO (act : BaseIO α) : IO α := act.toEIO
@[inline] def EIO.toBaseIO (act : EIO ε α) : BaseIO (Except ε α) := fun world => act world
@[inline] def EIO.ofExcept (e : Except ε α) : EIO ε α := fun _ => e
@[inline] def EIO.adapt (f : ε → ε') (m : EIO ε α) : EIO ε' α := fun world => Except.mapError f (m world)
@[inline] def EIO.adaptExcept (f : ε → ε') (m : EIO ε α) : EIO ε' α := EIO.adapt f m
@[inline] def EIO.toIO (f : ε → IO.Error) (act : EIO ε α) : IO α := EIO.adapt f act
@[inline] def EIO.toIO' (act : EIO ε α) : IO (Except ε α) := act.toBaseIO.toEIO
@[inline] def IO.toEIO (f : IO.Error → ε) (act : IO α) : EIO ε α := EIO.adapt f act
@[inline] def IO.ofExcept [ToString ε] (e : Except ε α) : IO α :=
  EIO.ofExcept (e.mapError fun e => IO.userError (toString e))
@[noinline] def IO.lazyPure (fn : Unit → α) : IO α := fun _ => .ok (fn ())

@[inline] def EIO.catchExceptions (act : EIO ε α) (h : ε → BaseIO α) : BaseIO α := fun world =>
  match act.toBaseIO world with
  | .ok a => a
  | .error e => h e world

@[specialize] def IO.iterate (a : α) (f : α → IO (Sum α β)) : IO β :=
  f a >>= fun
    | .inl a => IO.iterate a f
    | .inr b => pure b

@[inline] protected def BaseIO.map (f : α → β) (x : BaseIO α) : BaseIO β := f <$> x
@[inline] protected def EIO.map (f : α → β) (x : EIO ε α) : EIO ε β := f <$> x
@[inline] protected def EIO.throw (e : ε) : EIO ε α := throwThe ε e
@[inline] protected def EIO.tryCatch (x : EIO ε α) (handle : ε → EIO ε α) : EIO ε α := tryCatchThe ε x handle
