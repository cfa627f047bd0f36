/-! Iterators. The state of one is a stream, and each combinator wraps it in another. No element is
computed before it is asked for, and none twice. -/

/-- Passes over elements of a stream. A range does so at once. -/
class Beans.Skippable (σ : Type) where
  skip : Nat → σ → Option σ

@[specialize] private def skipOneByOne [Std.Stream σ β] (n : Nat) (state : σ) : Option σ :=
  if n = 0 then some state else (Std.Stream.next? state).bind fun (_, rest) => skipOneByOne (n - 1) rest

instance (priority := low) [Std.Stream σ β] : Beans.Skippable σ := ⟨skipOneByOne⟩

/-- Runs a loop over all that a stream has left. A combinator hands the loop's body to its source, so a chain of them
becomes one loop, with no state that holds a closure. -/
class Beans.Visitable (σ : Type) (β : outParam Type) where
  visit {m : Type → Type} {γ : Type} [Monad m] : σ → γ → (β → γ → m (ForInStep γ)) → m γ

instance (priority := low) [Std.Stream σ β] : Beans.Visitable σ β := ⟨fun s init f => Std.Stream.forIn s init f⟩
instance : Beans.Visitable (Subarray β) β := ⟨fun s init f => forIn s init f⟩

namespace Std

structure Iter {α : Type} (β : Type) where
  internalState : α

instance [Monad m] [Beans.Visitable α β] : ForIn m (Iter (α := α) β) β :=
  ⟨fun it init f => Beans.Visitable.visit it.internalState init f⟩
instance : ToStream (Iter (α := α) β) α := ⟨fun it => it.internalState⟩

namespace Iter

variable {α β : Type}

@[inline] def foldM [Monad m] [Beans.Visitable α β] (f : γ → β → m γ) (init : γ) (it : Iter (α := α) β) : m γ :=
  foldOver it init f
@[inline] def fold [Beans.Visitable α β] (f : γ → β → γ) (init : γ) (it : Iter (α := α) β) : γ :=
  Id.run (it.foldM (fun c b => pure (f c b)) init)
@[inline] def toArray [Beans.Visitable α β] (it : Iter (α := α) β) : Array β := it.fold Array.push #[]
@[inline] def toListRev [Beans.Visitable α β] (it : Iter (α := α) β) : List β := it.fold (fun l b => b :: l) []
@[inline] def toList [Beans.Visitable α β] (it : Iter (α := α) β) : List β := it.toListRev.reverse
@[inline] def length [Beans.Visitable α β] (it : Iter (α := α) β) : Nat := it.fold (fun n _ => n + 1) 0
@[inline] def count [Beans.Visitable α β] (it : Iter (α := α) β) : Nat := it.length
@[inline] def anyM [Monad m] [Beans.Visitable α β] (p : β → m Bool) (it : Iter (α := α) β) : m Bool := anyOver it p
@[inline] def allM [Monad m] [Beans.Visitable α β] (p : β → m Bool) (it : Iter (α := α) β) : m Bool := allOver it p
@[inline] def any [Beans.Visitable α β] (p : β → Bool) (it : Iter (α := α) β) : Bool :=
  Id.run (it.anyM fun b => pure (p b))
@[inline] def all [Beans.Visitable α β] (p : β → Bool) (it : Iter (α := α) β) : Bool :=
  Id.run (it.allM fun b => pure (p b))
@[inline] def findSomeM? [Monad m] [Beans.Visitable α β] (it : Iter (α := α) β) (f : β → m (Option γ)) :
    m (Option γ) :=
  searchOver it f
@[inline] def findSome? [Beans.Visitable α β] (it : Iter (α := α) β) (f : β → Option γ) : Option γ :=
  Id.run (it.findSomeM? fun b => pure (f b))
@[inline] def find? [Beans.Visitable α β] (it : Iter (α := α) β) (f : β → Bool) : Option β :=
  it.findSome? (Option.guard f)
@[inline] def first? [Stream α β] (it : Iter (α := α) β) : Option β :=
  (Stream.next? it.internalState).map Prod.fst
@[inline] def isEmpty [Stream α β] (it : Iter (α := α) β) : Bool := it.first?.isNone
@[inline] def atIdx? [Stream α β] [Beans.Skippable α] (n : Nat) (it : Iter (α := α) β) : Option β :=
  (nextAfter n it.internalState).map Prod.fst
@[inline] def atIdxSlow? [Stream α β] (n : Nat) (it : Iter (α := α) β) : Option β := it.atIdx? n
@[inline] def allowNontermination (it : Iter (α := α) β) : Iter (α := α) β := it
@[inline] def ensureTermination (it : Iter (α := α) β) : Iter (α := α) β := it
@[inline] def toStringList [Beans.Visitable α β] [ToString β] (it : Iter (α := α) β) : List String :=
  it.toList.map toString
