/-! `monadMap`: a polymorphic function on an inner monad, applied beneath the transformers around it. -/

class MonadFunctorT (m n : Type → Type) where
  monadMap : {α : Type} → ({β : Type} → m β → m β) → n α → n α

export MonadFunctorT (monadMap)

instance {m n o : Type → Type} [MonadFunctor n o] [MonadFunctorT m n] : MonadFunctorT m o where
  monadMap f x := MonadFunctor.monadMap (m := n) (fun inner => MonadFunctorT.monadMap (m := m) f inner) x

instance {m : Type → Type} : MonadFunctorT m m where
  monadMap f x := f x

instance {σ : Type} {m : Type → Type} : MonadFunctor m (StateT σ m) where
  monadMap f x := fun s => f (x s)

instance {ρ : Type} {m : Type → Type} : MonadFunctor m (ReaderT ρ m) where
  monadMap f x := fun r => f (x r)

instance {ω σ : Type} {m : Type → Type} : MonadFunctor m (StateRefT' ω σ m) where
  monadMap f x := fun ref => f (x ref)

instance {ε : Type} {m : Type → Type} : MonadFunctor m (ExceptT ε m) where
  monadMap f x := ExceptT.mk (f x.run)

instance {m : Type → Type} : MonadFunctor m (OptionT m) where
  monadMap f x := OptionT.mk (f x.run)

/-- Gives an action's result with a proof that the action can give it. -/
class MonadAttach (m : Type → Type) where
  CanReturn {α : Type} (x : m α) (a : α) : Prop
  attach {α : Type} (x : m α) : m (Subtype (CanReturn x))

instance (priority := low) [Functor m] : MonadAttach m := ⟨fun _ _ => True, fun x => (⟨·, _⟩) <$> x⟩
