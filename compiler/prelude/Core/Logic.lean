/-! Propositions and how they are decided. Proofs are erased, so a proposition is only a name. -/

@[reducible] def outParam (α : Type) : Type := α
@[reducible] def semiOutParam (α : Type) : Type := α

opaque True : Prop
opaque False : Prop
opaque Eq {α : Type} (a b : α) : Prop
opaque HEq {α : Type} (a : α) {β : Type} (b : β) : Prop
opaque And (a b : Prop) : Prop
opaque Or (a b : Prop) : Prop
opaque Iff (a b : Prop) : Prop
opaque Exists {α : Type} (p : α → Prop) : Prop
opaque Not (a : Prop) : Prop
@[reducible] def Ne {α : Type} (a b : α) : Prop := Not (Eq a b)

/-- Ends the program: it stands where a proof, which is not checked, says that nothing can come. -/
@[macro_inline] def Beans.unreachable {α : Type} : α := Beans.stop "unreachable code has been reached"
@[extern "fatal"] opaque Beans.stop {α : Type} (message : String) : α

@[macro_inline] def absurd {a : Prop} {b : Type} (h₁ : a) (h₂ : ¬a) : b := Beans.unreachable
@[macro_inline] def False.elim {C : Type} (h : False) : C := Beans.unreachable

@[builtin "bool"] class inductive Decidable (p : Prop) where
  | isFalse (h : ¬p)
  | isTrue (h : p)

export Decidable (isTrue isFalse decide)

@[inline] def Decidable.decide (p : Prop) [h : Decidable p] : Bool :=
  match h with
  | .isFalse _ => false
  | .isTrue _ => true

@[inline] def Beans.decidableOfBool {p : Prop} (b : Bool) : Decidable p :=
  match b with
  | false => .isFalse _
  | true => .isTrue _

abbrev DecidablePred {α : Type} (r : α → Prop) : Type := (a : α) → Decidable (r a)
abbrev DecidableRel {α β : Type} (r : α → β → Prop) : Type := (a : α) → (b : β) → Decidable (r a b)
abbrev DecidableEq (α : Type) : Type := (a b : α) → Decidable (a = b)
abbrev DecidableLT (α : Type) [LT α] : Type := (a b : α) → Decidable (a < b)
abbrev DecidableLE (α : Type) [LE α] : Type := (a b : α) → Decidable (a ≤ b)

@[inline] def decEq {α : Type} [s : DecidableEq α] (a b : α) : Decidable (a = b) := s a b
@[inline] def decidable_of_iff {b : Prop} (a : Prop) (h : a ↔ b) [Decidable a] : Decidable b :=
  Beans.decidableOfBool (decide a)
@[inline] def decidable_of_iff' {a : Prop} (b : Prop) (h : a ↔ b) [Decidable b] : Decidable a :=
  Beans.decidableOfBool (decide b)
@[inline] def decidable_of_bool {a : Prop} (b : Bool) (h : b = true ↔ a) : Decidable a :=
  Beans.decidableOfBool b
@[inline] def decidable_of_decidable_of_iff {p q : Prop} [Decidable p] (h : p ↔ q) : Decidable q :=
  Beans.decidableOfBool (decide p)

@[macro_inline] def ite {α : Type} (c : Prop) [h : Decidable c] (t e : α) : α :=
  match h with
  | .isTrue _ => t
  | .isFalse _ => e

@[macro_inline] def dite {α : Type} (c : Prop) [h : Decidable c] (t : c → α) (e : ¬c → α) : α :=
  match h with
  | .isTrue proof => t proof
  | .isFalse proof => e proof

instance : Decidable True := .isTrue _
instance : Decidable False := .isFalse _

@[macro_inline] instance instDecidableAnd {p q : Prop} [dp : Decidable p] [dq : Decidable q] :
    Decidable (p ∧ q) :=
  Beans.decidableOfBool (@decide p dp && @decide q dq)

@[macro_inline] instance instDecidableOr {p q : Prop} [dp : Decidable p] [dq : Decidable q] :
    Decidable (p ∨ q) :=
  Beans.decidableOfBool (@decide p dp || @decide q dq)

