/-! Laws and relations that programs mention in proofs. Only their names and parameters matter. -/

class Nonempty (α : Type) : Prop
class Subsingleton (α : Type) : Prop
class NeZero {R : Type} (n : R) : Prop
class ReflBEq (α : Type) [BEq α] : Prop
class LawfulBEq (α : Type) [BEq α] : Prop
class EquivBEq (α : Type) [BEq α] : Prop
class PartialEquivBEq (α : Type) [BEq α] : Prop
class LawfulHashable (α : Type) [BEq α] [Hashable α] : Prop
class LawfulFunctor (f : Type → Type) [Functor f] : Prop
class LawfulApplicative (f : Type → Type) [Applicative f] : Prop
class LawfulMonad (m : Type → Type) [Monad m] : Prop
class Std.TransCmp {α : Type} (cmp : α → α → Ordering) : Prop
class Std.OrientedCmp {α : Type} (cmp : α → α → Ordering) : Prop
class Std.LawfulEqCmp {α : Type} (cmp : α → α → Ordering) : Prop
class Std.TransOrd (α : Type) [Ord α] : Prop
class Std.LawfulEqOrd (α : Type) [Ord α] : Prop
class LawfulMonadLift (m n : Type → Type) [Monad m] [Monad n] [MonadLift m n] : Prop
class LawfulSingleton (α β : Type) [EmptyCollection β] [Insert α β] [Singleton α β] : Prop
class LawfulGetElem (cont idx elem : Type) (dom : cont → idx → Prop) [GetElem? cont idx elem dom] : Prop
class Std.Associative {α : Type} (op : α → α → α) : Prop
class Std.Commutative {α : Type} (op : α → α → α) : Prop
class Std.IdempotentOp {α : Type} (op : α → α → α) : Prop
class Std.Identity {α : Type} (op : α → α → α) (o : α) : Prop
class Std.LawfulIdentity {α : Type} (op : α → α → α) (o : α) : Prop
class Std.Refl {α : Type} (r : α → α → Prop) : Prop
class Std.Irrefl {α : Type} (r : α → α → Prop) : Prop
class Std.Symm {α : Type} (r : α → α → Prop) : Prop
class Std.Antisymm {α : Type} (r : α → α → Prop) : Prop
class Std.Asymm {α : Type} (r : α → α → Prop) : Prop
class Std.Total {α : Type} (r : α → α → Prop) : Prop
class Std.Trichotomous {α : Type} (r : α → α → Prop) : Prop
class Std.IsPreorder (α : Type) [LE α] : Prop
class Std.IsPartialOrder (α : Type) [LE α] : Prop
class Std.IsLinearPreorder (α : Type) [LE α] : Prop
class Std.LawfulOrderLT (α : Type) [LT α] [LE α] : Prop
class Std.LawfulOrderOrd (α : Type) [Ord α] [LE α] : Prop
class Std.IsLinearOrder (α : Type) [LE α] : Prop
class Trans {α β γ : Type} (r : α → β → Prop) (s : β → γ → Prop) (t : α → γ → Prop) : Prop
class WellFoundedRelation (α : Type) : Prop

opaque Equivalence {α : Type} (r : α → α → Prop) : Prop
opaque WellFounded {α : Type} (r : α → α → Prop) : Prop
opaque Acc {α : Type} (r : α → α → Prop) (a : α) : Prop
opaque Function.Injective {α β : Type} (f : α → β) : Prop
opaque Function.Surjective {α β : Type} (f : α → β) : Prop
@[reducible] def InvImage {α β : Type} (r : β → β → Prop) (f : α → β) (a₁ a₂ : α) : Prop := r (f a₁) (f a₂)
