-- Flat values of every shape pass through cells, arrays, closures, constants, tasks and references,
-- and closures are applied to fewer, as many and more arguments than their functions take.
structure Mixed where
  flag : Bool
  name : String
  ratio : Float
  small : UInt16
  count : Nat
  deriving Inhabited

inductive Shape where
  | point
  | circle (r : Float)
  | label (text : String) (size : UInt8)

structure Wide where
  (a b c d e : List Nat)
  x : Float

inductive Rose where
  | mk (value : Option Mixed) (children : List (UInt8 × Rose))

def Mixed.show (m : Mixed) : String := s!"{m.flag} {m.name} {m.ratio} {m.small} {m.count}"

def Shape.show : Shape → String
  | .point => "point"
  | .circle r => s!"circle {r}"
  | .label text size => s!"label {text} {size}"

partial def Rose.show : Rose → String
  | .mk value children => s!"({value.map Mixed.show} {children.map fun (k, r) => s!"{k}:{r.show}"})"

def shapes : Array Shape := #[.point, .circle 1.5, .label "a\"b\\c??/\n\x00é" 3]
def computed : Mixed × Shape := ({ flag := true, name := toString 12, ratio := 0.5, small := 9, count := 2 ^ 70 }, .circle 2)

@[noinline] def Wide.grow (w : Wide) (n : Nat) : Wide := { w with c := n :: w.c, x := w.x + 1 }
@[noinline] def three (m : Mixed) (s : Shape) (x : Float) : String := s!"{m.name} {s.show} {x}"
@[noinline] def staged (m : Mixed) : Option (Shape → Float → String) :=
  if m.flag then some (three m) else some fun s => let text := s.show; fun x => s!"{text}/{x}"
@[noinline] def callAll (fs : List (Shape → Float → String)) (s : Shape) : List String :=
  fs.map (· s 1) ++ (fs.map (· s)).map (· 2)
@[noinline] def rotate (a b c : Nat) : Nat → List Nat
  | 0 => [a, b, c]
  | n + 1 => rotate b c a n

def main (args : List String) : IO Unit := do
  let n := args.length
  let m : Mixed := { flag := n == 0, name := toString n, ratio := n.toFloat, small := 65535, count := 2 ^ 64 + n }
  let table := (Array.replicate 3 m).modify 1 fun m => { m with name := m.name ++ "!", flag := false }
  IO.println (table.map Mixed.show)
  IO.println (repr (shapes.push (.label m.name 200) |>.map Shape.show))
  IO.println (Rose.mk (some m) [(1, .mk none []), (2, .mk (some computed.1) [])]).show
  let w : Wide := ⟨[n], [], [1], [2], [3], 0⟩
  IO.println s!"{((w.grow 5).grow 6).c} {w.c} {(w.grow 7).x}"
  IO.println (callAll (table.toList.filterMap staged) computed.2)
  IO.println (rotate n 1 2 (n + 4))
  let task := (Task.spawn fun _ => (m, Shape.label m.name 1)).map fun (m, s) => (m.ratio + 1, s.show)
  IO.println s!"{task.get} {task.get.1}"
  let cell ← IO.mkRef (m, (1.5 : Float))
  cell.modify fun (m, x) => ({ m with count := m.count + 1 }, x * 2)
  IO.println s!"{(← cell.get).1.show} {(← cell.get).2}"