@[macro_inline] instance (priority := low) {p q : Prop} [dp : Decidable p] [dq : Decidable q] :
    Decidable (p → q) :=
  Beans.decidableOfBool (!@decide p dp || @decide q dq)

@[inline] instance instDecidableNot {p : Prop} [dp : Decidable p] : Decidable (¬p) :=
  Beans.decidableOfBool (!@decide p dp)

@[inline] instance {p q : Prop} [dp : Decidable p] [dq : Decidable q] : Decidable (p ↔ q) :=
  Beans.decidableOfBool (@decide p dp == @decide q dq)

@[macro_inline] instance {c t e : Prop} [dc : Decidable c] [dt : Decidable t] [de : Decidable e] :
    Decidable (if c then t else e) :=
  Beans.decidableOfBool (cond (@decide c dc) (@decide t dt) (@decide e de))

/-! Bounded quantifiers. -/

instance {p : α → Prop} [DecidablePred p] (l : List α) : Decidable (∀ x, x ∈ l → p x) :=
  Beans.decidableOfBool (l.all fun x => decide (p x))
instance {p : α → Prop} [DecidablePred p] (l : List α) : Decidable (∃ x, x ∈ l ∧ p x) :=
  Beans.decidableOfBool (l.any fun x => decide (p x))
instance {p : α → Prop} [DecidablePred p] (a : Array α) : Decidable (∀ x, x ∈ a → p x) :=
  Beans.decidableOfBool (a.all fun x => decide (p x))
instance {p : α → Prop} [DecidablePred p] (a : Array α) : Decidable (∃ x, x ∈ a ∧ p x) :=
  Beans.decidableOfBool (a.any fun x => decide (p x))
instance {p : Nat → Prop} [DecidablePred p] (n : Nat) : Decidable (∀ i, i < n → p i) :=
  Beans.decidableOfBool (n.all fun i _ => decide (p i))
instance {p : Nat → Prop} [DecidablePred p] (n : Nat) : Decidable (∃ i, i < n ∧ p i) :=
  Beans.decidableOfBool (n.any fun i _ => decide (p i))
instance {p : Nat → Prop} [DecidablePred p] (n : Nat) : Decidable (∀ i, i ≤ n → p i) :=
  Beans.decidableOfBool ((n + 1).all fun i _ => decide (p i))
instance {p : Nat → Prop} [DecidablePred p] (n : Nat) : Decidable (∃ i, i ≤ n ∧ p i) :=
  Beans.decidableOfBool ((n + 1).any fun i _ => decide (p i))
instance {n : Nat} {p : Fin n → Prop} [DecidablePred p] : Decidable (∀ i, p i) :=
  Beans.decidableOfBool (n.all fun i h => decide (p ⟨i, h⟩))
instance {n : Nat} {p : Fin n → Prop} [DecidablePred p] : Decidable (∃ i, p i) :=
  Beans.decidableOfBool (n.any fun i h => decide (p ⟨i, h⟩))
instance {p : Bool → Prop} [DecidablePred p] : Decidable (∀ b, p b) :=
  Beans.decidableOfBool (decide (p false) && decide (p true))
instance {p : Bool → Prop} [DecidablePred p] : Decidable (∃ b, p b) :=
  Beans.decidableOfBool (decide (p false) || decide (p true))

/-- A decidable predicate serves where a test is expected. -/
instance {α : Type} {p : α → Prop} [DecidablePred p] : CoeDep (α → Prop) p (α → Bool) :=
  ⟨fun a => decide (p a)⟩

instance (priority := low) {p q : Prop} [Decidable p] [Decidable q] : Decidable (p = q) :=
  Beans.decidableOfBool (decide p == decide q)
instance {p : α → Prop} [DecidablePred p] (o : Option α) : Decidable (∀ x, x ∈ o → p x) :=
  Beans.decidableOfBool (o.all fun x => decide (p x))
instance {p : α → Prop} [DecidablePred p] (o : Option α) : Decidable (∃ x, x ∈ o ∧ p x) :=
  Beans.decidableOfBool (o.any fun x => decide (p x))
@[macro_inline] instance (priority := low) {p : Prop} {q : p → Prop} [dp : Decidable p] [dq : (h : p) → Decidable (q h)] :
    Decidable (Exists q) :=
  Beans.decidableOfBool (@decide p dp && @decide (q _) (dq _))