@[inline] def toStringArray [Beans.Visitable α β] [ToString β] (it : Iter (α := α) β) : Array String :=
  it.toArray.map toString
@[inline] def joinString [Beans.Visitable α β] [ToString β] (it : Iter (α := α) β) : String :=
  String.join it.toStringList
@[inline] def intercalateString [Beans.Visitable α β] [ToString β] (s : String.Slice) (it : Iter (α := α) β) :
    String :=
  s.copy.intercalate it.toStringList
@[inline] def toHashSet [Beans.Visitable α β] [BEq β] [Hashable β] (it : Iter (α := α) β) : HashSet β :=
  HashSet.insertMany ∅ it
@[inline] def toTreeSet [Beans.Visitable α β] (it : Iter (α := α) β) (cmp : β → β → Ordering := by exact compare) :
    TreeSet β cmp :=
  TreeSet.insertMany ∅ it

@[inline] private def nextAfter [Stream α β] [Beans.Skippable α] (n : Nat) (state : α) : Option (β × α) :=
  (Beans.Skippable.skip n state).bind Stream.next?

structure Skip (α : Type) where
  source : α
  first : Nat
  between : Nat

instance [Stream α β] [Beans.Skippable α] : Stream (Skip α) β :=
  ⟨fun s => (nextAfter s.first s.source).map fun (b, rest) => (b, ⟨rest, s.between, s.between⟩)⟩

@[inline] def drop (n : Nat) (it : Iter (α := α) β) : Iter (α := Skip α) β := ⟨⟨it.internalState, n, 0⟩⟩
@[inline] def stepSize (it : Iter (α := α) β) (n : Nat) : Iter (α := Skip α) β := ⟨⟨it.internalState, 0, n - 1⟩⟩

structure DropWhile (α β : Type) where
  source : α
  drops : β → Bool
  isDropping : Bool

instance [Stream α β] : Stream (DropWhile α β) β where
  next? s := (nextKept (Option.guard fun b => !(s.isDropping && s.drops b)) s.source).map fun (b, rest) =>
    (b, ⟨rest, s.drops, false⟩)

@[inline] def dropWhile (P : β → Bool) (it : Iter (α := α) β) : Iter (α := DropWhile α β) β :=
  ⟨⟨it.internalState, P, true⟩⟩

structure Keys (α : Type) where
  source : α

structure Values (α : Type) where
  source : α

instance [Stream α (β × γ)] : Stream (Keys α) β :=
  ⟨fun s => (Stream.next? s.source).map fun ((key, _), rest) => (key, ⟨rest⟩)⟩
instance [Stream α (β × γ)] : Stream (Values α) γ :=
  ⟨fun s => (Stream.next? s.source).map fun ((_, value), rest) => (value, ⟨rest⟩)⟩

/-- Any stream, by its step. -/
structure Unfold (σ β : Type) where
  state : σ
  step : σ → Option (β × σ)

instance : Stream (Unfold σ β) β := ⟨fun s => (s.step s.state).map fun (b, rest) => (b, ⟨rest, s.step⟩)⟩

structure FilterMap (α β γ : Type) where
  source : α
  f : β → Option γ

@[specialize] private def nextKept [Stream α β] (f : β → Option γ) (state : α) : Option (γ × α) :=
  match Stream.next? state with
  | none => none
  | some (b, rest) => match f b with | some c => some (c, rest) | none => nextKept f rest

instance [Stream α β] : Stream (FilterMap α β γ) γ :=
  ⟨fun s => (nextKept s.f s.source).map fun (c, rest) => (c, ⟨rest, s.f⟩)⟩

instance [Beans.Visitable α β] : Beans.Visitable (FilterMap α β γ) γ where
  visit s init body := Beans.Visitable.visit s.source init fun b state =>
    match s.f b with | some c => body c state | none => pure (.yield state)

@[inline] def filterMap (f : β → Option γ) (it : Iter (α := α) β) : Iter (α := FilterMap α β γ) γ :=
  ⟨⟨it.internalState, f⟩⟩
@[inline] def filter (f : β → Bool) (it : Iter (α := α) β) : Iter (α := FilterMap α β β) β :=
  it.filterMap (Option.guard f)
@[inline] def map (f : β → γ) (it : Iter (α := α) β) : Iter (α := FilterMap α β γ) γ :=
  it.filterMap fun b => some (f b)

@[inline] def attachWith (it : Iter (α := α) β) (P : β → Prop) (h : True) :
    Iter (α := FilterMap α β (Subtype P)) (Subtype P) :=
  it.map (⟨·, _⟩)
@[inline] def empty (β : Type) : Iter (α := List β) β := ⟨[]⟩

structure Take (α : Type) where
  source : α
  remaining : Nat

instance [Stream α β] : Stream (Take α) β where
  next? s :=
    if s.remaining = 0 then none else (Stream.next? s.source).map fun (b, rest) => (b, ⟨rest, s.remaining - 1⟩)

