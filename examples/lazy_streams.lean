-- Infinite streams from thunks, a persistent queue, and a free monad with two interpreters.

inductive Lazy (α : Type u) where
  | nil
  | cons (head : α) (tail : Thunk (Lazy α))
  deriving Inhabited

namespace Lazy
partial def iterate (f : α → α) (x : α) : Lazy α := cons x (Thunk.mk fun _ => iterate f (f x))

partial def map (f : α → β) : Lazy α → Lazy β
  | nil => nil
  | cons x xs => cons (f x) (xs.map (map f))

partial def filter (p : α → Bool) : Lazy α → Lazy α
  | nil => nil
  | cons x xs => if p x then cons x (filter p xs.get) else filter p xs.get

def take : Nat → Lazy α → List α
  | n + 1, cons x xs => x :: take n xs.get
  | _, _ => []

instance : Std.Stream (Lazy α) α where
  next? | nil => none
        | cons x xs => some (x, xs.get)
instance : Std.ToStream (Lazy α) (Lazy α) := ⟨id⟩
end Lazy

partial def sieve : Lazy Nat → Lazy Nat
  | .nil => .nil
  | .cons p rest => .cons p (sieve (rest.get.filter (· % p ≠ 0)))

class Container (f : Type → Type) where
  empty : f α
  put : α → f α → f α
  take? : f α → Option (α × f α)

structure Queue (α : Type) where
  (front back : List α)

instance : Container List where
  empty := []
  put := .cons
  take? l := l.head?.map (·, l.tail)

instance : Container Queue where
  empty := ⟨[], []⟩
  put x q := { q with back := x :: q.back }
  take?
    | ⟨x :: front, back⟩ => some (x, ⟨front, back⟩)
    | ⟨[], back⟩ => match back.reverse with
      | [] => none
      | x :: front => some (x, ⟨front, []⟩)

/-- Depth first with a stack, breadth first with a queue. -/
def explore (f : Type → Type) [c : Container f] (next : α → List α) (root : α) : Array α := Id.run do
  let mut todo : f α := c.put root c.empty
  let mut order := #[]
  while let some (x, rest) := Container.take? todo do
    order := order.push x
    todo := (next x).foldr Container.put rest
  return order

inductive Console (α : Type) where
  | done (value : α)
  | say (line : String) (next : Console α)
  | ask (next : String → Console α)

def Console.bind : Console α → (α → Console β) → Console β
  | done a, k => k a
  | say s next, k => say s (next.bind k)
  | ask next, k => ask fun line => (next line).bind k

instance : Monad Console where
  pure := .done
  bind := .bind

def Console.script : Console α → List String → List String × Option α
  | done a, _ => ([], a)
  | say s next, inputs => (next.script inputs).map (s :: ·) id
  | ask _, [] => ([], none)
  | ask next, line :: inputs => (next line).script inputs

def guess (secret : Nat) : Console Nat := do
  for attempt in [1:10] do
    match compare (← Console.ask pure).toNat! secret with
    | .lt => .say "higher" (pure ())
    | .gt => .say "lower" (pure ())
    | .eq => return attempt
  return 0

def main : IO Unit := do
  let primes := sieve (.iterate .succ 2)
  IO.println (primes.take 15)
  for p in primes, (a, _) in Lazy.iterate (fun (a, b) => (b, a + b)) (0, 1) do
    if a > 50 then break
    IO.print s!"{p}/{a} "
  let children n := [2 * n, 2 * n + 1].filter (· < 12)
  IO.println s!"\n{explore List children 1}\n{explore Queue children 1}"
  IO.println ((guess 37).script ["50", "25", "37"], (guess 37).script ["1"])
