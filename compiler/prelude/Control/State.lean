/-! Mutable state: its classes, `StateT`, `EStateM` and `StateRefT`. -/

class MonadStateOf (σ : semiOutParam Type) (m : Type → Type) where
  get : m σ
  set : σ → m PUnit
  modifyGet : {α : Type} → (σ → α × σ) → m α

class MonadState (σ : outParam Type) (m : Type → Type) where
  get : m σ
  set : σ → m PUnit
  modifyGet : {α : Type} → (σ → α × σ) → m α

export MonadStateOf (set)
export MonadState (get modifyGet)

@[inline] def getThe (σ : Type) {m : Type → Type} [MonadStateOf σ m] : m σ := MonadStateOf.get
@[inline] def modifyThe (σ : Type) {m : Type → Type} [MonadStateOf σ m] (f : σ → σ) : m PUnit :=
  MonadStateOf.modifyGet fun s => (PUnit.unit, f s)
@[inline] def modifyGetThe {α : Type} (σ : Type) {m : Type → Type} [MonadStateOf σ m] (f : σ → α × σ) : m α :=
  MonadStateOf.modifyGet f
@[inline] def modify {σ : Type} {m : Type → Type} [MonadState σ m] (f : σ → σ) : m PUnit :=
  modifyGet fun s => (PUnit.unit, f s)
@[inline] def getModify {σ : Type} {m : Type → Type} [MonadState σ m] (f : σ → σ) : m σ :=
  modifyGet fun s => (s, f s)

instance [MonadStateOf σ m] : MonadState σ m where
  get := getThe σ
  set s := MonadStateOf.set s
  modifyGet f := modifyGetThe σ f

instance [MonadLift m n] [MonadStateOf σ m] : MonadStateOf σ n where
  get := MonadLift.monadLift (m := m) (getThe σ)
  set s := MonadLift.monadLift (m := m) (MonadStateOf.set s)
  modifyGet f := MonadLift.monadLift (m := m) (modifyGetThe σ f)

def StateT (σ : Type) (m : Type → Type) (α : Type) : Type := σ → m (α × σ)
abbrev StateM (σ α : Type) : Type := StateT σ Id α

namespace StateT

@[inline] def mk {σ : Type} {m : Type → Type} {α : Type} (x : σ → m (α × σ)) : StateT σ m α := x
@[inline] def run {σ : Type} {m : Type → Type} {α : Type} (x : StateT σ m α) (s : σ) : m (α × σ) := x s
@[inline] def run' {σ : Type} {m : Type → Type} [Functor m] {α : Type} (x : StateT σ m α) (s : σ) : m α :=
  Prod.fst <$> x s
@[inline] def lift [Monad m] (t : m α) : StateT σ m α := fun s => t >>= fun a => Pure.pure (a, s)
@[inline] protected def pure [Monad m] (a : α) : StateT σ m α := fun s => Pure.pure (a, s)
@[inline] protected def get [Monad m] : StateT σ m σ := fun s => Pure.pure (s, s)
@[inline] protected def set [Monad m] (s : σ) : StateT σ m PUnit := fun _ => Pure.pure (PUnit.unit, s)
@[inline] protected def modifyGet [Monad m] (f : σ → α × σ) : StateT σ m α := fun s => Pure.pure (f s)

@[inline] protected def bind [Monad m] (x : StateT σ m α) (f : α → StateT σ m β) : StateT σ m β :=
  fun s => x s >>= fun | (a, s) => f a s

@[inline] protected def map [Monad m] (f : α → β) (x : StateT σ m α) : StateT σ m β := f <$> x

end StateT

instance [Monad m] : Monad (StateT σ m) where
  pure := StateT.pure
  bind := StateT.bind

instance [Monad m] [Alternative m] : Alternative (StateT σ m) where
  failure := fun _ => failure
  orElse x y := fun s => Alternative.orElse (x s) fun _ => y () s

instance [Monad m] : MonadLift m (StateT σ m) := ⟨StateT.lift⟩

instance [Monad m] : MonadStateOf σ (StateT σ m) where
  get := StateT.get
  set := StateT.set
  modifyGet := StateT.modifyGet

instance [Monad m] [MonadExceptOf ε m] : MonadExceptOf ε (StateT σ m) where
  throw e := StateT.lift (throwThe ε e)
  tryCatch x handle := fun s => tryCatchThe ε (x s) fun e => handle e s

instance [MonadFinally m] [Monad m] : MonadFinally (StateT σ m) where
  tryFinally' x after := fun s =>
    (tryFinally' (x s) fun
      | some (a, changed) => after (some a) changed
      | none => after none s) >>= fun | ((a, _), (b, last)) => pure ((a, b), last)

inductive EStateM.Result (ε σ α : Type) where
  | ok (a : α) (s : σ)
  | error (e : ε) (s : σ)

def EStateM (ε σ α : Type) : Type := σ → EStateM.Result ε σ α

namespace EStateM