instance [Beans.Visitable α β] : Beans.Visitable (Take α) β where
  visit s init body :=
    if s.remaining = 0 then pure init
    else
      Beans.Visitable.visit s.source (s.remaining, init) (fun b (left, state) => body b state >>= fun
        | .yield state => pure (if left = 1 then .done (0, state) else .yield (left - 1, state))
        | .done state => pure (.done (0, state))) >>= fun (_, state) => pure state

@[inline] def take (n : Nat) (it : Iter (α := α) β) : Iter (α := Take α) β := ⟨⟨it.internalState, n⟩⟩

structure TakeWhile (α β : Type) where
  source : α
  keeps : β → Bool

instance [Stream α β] : Stream (TakeWhile α β) β where
  next? s := (Stream.next? s.source).bind fun (b, rest) => if s.keeps b then some (b, ⟨rest, s.keeps⟩) else none

instance [Beans.Visitable α β] : Beans.Visitable (TakeWhile α β) β where
  visit s init body := Beans.Visitable.visit s.source init fun b state =>
    if s.keeps b then body b state else pure (.done state)

@[inline] def takeWhile (P : β → Bool) (it : Iter (α := α) β) : Iter (α := TakeWhile α β) β :=
  ⟨⟨it.internalState, P⟩⟩

@[inline] def zip {α₂ β₂ : Type} (left : Iter (α := α) β) (right : Iter (α := α₂) β₂) :
    Iter (α := α × α₂) (β × β₂) :=
  ⟨(left.internalState, right.internalState)⟩

structure FlatMap (α β σ : Type) where
  source : α
  f : β → σ
  current : Option σ

private def nextFlat [Stream α β] [Stream σ γ] (s : FlatMap α β σ) : Option (γ × FlatMap α β σ) :=
  match s.current.bind Stream.next? with
  | some (c, inner) => some (c, ⟨s.source, s.f, some inner⟩)
  | none => match Stream.next? s.source with | some (b, rest) => nextFlat ⟨rest, s.f, some (s.f b)⟩ | none => none

instance [Stream α β] [Stream σ γ] : Stream (FlatMap α β σ) γ := ⟨nextFlat⟩

/-- The inner loop's result says whether the body has ended both. -/
instance [Beans.Visitable α β] [Beans.Visitable σ γ] : Beans.Visitable (FlatMap α β σ) γ where
  visit s init body :=
    let inner (source : σ) state := Beans.Visitable.visit source (ForInStep.yield state) fun c step =>
      body c step.value >>= fun
        | .yield state => pure (.yield (.yield state))
        | .done state => pure (.done (.done state))
    let outer state := Beans.Visitable.visit s.source state fun b state => inner (s.f b) state
    match s.current with
    | none => outer init
    | some begun => continueWith (inner begun init) outer

@[inline] def flatMap {σ γ : Type} (f : β → Iter (α := σ) γ) (it : Iter (α := α) β) :
    Iter (α := FlatMap α β σ) γ :=
  ⟨⟨it.internalState, fun b => (f b).internalState, none⟩⟩

structure Chain (α α₂ : Type) where
  /-- `none` once it has ended, so that the work of finding its end is not repeated. -/
  first : Option α
  second : α₂

instance [Stream α β] [Stream α₂ β] : Stream (Chain α α₂) β where
  next? s :=
    match s.first.bind Stream.next? with
    | some (b, rest) => some (b, ⟨some rest, s.second⟩)
    | none => (Stream.next? s.second).map fun (b, rest) => (b, ⟨none, rest⟩)

@[inline] def append {α₂ : Type} (it₁ : Iter (α := α) β) (it₂ : Iter (α := α₂) β) :
    Iter (α := Chain α α₂) β :=
  ⟨⟨some it₁.internalState, it₂.internalState⟩⟩

structure Repeat (β : Type) where
  current : β
  f : β → β

instance : Stream (Repeat β) β := ⟨fun s => some (s.current, ⟨s.f s.current, s.f⟩)⟩

@[inline] def «repeat» (f : β → β) (init : β) : Iter (α := Repeat β) β := ⟨⟨init, f⟩⟩

@[inline] def size [Beans.Visitable α β] (it : Iter (α := α) β) : Nat := it.length
@[inline] def findM? [Monad m] [Beans.Visitable α β] (it : Iter (α := α) β) (f : β → m Bool) : m (Option β) :=
  searchOver it fun b => (cond · (some b) none) <$> f b

end Iter
end Std

@[inline] def List.iter (l : List β) : Std.Iter (α := List β) β := ⟨l⟩
@[inline] def Array.iter (l : Array β) : Std.Iter (α := Subarray β) β := ⟨l.toSubarray⟩
@[inline] def Array.iterFromIdx (l : Array β) (pos : Nat) : Std.Iter (α := Subarray β) β := ⟨l.toSubarray pos⟩
