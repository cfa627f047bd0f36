/-! Functors, monads, lifting between monads, and iteration in a monad. -/

class Functor (f : Type → Type) where
  map : {α β : Type} → (α → β) → f α → f β
  mapConst : {α β : Type} → α → f β → f α := fun a x => map (fun _ => a) x

class Pure (f : Type → Type) where
  pure : {α : Type} → α → f α

class Bind (m : Type → Type) where
  bind : {α β : Type} → m α → (α → m β) → m β

class Seq (f : Type → Type) where
  seq : {α β : Type} → f (α → β) → (Unit → f α) → f β

class SeqLeft (f : Type → Type) where
  seqLeft : {α β : Type} → f α → (Unit → f β) → f α

class SeqRight (f : Type → Type) where
  seqRight : {α β : Type} → f α → (Unit → f β) → f β

export Pure (pure)
export Bind (bind)

class Applicative (f : Type → Type) extends Functor f, Pure f, Seq f, SeqLeft f, SeqRight f where
  map := fun g x => seq (pure g) (fun _ => x)
  seqLeft := fun x y => seq (map (fun a _ => a) x) y
  seqRight := fun x y => seq (map (fun _ b => b) x) y

class Monad (m : Type → Type) extends Applicative m, Bind m where
  map := fun g x => bind x (fun a => pure (g a))
  seq := fun g x => bind g (fun h => map h (x ()))
  seqLeft := fun x y => bind x (fun a => bind (y ()) (fun _ => pure a))
  seqRight := fun x y => bind x (fun _ => y ())

class Alternative (f : Type → Type) extends Applicative f where
  failure : {α : Type} → f α
  orElse : {α : Type} → f α → (Unit → f α) → f α

export Alternative (failure)
export Functor (discard)

instance (priority := 900) [Alternative f] : OrElse (f α) := ⟨Alternative.orElse⟩

@[inline] def Functor.mapRev [Functor f] (x : f α) (g : α → β) : f β := g <$> x
@[inline] def Functor.discard [Functor f] (x : f α) : f PUnit := Functor.mapConst PUnit.unit x
@[inline] def Bind.kleisliRight [Bind m] (f₁ : α → m β) (f₂ : β → m γ) (a : α) : m γ := f₁ a >>= f₂
@[inline] def Bind.kleisliLeft [Bind m] (f₂ : β → m γ) (f₁ : α → m β) (a : α) : m γ := f₁ a >>= f₂
@[inline] def Bind.bindLeft [Bind m] (f : α → m β) (ma : m α) : m β := ma >>= f
@[inline] def guard {f : Type → Type} [Alternative f] (p : Prop) [Decidable p] : f Unit :=
  if p then pure () else failure
@[inline] def optional [Alternative f] (x : f α) : f (Option α) :=
  Alternative.orElse (some <$> x) (fun _ => pure none)
@[macro_inline] def andM [Monad m] [ToBool β] (x y : m β) : m β :=
  x >>= fun b => if toBool b then y else pure b
@[macro_inline] def orM [Monad m] [ToBool β] (x y : m β) : m β :=
  x >>= fun b => if toBool b then pure b else y
@[inline] def notM [Functor m] (x : m Bool) : m Bool := not <$> x

def Id (type : Type) : Type := type

@[inline] def Id.run (x : Id α) : α := x

instance : Monad Id where
  pure x := x
  bind x f := f x
  map f x := f x

instance [i : OfNat α n] : OfNat (Id α) n := i

class MonadLift (m : semiOutParam (Type → Type)) (n : Type → Type) where
  monadLift : {α : Type} → m α → n α

class MonadLiftT (m n : Type → Type) where
  monadLift : {α : Type} → m α → n α

export MonadLiftT (monadLift)

@[inline] abbrev liftM {m n : Type → Type} [MonadLiftT m n] {α : Type} (x : m α) : n α :=
  MonadLiftT.monadLift x

instance (priority := low) [Pure m] : MonadLiftT Id m := ⟨fun x => pure x.run⟩

instance {m n o : Type → Type} [MonadLift n o] [MonadLiftT m n] : MonadLiftT m o where
  monadLift x := MonadLift.monadLift (m := n) (MonadLiftT.monadLift x)

instance {m : Type → Type} : MonadLiftT m m := ⟨fun x => x⟩

class MonadFunctor (m : semiOutParam (Type → Type)) (n : Type → Type) where
  monadMap : {α : Type} → ({β : Type} → m β → m β) → n α → n α

inductive ForInStep (α : Type) where
  | done (a : α)
  | yield (a : α)

@[inline] def ForInStep.value (x : ForInStep α) : α := match x with | .done a => a | .yield a => a

