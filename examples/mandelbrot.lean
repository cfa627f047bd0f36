-- Draws the Mandelbrot set with a task for each row, and finds roots by Newton's method.

structure Complex where
  re : Float
  im : Float := 0
  deriving Inhabited

namespace Complex
instance : Coe Float Complex := ⟨({ re := · })⟩
instance : OfNat Complex n := ⟨n.toFloat⟩
instance : Add Complex where add a b := ⟨a.re + b.re, a.im + b.im⟩
instance : Sub Complex where sub a b := ⟨a.re - b.re, a.im - b.im⟩
instance : Mul Complex where
  mul | ⟨a, b⟩, ⟨c, d⟩ => ⟨a * c - b * d, a * d + b * c⟩
def normSq (z : Complex) := z.re ^ 2 + z.im ^ 2
instance : Inv Complex := ⟨fun z => ⟨z.re / z.normSq, -z.im / z.normSq⟩⟩
instance : Div Complex := ⟨(· * ·⁻¹)⟩
instance : NatPow Complex := ⟨fun z n => n.repeat (z * ·) 1⟩
instance : ToString Complex where
  toString z := s!"{z.re} {if z.im < 0 then '-' else '+'} {z.im.abs}i"
def polar (r θ : Float) : Complex := ⟨r * θ.cos, r * Float.sin θ⟩
end Complex

def escapeTime (c : Complex) (limit := 200) : Option Nat := go 0 0
where
  go (z : Complex) (n : Nat) :=
    if n ≥ limit then none
    else if z.normSq > 4 then some n
    else go (z * z + c) (n + 1)

def shades := " .:-=+*#%".toList.toArray

def row (width : Nat) (y : Float) : String :=
  .ofList <| (List.range width).map fun i =>
    match escapeTime ⟨-2.1 + 2.8 * i.toFloat / width.toFloat, y⟩ with
    | none => '@'
    | some n => shades.getD (n.log2) '%'

def newton (f f' : Complex → Complex) (z : Complex) : Nat → Complex
  | 0 => z
  | n + 1 => if (f z).normSq < 1e-24 then z else newton f f' (z - f z / f' z) n

def main : IO Unit := do
  let rows := (Array.range 21).map fun j => Task.spawn fun () => row 64 (Float.ofInt (j - 10) / 9)
  rows.forM (IO.println ·.get.trimAsciiEnd)
  let π := 4 * Float.atan 1
  let jobs ← [1, 2, 4].mapM fun (k : Float) => IO.asTask do
    return newton (· ^ 3 - (8.0 : Float)) (3 * · ^ 2) (.polar 1.5 (k * π / 3.1)) 50
  for job in jobs do
    IO.println (← IO.ofExcept job.get)
