/-! Unit, products, sums and subtypes. -/

@[builtin "unit"] inductive PUnit where
  | unit

abbrev Unit : Type := PUnit
@[match_pattern] abbrev Unit.unit : Unit := PUnit.unit

instance : Inhabited PUnit := ⟨.unit⟩
instance : DecidableEq PUnit := fun _ _ => .isTrue _
instance : Ord PUnit := ⟨fun _ _ => .eq⟩
instance : Hashable PUnit := ⟨fun _ => 11⟩
instance : ToString PUnit := ⟨fun _ => "()"⟩
instance : Repr PUnit := ⟨fun _ _ => .text "()"⟩

inductive Empty

@[inline] def Empty.elim {C : Type} (e : Empty) : C := Beans.unreachable

structure Prod (α β : Type) where
  fst : α
  snd : β

@[inline] def Prod.swap (p : α × β) : β × α := (p.2, p.1)
@[inline] def Prod.map (f : α₁ → α₂) (g : β₁ → β₂) (p : α₁ × β₁) : α₂ × β₂ :=
  match p with | (a, b) => (f a, g b)

instance [Inhabited α] [Inhabited β] : Inhabited (α × β) := ⟨(default, default)⟩
instance [BEq α] [BEq β] : BEq (α × β) := ⟨fun a b => a.1 == b.1 && a.2 == b.2⟩
instance [DecidableEq α] [DecidableEq β] : DecidableEq (α × β) :=
  fun a b => Beans.decidableOfBool (decide (a.1 = b.1) && decide (a.2 = b.2))
instance [Hashable α] [Hashable β] : Hashable (α × β) := ⟨fun p => mixHash (hash p.1) (hash p.2)⟩
instance [ToString α] [ToString β] : ToString (α × β) :=
  ⟨fun p => "(" ++ toString p.1 ++ ", " ++ toString p.2 ++ ")"⟩

structure MProd (α β : Type) where
  fst : α
  snd : β

instance [Inhabited α] [Inhabited β] : Inhabited (MProd α β) := ⟨⟨default, default⟩⟩

structure Sigma {α : Type} (β : α → Type) where
  fst : α
  snd : β fst

inductive Sum (α β : Type) where
  | inl (val : α)
  | inr (val : β)

namespace Sum

@[inline] def elim (f : α → γ) (g : β → γ) (x : Sum α β) : γ := match x with | .inl a => f a | .inr b => g b
@[inline] def map (f : α → α') (g : β → β') (x : Sum α β) : Sum α' β' :=
  match x with | .inl a => .inl (f a) | .inr b => .inr (g b)
@[inline] def isLeft (x : Sum α β) : Bool := match x with | .inl _ => true | .inr _ => false
@[inline] def isRight (x : Sum α β) : Bool := !x.isLeft
@[inline] def getLeft? (x : Sum α β) : Option α := match x with | .inl a => some a | .inr _ => none
@[inline] def getRight? (x : Sum α β) : Option β := match x with | .inl _ => none | .inr b => some b
@[inline] def getLeft (ab : Sum α β) (h : ab.isLeft = true) : α := ab.getLeft?.get _
@[inline] def getRight (ab : Sum α β) (h : ab.isRight = true) : β := ab.getRight?.get _
@[inline] def swap (x : Sum α β) : Sum β α := match x with | .inl a => .inr a | .inr b => .inl b

end Sum

instance [BEq α] [BEq β] : BEq (Sum α β) where
  beq
    | .inl a, .inl b => a == b
    | .inr a, .inr b => a == b
    | _, _ => false

instance [DecidableEq α] [DecidableEq β] : DecidableEq (Sum α β) := fun a b => Beans.decidableOfBool (a == b)

instance [ToString α] [ToString β] : ToString (Sum α β) where
  toString
    | .inl a => "(inl " ++ addParenHeuristic (toString a) ++ ")"
    | .inr b => "(inr " ++ addParenHeuristic (toString b) ++ ")"

structure Subtype {α : Type} (p : α → Prop) where
  val : α
  property : p val

instance {p : α → Prop} : CoeOut (Subtype p) α := ⟨fun x => x.val⟩
instance {p : α → Prop} [BEq α] : BEq (Subtype p) := ⟨fun a b => a.val == b.val⟩
instance {p : α → Prop} [DecidableEq α] : DecidableEq (Subtype p) :=
  fun a b => Beans.decidableOfBool (decide (a.val = b.val))
instance {p : α → Prop} [Hashable α] : Hashable (Subtype p) := ⟨fun x => hash x.val⟩
instance {p : α → Prop} [ToString α] : ToString (Subtype p) := ⟨fun x => toString x.val⟩
instance {p : α → Prop} [Repr α] : Repr (Subtype p) := ⟨fun x prec => reprPrec x.val prec⟩

structure ULift (α : Type) where
  up ::
  down : α

structure PLift (α : Type) where
  up ::
  down : α

@[inline] def Prod.foldI (i : Nat × Nat) (f : (j : Nat) → i.1 ≤ j → j < i.2 → α → α) (init : α) : α :=
  repeatUp i.1 i.2 init fun j a => f j _ _ a
@[inline] def Prod.anyI (i : Nat × Nat) (f : (j : Nat) → i.1 ≤ j → j < i.2 → Bool) : Bool :=
  (i.2 - i.1).any fun j _ => f (i.1 + j) _ _
@[inline] def Prod.allI (i : Nat × Nat) (f : (j : Nat) → i.1 ≤ j → j < i.2 → Bool) : Bool :=
  (i.2 - i.1).all fun j _ => f (i.1 + j) _ _

instance {β : α → Type} [ToString α] [(a : α) → ToString (β a)] : ToString (Sigma β) :=
  ⟨fun p => "⟨" ++ toString p.1 ++ ", " ++ toString p.2 ++ "⟩"⟩
instance {β : α → Type} [Repr α] [(a : α) → Repr (β a)] : Repr (Sigma β) :=
  ⟨fun p _ => .bracket "⟨" (repr p.1 ++ .text ", " ++ repr p.2) "⟩"⟩

structure PProd (α β : Type) where
  fst : α
  snd : β

structure PSigma {α : Type} (β : α → Type) where
  fst : α
  snd : β fst

inductive PSum (α β : Type) where
  | inl (val : α)
  | inr (val : β)

instance {p : α → Prop} [LT α] : LT (Subtype p) := ⟨fun a b => a.val < b.val⟩
instance {p : α → Prop} [LE α] : LE (Subtype p) := ⟨fun a b => a.val ≤ b.val⟩
instance {p : α → Prop} [LT α] [DecidableLT α] (a b : Subtype p) : Decidable (a < b) :=
  Beans.decidableOfBool (decide (a.val < b.val))
instance {p : α → Prop} [LE α] [DecidableLE α] (a b : Subtype p) : Decidable (a ≤ b) :=
  Beans.decidableOfBool (decide (a.val ≤ b.val))
instance {p : α → Prop} [Ord α] : Ord (Subtype p) := ⟨fun a b => compare a.val b.val⟩
instance : DecidableEq Empty := fun a _ => a.elim
instance : Repr Empty := ⟨fun a _ => a.elim⟩
instance [Inhabited α] : Inhabited (ULift α) := ⟨⟨default⟩⟩
instance [ToString α] : ToString (ULift α) := ⟨fun a => toString a.down⟩
instance [Repr α] : Repr (ULift α) := ⟨fun a prec => reprApplication "ULift.up " (reprArg a.down) prec⟩
