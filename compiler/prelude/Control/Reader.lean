/-! A read-only context: its classes and `ReaderT`. -/

class MonadReaderOf (ρ : semiOutParam Type) (m : Type → Type) where
  read : m ρ

class MonadReader (ρ : outParam Type) (m : Type → Type) where
  read : m ρ

class MonadWithReaderOf (ρ : semiOutParam Type) (m : Type → Type) where
  withReader : {α : Type} → (ρ → ρ) → m α → m α

class MonadWithReader (ρ : outParam Type) (m : Type → Type) where
  withReader : {α : Type} → (ρ → ρ) → m α → m α

export MonadReader (read)
export MonadWithReader (withReader)

@[inline] def readThe (ρ : Type) {m : Type → Type} [MonadReaderOf ρ m] : m ρ := MonadReaderOf.read
@[inline] def withTheReader (ρ : Type) {m : Type → Type} [MonadWithReaderOf ρ m] {α : Type} (f : ρ → ρ)
    (x : m α) : m α :=
  MonadWithReaderOf.withReader f x

instance [MonadReaderOf ρ m] : MonadReader ρ m := ⟨readThe ρ⟩
instance [MonadWithReaderOf ρ m] : MonadWithReader ρ m := ⟨fun f x => withTheReader ρ f x⟩
instance [MonadLift m n] [MonadReaderOf ρ m] : MonadReaderOf ρ n := ⟨MonadLift.monadLift (m := m) (readThe ρ)⟩

/-! `withReader` passes through each transformer by an instance of its own, which keeps the polymorphic
argument of `monadMap` out of compiled code. -/

instance [MonadWithReaderOf ρ m] : MonadWithReaderOf ρ (StateT σ m) := ⟨fun f x s => withTheReader ρ f (x s)⟩
instance [MonadWithReaderOf ρ m] : MonadWithReaderOf ρ (StateRefT' ω σ m) :=
  ⟨fun f x ref => withTheReader ρ f (x ref)⟩
instance [MonadWithReaderOf ρ m] : MonadWithReaderOf ρ (ReaderT ρ' m) :=
  ⟨fun f x r => withTheReader ρ f (x r)⟩
instance [MonadWithReaderOf ρ m] : MonadWithReaderOf ρ (ExceptT ε m) :=
  ⟨fun f x => ExceptT.mk (withTheReader ρ f x.run)⟩
instance [MonadWithReaderOf ρ m] : MonadWithReaderOf ρ (OptionT m) :=
  ⟨fun f x => OptionT.mk (withTheReader ρ f x.run)⟩

def ReaderT (ρ : Type) (m : Type → Type) (α : Type) : Type := ρ → m α
abbrev ReaderM (ρ : Type) : Type → Type := ReaderT ρ Id

namespace ReaderT

@[inline] def mk {ρ : Type} {m : Type → Type} {α : Type} (x : ρ → m α) : ReaderT ρ m α := x
@[inline] def run {ρ : Type} {m : Type → Type} {α : Type} (x : ReaderT ρ m α) (r : ρ) : m α := x r
@[inline] def adapt (f : ρ' → ρ) (x : ReaderT ρ m α) : ReaderT ρ' m α := fun r => x (f r)
@[inline] protected def read [Monad m] : ReaderT ρ m ρ := fun r => Pure.pure r
@[inline] protected def pure [Monad m] (a : α) : ReaderT ρ m α := fun _ => Pure.pure a
@[inline] protected def bind [Monad m] (x : ReaderT ρ m α) (f : α → ReaderT ρ m β) : ReaderT ρ m β :=
  fun r => x r >>= fun a => f a r

end ReaderT

instance [Monad m] : Monad (ReaderT ρ m) where
  pure := ReaderT.pure
  bind := ReaderT.bind

instance [Alternative m] [Monad m] : Alternative (ReaderT ρ m) where
  failure := fun _ => failure
  orElse x y := fun r => Alternative.orElse (x r) fun _ => y () r

instance [MonadExceptOf ε m] : MonadExceptOf ε (ReaderT ρ m) where
  throw e := fun _ => throwThe ε e
  tryCatch x handle := fun r => tryCatchThe ε (x r) fun e => handle e r

instance [MonadFinally m] : MonadFinally (ReaderT ρ m) :=
  ⟨fun x after r => tryFinally' (x r) fun a => after a r⟩
instance : MonadLift m (ReaderT ρ m) := ⟨fun x _ => x⟩
instance [Inhabited (m α)] : Inhabited (ReaderT ρ m α) := ⟨fun _ => default⟩
instance [Monad m] : MonadReaderOf ρ (ReaderT ρ m) := ⟨ReaderT.read⟩
instance : MonadWithReaderOf ρ (ReaderT ρ m) := ⟨fun f x r => x (f r)⟩
