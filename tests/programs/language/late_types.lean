-- Terms whose types become known only after they are read, and the coercions that then apply.

inductive Expr
  | lit (n : Int)
  | neg (e : Expr)
  | sum (es : List Expr)

instance : OfNat Expr n := ⟨.lit n⟩
instance : Neg Expr := ⟨.neg⟩
instance : Add Expr := ⟨fun a b => .sum [a, b]⟩
instance : Coe Int Expr := ⟨.lit⟩

partial def Expr.eval : Expr → Int
  | lit n => n
  | neg e => -e.eval
  | sum es => es.map eval |>.foldl (· + ·) 0

structure V where (x y : Float)
instance : HMul V Float V := ⟨fun v k => ⟨v.x * k, v.y * k⟩⟩

structure Monoid' where
  unit : Nat
  op : Nat → Nat → Nat
instance : CoeFun Monoid' (fun _ => List Nat → Nat) := ⟨fun m xs => xs.foldl m.op m.unit⟩

abbrev Eval := ReaderT (List (String × Int)) (StateT Nat (Except String))

def lookup (name : String) : Eval Int := do
  modify (· + 1)
  let some (_, v) := (← read).find? (·.1 == name) | throw s!"no {name}"
  v |> pure

def average (xs : List Float) := xs.sum / xs.length.toFloat
def apply3 (f : {α : Type} → List α → List α) := (f [1, 2, 3], f ["a", "b"])
def firstBig (xs : Array Nat) : Option Nat := xs.find? (· > 2) <|> xs[0]?
def widen (n : Nat) : Option Int := some n
def maybe (n : Nat) : Option Nat := if n > 2 then n else none

def tally (words : List String) := Id.run do
  let mut best := none
  let mut lengths := #[]
  for w in words do
    lengths := lengths.push (w.length, w)
    if let some (n, _) := best then
      if n ≥ w.length then continue
    best := some (w.length, w)
  (best.map (·.2), lengths.qsort (fun a b => a.1 < b.1) |>.map (·.2))

def sumST (n : Nat) : Nat := runST fun σ => do
  let r : ST.Ref σ Nat ← ST.mkRef 0
  for i in [0:n] do r.modify (· + i)
  r.get

def main : IO Unit := do
  let k : Int := 4
  IO.println (1 + -2 + k : Expr).eval
  let v := [2.0, 3.0].foldl (fun acc x => acc * x) (V.mk 1 2)
  IO.println s!"{v.x} {v.y} {({ unit := 1, op := (· * ·) } : Monoid') [2, 3, 4]}"
  let pair := ⟨1, "one"⟩
  IO.println (Prod.fst pair + 1)
  let size := fun xs => xs.length
  IO.println (size ['a', 'b'])
  IO.println ((((· + ·) <$> lookup "a" <*> lookup "a").run [("a", 2)]).run 0)
  IO.println s!"{average [1, 2.5]} {apply3 List.reverse} {firstBig #[1, 2]} {widen 3} {maybe 3} {maybe 1}"
  IO.println (tally ["aa", "b", "cccc"])
  let deltas : List (Int × Int) := [(0, 1), (1, 0), (-1, 0)]
  let (r, c) : Nat × Nat := (0, 2)
  IO.println (deltas.map fun ((dr, dc) : Int × Int) => (r + dr, c + dc))
  let pick := fun | true => 1.5 | false => 2
  IO.println s!"{pick false} {sumST 10} {2 ^ 10 / 3} {(2 : Float) ^ 3} {10 - 20} {(10 - 20 : Int)}"
  let identity {α} (x : α) := x
  IO.println (identity 1, identity "a")
  let ok := r < c ∧ c ≠ 3
  let fine : Bool := r < c
  IO.println s!"{fine == (c > r)} {if fine ∧ ok then 1 else 0} {!(r > c)} {max 1 k}"
  let total := (List.range 4).foldl (init := 0) fun acc i => acc + i * i
  IO.println (total - 20)
