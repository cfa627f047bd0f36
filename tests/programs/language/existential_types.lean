/-! Types that only the running program knows. -/

class Animal (α : Type) where
  sound : α → String
  older : α → α

instance : Animal Nat := ⟨fun n => s!"purr {n}", (· + 1)⟩
instance : Animal (String × Float) := ⟨fun (s, w) => s!"{s} {w}", fun (s, w) => (s ++ "!", w * 2)⟩

structure Pet where
  {α : Type}
  [animal : Animal α]
  self : α

def Pet.age (p : Pet) : Pet := { p with self := p.animal.older p.self }
def Pet.sound : Pet → String
  | @Pet.mk _ _ self => Animal.sound self

structure Source (β : Type) where
  σ : Type
  state : σ
  next : σ → Option (β × σ)

partial def Source.drain (s : Source β) : List β :=
  match s.next s.state with
  | none => []
  | some (b, state) => b :: drain { s with state }

inductive Request : Type → Type where
  | ask : Request Nat
  | tell (line : String) : Request Unit
  | later (n : Nat) : Request (Task (List Nat))

inductive Script (f : Type → Type) (α : Type) where
  | done : α → Script f α
  | step : f β → (β → Script f α) → Script f α

def Script.andThen : Script f α → (α → Script f γ) → Script f γ
  | done a, k => k a
  | step request rest, k => step request fun b => (rest b).andThen k

instance : Monad (Script f) where
  pure := .done
  bind := .andThen

def send (request : f α) : Script f α := .step request .done

def perform : Request α → StateT Nat IO α
  | .ask => modifyGet fun n => (n, n + 1)
  | .tell line => IO.println line
  | .later n => pure (Task.spawn fun _ => List.range n)

def Script.play : Script Request α → StateT Nat IO α
  | done a => pure a
  | step request rest => do (rest (← perform request)).play

inductive Mixed : List Type → Type 1 where
  | nil : Mixed []
  | cons : α → Mixed ts → Mixed (α :: ts)

def Mixed.head : Mixed (α :: ts) → α
  | cons a _ => a
def Mixed.tail : Mixed (α :: ts) → Mixed ts
  | cons _ rest => rest

def nest [ToString α] (x : α) : Nat → String
  | 0 => toString x
  | n + 1 => nest (x, [x]) n

inductive Perfect : Type → Type 1 where
  | leaf : α → Perfect α
  | deeper : Perfect (α × α) → Perfect α

def Perfect.leaves : Perfect α → List α
  | leaf a => [a]
  | deeper p => p.leaves.flatMap fun (a, b) => [a, b]

unsafe def main (args : List String) : IO Unit := do
  let pets : Array Pet := #[⟨(3 : Nat)⟩, ⟨("woof", 1.5)⟩]
  IO.println (pets.map (·.age.age.sound))
  let sources : List (Source Char) :=
    [⟨Nat, 0, fun n => if n < 3 then some (Char.ofNat (97 + n), n + 1) else none⟩,
     ⟨List Char, ['x', 'y'], fun | [] => none | c :: cs => some (c, cs)⟩]
  IO.println (sources.map (·.drain))
  let script : Script Request Nat := do
    let a ← send .ask
    for i in [0:2] do send (.tell s!"turn {i}: {← send .ask}")
    return a + (← send (.later 5)).get.sum
  IO.println (← script.play.run 10)
  let mixed : Mixed [Nat, String, Bool] := .cons 1 (.cons "two" (.cons true .nil))
  IO.println (mixed.head + 1, mixed.tail.head.length, mixed.tail.tail.head)
  IO.println (nest 1 (args.length + 2))
  IO.println (Perfect.deeper (.deeper (.leaf ((1, 2), (3, 4))))).leaves
  IO.println ((unsafeCast (unsafeCast [1, 2] : List Nat) : List Nat), cast rfl "same")
