/-! Optional values. -/

inductive Option (α : Type) where
  | none
  | some (val : α)

export Option (none some)

namespace Option

@[inline] def isSome (x : Option α) : Bool := match x with | some _ => true | none => false
@[inline] def isNone (x : Option α) : Bool := match x with | some _ => false | none => true
@[macro_inline] def getD (opt : Option α) (dflt : α) : α := match opt with | some a => a | none => dflt
@[macro_inline] def or (x y : Option α) : Option α := match x with | some a => some a | none => y
@[inline] def get (o : Option α) (h : o.isSome = true) : α := o.getD Beans.unreachable
@[inline] def get! [Inhabited α] (x : Option α) : α := x.getD (panic "PANIC at Option.get!: value is none")
@[inline] protected def bind (x : Option α) (f : α → Option β) : Option β :=
  match x with | some a => f a | none => none
@[inline] protected def map (f : α → β) (x : Option α) : Option β :=
  match x with | some a => some (f a) | none => none
@[inline] protected def elim (x : Option α) (b : β) (f : α → β) : β :=
  match x with | some a => f a | none => b
@[inline] protected def orElse (x : Option α) (y : Unit → Option α) : Option α := x.or (y ())
@[inline] protected def tryCatch (x : Option α) (handle : Unit → Option α) : Option α := x.or (handle ())
@[inline] protected def guard (p : α → Bool) (a : α) : Option α := if p a then some a else none
@[inline] protected def filter (p : α → Bool) (x : Option α) : Option α := x.bind (Option.guard p)
@[inline] def all (p : α → Bool) (x : Option α) : Bool := x.elim true p
@[inline] def any (p : α → Bool) (x : Option α) : Bool := x.elim false p
@[inline] def isEqSome [BEq α] (x : Option α) (a : α) : Bool := x.any (· == a)
@[inline] def join (x : Option (Option α)) : Option α := x.getD none
@[inline] def toList (x : Option α) : List α := match x with | some a => [a] | none => []
@[inline] def toArray (x : Option α) : Array α := match x with | some a => #[a] | none => #[]
@[inline] def attach (xs : Option α) : Option { x : α // xs = some x } := xs.map fun x => ⟨x, _⟩
@[inline] def getM [Alternative m] (x : Option α) : m α := match x with | some a => pure a | none => failure
@[macro_inline] def getDM [Pure m] (x : Option α) (y : m α) : m α :=
  match x with | some a => pure a | none => y
@[inline] def bindM [Pure m] (f : α → m (Option β)) (x : Option α) : m (Option β) :=
  match x with | some a => f a | none => pure none
@[inline] def mapM [Applicative m] (f : α → m β) (x : Option α) : m (Option β) :=
  x.bindM fun a => some <$> f a
@[inline] def mapA [Applicative m] (f : α → m β) (x : Option α) : m (Option β) := x.mapM f
@[inline] def sequence [Applicative m] (x : Option (m α)) : m (Option α) := x.mapM id
@[inline] def filterM [Applicative m] (p : α → m Bool) (x : Option α) : m (Option α) :=
  x.bindM fun a => (fun keep => cond keep (some a) none) <$> p a
@[inline] def elimM [Monad m] (x : m (Option α)) (y : m β) (z : α → m β) : m β := x >>= fun o => o.elim y z
@[inline] protected def forM [Pure m] (x : Option α) (f : α → m PUnit) : m PUnit :=
  match x with | some a => f a | none => pure ()

@[inline] def merge (fn : α → α → α) (x y : Option α) : Option α :=
  match x, y with
  | some a, some b => some (fn a b)
  | some a, none => some a
  | none, other => other

@[inline] protected def max [Max α] (x y : Option α) : Option α := merge Max.max x y
@[inline] protected def min [Min α] (x y : Option α) : Option α := x.bind fun a => y.map (Min.min a)

opaque lt (r : α → β → Prop) (x : Option α) (y : Option β) : Prop
opaque le (r : α → β → Prop) (x : Option α) (y : Option β) : Prop

@[inline] def pmap {p : α → Prop} (f : (a : α) → p a → β) (o : Option α) (H : ∀ a, o = some a → p a) :
    Option β :=
  o.map fun a => f a _
@[inline] def pbind (o : Option α) (f : (a : α) → o = some a → Option β) : Option β := o.bind fun a => f a _
@[inline] def unattach {p : α → Prop} (o : Option { x : α // p x }) : Option α := o.map (·.val)

end Option

instance : Functor Option where
  map := Option.map

instance : Monad Option where
  pure a := some a
  bind := Option.bind

instance : Alternative Option where
  failure := none
  orElse := Option.orElse

instance : MonadExceptOf Unit Option where
  throw _ := none
  tryCatch := Option.tryCatch

@[inline] def liftOption [Alternative m] (x : Option α) : m α := x.getM

instance : OrElse (Option α) := ⟨Option.orElse⟩
instance : Inhabited (Option α) := ⟨none⟩
instance optionCoe : Coe α (Option α) := ⟨some⟩
instance : Membership α (Option α) := ⟨fun x a => x = some a⟩
instance [DecidableEq α] (a : α) (x : Option α) : Decidable (a ∈ x) := Beans.decidableOfBool (x.isEqSome a)
instance [BEq α] : BEq (Option α) := ⟨fun x y => match y with | some b => x.isEqSome b | none => x.isNone⟩
instance [DecidableEq α] : DecidableEq (Option α) := fun x y => Beans.decidableOfBool (x == y)
instance (x : Option α) : Decidable (x = none) := Beans.decidableOfBool x.isNone
instance [LT α] : LT (Option α) := ⟨Option.lt LT.lt⟩
instance [LE α] : LE (Option α) := ⟨Option.le LE.le⟩
instance [LT α] [DecidableLT α] (x y : Option α) : Decidable (x < y) :=
  Beans.decidableOfBool (y.any fun b => x.all fun a => decide (a < b))
instance [LE α] [DecidableLE α] (x y : Option α) : Decidable (x ≤ y) :=
  Beans.decidableOfBool (x.all fun a => y.any fun b => decide (a ≤ b))
instance [Max α] : Max (Option α) := ⟨Option.max⟩
instance [Min α] : Min (Option α) := ⟨Option.min⟩
instance [Hashable α] : Hashable (Option α) := ⟨fun x => x.elim 11 fun a => mixHash (hash a) 13⟩
instance [Monad m] : ForM m (Option α) α := ⟨Option.forM⟩

instance [Monad m] : ForIn' m (Option α) α inferInstance where
  forIn' x init f := match x with | some a => ForInStep.value <$> f a _ init | none => pure init

instance [Ord α] : Ord (Option α) where
  compare
    | some a, some b => compare a b
    | some _, none => .gt
    | none, some _ => .lt
    | none, none => .eq

instance [ToString α] : ToString (Option α) where
  toString
    | some a => "(some " ++ addParenHeuristic (toString a) ++ ")"
    | none => "none"

instance (x : Option α) : Decidable (none = x) := Beans.decidableOfBool x.isNone
instance : ToBool (Option α) := ⟨Option.isSome⟩
