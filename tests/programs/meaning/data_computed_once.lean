/-! The data beside a type or a polymorphic function is computed once. `work` counts how often each part is. -/

initialize runs : IO.Ref (List String) ← IO.mkRef []

unsafe def countedWork (name : String) (n : Nat) : Nat :=
  unsafeBaseIO (runs.modifyGet fun names => (n + 1, name :: names))
@[implemented_by countedWork, noinline] opaque work (name : String) (n : Nat) : Nat

structure Game where
  Position : Type
  start : Position
  score : Nat
  size : {α : Type} → List α → Nat

def plain : Game := ⟨Nat, 0, work "plain" 1, List.length⟩

def withLets : Game :=
  let base := work "let" 2
  let (low, high) := (work "pair" base, base)
  { Position := String, start := toString low, score := if high > 2 then work "branch" high else 0,
    size := fun xs => xs.length + low }

structure Match where
  first : Game
  second : Game
  rounds : Nat

def nested : Match := ⟨plain, ⟨Bool, true, work "inner" 3, fun _ => 0⟩, work "outer" plain.score⟩

structure Choice where
  α : Type
  weight : Nat

def chosen : Choice := match work "choice" 0 with
  | 0 => ⟨Nat, 0⟩
  | k + 1 => ⟨String, work "arm" k⟩

def sized (n : Nat) : Game :=
  let base := work "call" n
  ⟨Unit, (), base, fun xs => xs.length + base⟩

structure Table where
  total : Nat
instance : Inhabited Table := ⟨⟨work "default" 4⟩⟩

class Weighed (α : Type) where
  weight : Nat
  scale : Nat → Nat

instance : Weighed Nat :=
  let base := work "instance let" 5
  ⟨if base > 0 then work "instance field" base else 0, (· * base)⟩
instance [Weighed α] : Weighed (List α) :=
  ⟨Weighed.weight α + 1, Nat.add (work "partial call" 6)⟩

@[noinline] def sumTo (f : Nat → Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => f n + sumTo f n

def main (args : List String) : IO Unit := do
  let n := args.length + 5
  let game := sized n
  IO.println [
    sumTo (fun k => k + plain.score + withLets.score + withLets.size [k]) n,
    sumTo (fun k => k + nested.first.score + nested.second.score + nested.rounds + chosen.weight) n,
    sumTo (fun k => game.score + game.size [k]) n,
    sumTo (fun k => k + (default : Table).total) n,
    sumTo (fun k => Weighed.weight Nat + Weighed.scale Nat k) n,
    sumTo (fun k => Weighed.weight (List Nat) + Weighed.scale (List Nat) k) n]
  let names ← runs.get
  IO.println (names.eraseDups.filter fun name => names.count name > 1)