class Backtrackable (δ : outParam Type) (σ : Type) where
  save : σ → δ
  restore : σ → δ → σ

instance (priority := low) nonBacktrackable : Backtrackable PUnit σ := ⟨fun _ => (), fun s _ => s⟩

@[inline] def run (x : EStateM ε σ α) (s : σ) : Result ε σ α := x s
@[inline] def run' (x : EStateM ε σ α) (s : σ) : Option α :=
  match x s with | .ok a _ => some a | .error _ _ => none

@[inline] def adaptExcept (f : ε → ε') (x : EStateM ε σ α) : EStateM ε' σ α := fun s =>
  match x s with
  | .ok a s => .ok a s
  | .error e s => .error (f e) s

end EStateM

instance : Monad (EStateM ε σ) where
  pure a := fun s => .ok a s
  bind x f := fun s =>
    match x s with
    | .ok a s => f a s
    | .error e s => .error e s

instance : MonadStateOf σ (EStateM ε σ) where
  get := fun s => .ok s s
  set s := fun _ => .ok () s
  modifyGet f := fun s => match f s with | (a, s) => .ok a s

instance [backtrack : EStateM.Backtrackable δ σ] : MonadExceptOf ε (EStateM ε σ) where
  throw e := fun s => .error e s
  tryCatch x handle := fun s =>
    let saved := backtrack.save s
    match x s with
    | .ok a s => .ok a s
    | .error e s => handle e (backtrack.restore s saved)

instance : MonadFinally (EStateM ε σ) where
  tryFinally' x after := fun s =>
    match x s with
    | .ok a s => (match after (some a) s with | .ok b s => .ok (a, b) s | .error e s => .error e s)
    | .error e s => (match after none s with | .ok _ s => .error e s | .error e s => .error e s)

instance [Inhabited ε] : Inhabited (EStateM ε σ α) := ⟨fun s => .error default s⟩
instance [Inhabited ε] [Inhabited σ] : Inhabited (EStateM.Result ε σ α) := ⟨.error default default⟩

instance [ToString ε] [ToString α] : ToString (EStateM.Result ε σ α) where
  toString
    | .ok a _ => "ok: " ++ toString a
    | .error e _ => "error: " ++ toString e

instance [Repr ε] [Repr α] : Repr (EStateM.Result ε σ α) where
  reprPrec
    | .ok a _, prec => reprApplication "EStateM.Result.ok " (reprArg a) prec
    | .error e _, prec => reprApplication "EStateM.Result.error " (reprArg e) prec

def StateRefT' (ω σ : Type) (m : Type → Type) (α : Type) : Type := ST.Ref ω σ → m α
abbrev StateRefT {ω : Type} (σ : Type) (m : Type → Type) [STWorld ω m] : Type → Type := StateRefT' ω σ m

@[inline] def StateRefT'.run [Monad m] [MonadLiftT (ST ω) m] (x : StateRefT' ω σ m α) (s : σ) : m (α × σ) :=
  do
  let ref : ST.Ref ω σ ← ST.mkRef s
  let a ← x ref
  pure (a, ← ref.get)

@[inline] def StateRefT'.run' [Monad m] [MonadLiftT (ST ω) m] (x : StateRefT' ω σ m α) (s : σ) : m α :=
  Prod.fst <$> x.run s
@[inline] def StateRefT'.lift (x : m α) : StateRefT' ω σ m α := fun _ => x

instance [Monad m] : Monad (StateRefT' ω σ m) := inferInstanceAs (Monad (ReaderT (ST.Ref ω σ) m))
instance [Alternative m] [Monad m] : Alternative (StateRefT' ω σ m) :=
  inferInstanceAs (Alternative (ReaderT (ST.Ref ω σ) m))
instance [MonadExceptOf ε m] : MonadExceptOf ε (StateRefT' ω σ m) :=
  inferInstanceAs (MonadExceptOf ε (ReaderT (ST.Ref ω σ) m))
instance [MonadFinally m] : MonadFinally (StateRefT' ω σ m) :=
  inferInstanceAs (MonadFinally (ReaderT (ST.Ref ω σ) m))
instance : MonadLift m (StateRefT' ω σ m) := ⟨StateRefT'.lift⟩

instance [MonadLiftT (ST ω) m] : MonadStateOf σ (StateRefT' ω σ m) where
  get := fun ref => ST.Ref.get ref
  set s := fun ref => ST.Ref.set ref s
  modifyGet f := fun ref => ST.Ref.modifyGet ref f

@[inline] protected def EStateM.get : EStateM ε σ σ := MonadStateOf.get
@[inline] protected def EStateM.set (s : σ) : EStateM ε σ PUnit := MonadStateOf.set s
@[inline] protected def EStateM.modifyGet (f : σ → α × σ) : EStateM ε σ α := MonadStateOf.modifyGet f
@[inline] protected def EStateM.throw (e : ε) : EStateM ε σ α := fun s => .error e s