instance [Inhabited α] : Inhabited (ForInStep α) := ⟨.done default⟩

class ForIn (m : Type → Type) (ρ : Type) (α : outParam Type) where
  forIn : {β : Type} → ρ → β → (α → β → m (ForInStep β)) → m β

class ForIn' (m : Type → Type) (ρ : Type) (α : outParam Type) (d : outParam (Membership α ρ)) where
  forIn' : {β : Type} → (x : ρ) → β → ((a : α) → @Membership.mem α ρ d x a → β → m (ForInStep β)) → m β

class ForM (m : Type → Type) (γ : Type) (α : outParam Type) where
  forM : γ → (α → m PUnit) → m PUnit

export ForIn (forIn)
export ForIn' (forIn')
export ForM (forM)

instance (priority := 500) {d : Membership α ρ} [ForIn' m ρ α d] : ForIn m ρ α where
  forIn x init f := forIn' x init fun a _ b => f a b

/-- Runs the loop body `step`, and then `next` unless the body asked to stop. -/
@[inline] private def continueWith [Monad m] (step : m (ForInStep β)) (next : β → m β) : m β :=
  step >>= fun
    | .done b => pure b
    | .yield b => next b

/-- A loop whose body cannot stop it. -/
@[inline] private def foldOver [Monad m] [ForIn m ρ α] (xs : ρ) (init : β) (f : β → α → m β) : m β :=
  forIn xs init fun a b => f b a >>= fun b => pure (.yield b)

/-- A loop that stops at the first element for which `f` has a value. -/
@[inline] private def searchOver [Monad m] [ForIn m ρ α] (xs : ρ) (f : α → m (Option β)) : m (Option β) :=
  forIn xs none fun a _ => f a >>= fun
    | some b => pure (.done (some b))
    | none => pure (.yield none)

@[inline] private def anyOver [Monad m] [ForIn m ρ α] (xs : ρ) (p : α → m Bool) : m Bool :=
  forIn xs false fun a _ => p a >>= fun found => pure (cond found (.done true) (.yield false))

@[inline] private def allOver [Monad m] [ForIn m ρ α] (xs : ρ) (p : α → m Bool) : m Bool :=
  forIn xs true fun a _ => p a >>= fun holds => pure (cond holds (.yield true) (.done false))

@[inline] def ForM.forIn [Monad m] [ForM (StateT β (ExceptT β m)) ρ α] (x : ρ) (b : β)
    (f : α → β → m (ForInStep β)) : m β :=
  let body (a : α) : StateT β (ExceptT β m) PUnit := fun b =>
    ExceptT.mk (f a b >>= fun
      | .yield b => pure (.ok ((), b))
      | .done b => pure (.error b))
  ((ForM.forM x body).run b).run >>= fun
    | .ok (_, b) => pure b
    | .error b => pure b

/-- What `repeat` and `while` iterate over. -/
inductive Lean.Loop where
  | mk

@[specialize] private def loopForever [Monad m] (f : Unit → β → m (ForInStep β)) (b : β) : m β :=
  continueWith (f () b) fun b => loopForever f b

instance [Monad m] : ForIn m Lean.Loop Unit := ⟨fun _ init f => loopForever f init⟩

class Std.Stream (stream : Type) (value : outParam Type) where
  next? : stream → Option (value × stream)

class Std.ToStream (collection : Type) (stream : outParam Type) where
  toStream : collection → stream

abbrev Stream (stream : Type) (value : Type) : Type := Std.Stream stream value
abbrev ToStream (collection : Type) (stream : Type) : Type := Std.ToStream collection stream
@[inline] def Stream.next? [Std.Stream σ α] (s : σ) : Option (α × σ) := Std.Stream.next? s
@[inline] def ToStream.toStream [Std.ToStream γ σ] (c : γ) : σ := Std.ToStream.toStream c

export Std.ToStream (toStream)

@[specialize] def Std.Stream.forIn [Std.Stream ρ α] [Monad m] (s : ρ) (b : β) (f : α → β → m (ForInStep β)) :
    m β :=
  match Std.Stream.next? s with
  | none => pure b
  | some (a, rest) => continueWith (f a b) fun b => Std.Stream.forIn rest b f

instance (priority := low) [Monad m] [Std.Stream ρ α] : ForIn m ρ α := ⟨fun s b f => Std.Stream.forIn s b f⟩

instance [Std.Stream ρ α] [Std.Stream γ β] : Std.Stream (ρ × γ) (α × β) where
  next? s := (Std.Stream.next? s.1).bind fun (a, left) =>
    (Std.Stream.next? s.2).map fun (b, right) => ((a, b), (left, right))
