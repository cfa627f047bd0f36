/-! Polymorphic functions as run-time values: each is compiled once, for boxes. -/

def measures : List ({α : Type} → List α → Nat) := [List.length, fun xs => xs.length * 2, fun _ => 7]

def Church := ∀ α : Type, (α → α) → α → α
def Church.succ (n : Church) : Church := fun α s z => s (n α s z)
def Church.times (a b : Church) : Church := fun α s => a α (b α s)
def Church.of : Nat → Church
  | 0 => fun _ _ z => z
  | n + 1 => (of n).succ
def Church.count (n : Church) : Nat → Church
  | 0 => n
  | k + 1 => n.succ.count k

structure Format where
  name : String
  render : {α : Type} → [ToString α] → [Ord α] → α → α → String

def formats (separator : String) : Array Format :=
  #[⟨"both", fun a b => s!"{a}{separator}{b}"⟩, ⟨"least", fun a b => toString (if compare a b == .gt then b else a)⟩]

structure Repeat where
  run : {m : Type → Type} → [Monad m] → {α : Type} → m α → m (List α)

def repeats : List Repeat :=
  [⟨fun x => do return [← x]⟩, ⟨fun x => (List.range 3).mapM fun _ => x⟩,
   ⟨fun x => do
      let mut all := []
      for _ in [0:2] do all := (← x) :: all
      return all⟩]

inductive Handler (m : Type → Type) where
  | plain
  | around (wrap : ∀ {α}, m α → m α) (next : Handler m)

def Handler.run : Handler m → m α → m α
  | plain, x => x
  | around wrap next, x => wrap (next.run x)

structure Transformation (f g : Type → Type) where
  app : ∀ {α}, f α → g α

class Container (f : Type → Type) where
  empty : f α
  insert : α → f α → f α
  toList : f α → List α

instance : Container List := ⟨[], List.cons, id⟩
instance : Container Array := ⟨#[], fun a xs => xs.push a, Array.toList⟩

structure AnyContainer where
  f : Type → Type
  [container : Container f]

def AnyContainer.pass (c : AnyContainer) (xs : List α) : List α :=
  c.container.toList (xs.foldl (fun all x => c.container.insert x all) c.container.empty)

def tower [Monad m] (tick : m Nat) : Nat → m Nat
  | 0 => tick
  | n + 1 => (tower (m := StateT Nat m) (do modify (· + 1); return (← get) + (← StateT.lift tick)) n).run' n

def main (args : List String) : IO Unit := do
  let n := args.length
  IO.println (measures.map fun (f : {α : Type} → List α → Nat) => f [1, 2, n] + f ["a"])
  let numerals : Array Church := #[.of (n + 3), (Church.of (n + 2)).times (.of 4), (Church.of 1).count (n + 4)]
  IO.println (numerals.map fun (c : Church) => (c Nat (· + 2) 0, c String (· ++ "i") ""))
  for format in formats ", " do
    IO.println s!"{format.name}: {format.render 2 n} {format.render "x" "y"}"
  let counter ← IO.mkRef n
  for r in repeats do
    IO.println (← r.run (m := IO) (counter.modifyGet fun k => (k, k + 1)))
    IO.println (r.run (some 'c'), r.run (none : Option Nat), (r.run (m := StateM Nat) (modifyGet fun k => (k, 2 * k))).run 1 |>.run)
  let handler : Handler IO :=
    .around (fun x => do IO.println "in"; let a ← x; IO.println "out"; return a) (.around (fun x => x *> x) .plain)
  IO.println (← handler.run (do IO.println "body"; return 1.5))
  let picks : List (Transformation List Option) := [⟨List.head?⟩, ⟨List.getLast?⟩, ⟨fun xs => xs[n + 1]?⟩]
  IO.println (picks.map fun pick => (pick.app [1, 2, 3], pick.app [(true, "t")]))
  let chosen : ∀ {α : Type}, α → α → α := if n == 0 then fun a _ => a else fun _ b => b
  IO.println (chosen 1 2, chosen "l" "r", chosen (· + 1) (· * 2) 5)
  IO.println ([{ f := List }, { f := Array }].map fun (c : AnyContainer) => (c.pass [1, 2], c.pass ["a", "b"]))
  IO.println (← tower (counter.get : IO Nat) (n + 3))
