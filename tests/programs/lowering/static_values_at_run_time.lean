/-! Static values that turn out to be needed at run time, and built-in types whose layout has boxes. -/

structure Game where
  Position : Type
  start : Position
  next : Position → Position
  render : Position → String

def counting (n : Nat) : Game := ⟨Nat, n, (· + 1), toString⟩

def Game.doubled (g : Game) : Nat → Game
  | 0 => g
  | n + 1 => Game.doubled ⟨g.Position × g.Position, (g.start, g.next g.start), fun (a, b) => (b, g.next a),
      fun (a, b) => g.render a ++ g.render b⟩ n

structure Path (g : Game) where
  seen : List g.Position

def walk (g : Game) (p : Path g) : Nat → Path g
  | 0 => p
  | n + 1 => walk g ⟨g.next (p.seen.headD g.start) :: p.seen⟩ n

class Shape (α : Type) where
  corners : Nat
  pick : {β : Type} → β → β → β

@[instance_reducible] def shapeOf : Nat → Shape Unit
  | 0 => ⟨0, fun a _ => a⟩
  | n + 1 => ⟨(shapeOf n).corners + 1, fun a b => (shapeOf n).pick b a⟩

structure Later where
  α : Type
  start : Unit → α
  after : α → Task α
  effect : α → BaseIO α
  render : α → String

def Later.run (l : Later) : IO String := do
  let first := (Task.spawn l.start).bind l.after
  let second ← BaseIO.mapTask l.effect first
  let third ← BaseIO.bindTask second fun a => pure (l.after a)
  return l.render (← IO.wait third) ++ l.render (Thunk.mk l.start).get

partial def fib (n : Nat) : Nat :=
  if n < 2 then n else
    let left := Task.spawn fun _ => fib (n - 1)
    fib (n - 2) + left.get

structure Sorter where
  sort : {α : Type} → (α → α → Bool) → Array α → Array α
  check : ∀ {α : Type} [DecidableEq α] (xs : List α), xs ≠ [] → Bool
  guard : {m : Type → Type} → [Monad m] → [MonadExcept String m] → Nat → m Nat

def sorters : List Sorter :=
  [⟨fun lt xs => xs.qsort lt, fun xs h => xs.head h = xs.getLast h,
    fun n => try (if n > 1 then throw "big" else pure n) catch e => pure e.length⟩,
   ⟨fun _ xs => xs.reverse, fun _ _ => false, fun _ => throw "never"⟩]

def main (args : List String) : IO Unit := do
  let n := args.length
  let game := (counting n).doubled (n + 2)
  IO.println ((walk game ⟨[]⟩ 2).seen.map game.render)
  IO.println ((shapeOf (n + 3)).corners, (shapeOf (n + 3)).pick "a" "b")
  let all : List Later :=
    [⟨Nat, fun _ => fib (n + 10), fun k => .spawn fun _ => k + 1, fun k => pure (k * 2), toString⟩,
     ⟨Unit, id, .pure, pure, fun _ => "u"⟩,
     ⟨Float, fun _ => 0.5, fun x => .pure (x * x), fun x => pure (-x), toString⟩,
     ⟨UInt64 → UInt64, fun _ => (· + 1), fun f => .pure (f ∘ f), pure, fun f => toString (f 0)⟩]
  forM all fun l => do IO.println (← l.run)
  for s in sorters do
    IO.println (s.sort (· < ·) #[3, n, 2], s.sort (· < ·) #["b", "c", "a"], s.check [1, n, 1] (by simp))
    IO.println (s.guard (m := Except String) 2, ← (s.guard (m := ExceptT String IO) n).run)
