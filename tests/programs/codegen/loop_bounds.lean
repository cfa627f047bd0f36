/-! Loops whose tests are made once, before them, on both sides of each test. -/

@[noinline] def sumAt (xs : Array UInt32) (start stop step scale shift back : Nat) : UInt32 := Id.run do
  let mut sum := 0
  let mut i := start
  while i < stop do
    sum := sum * 3 + xs.getD (i * scale + shift - back) 1000
    i := i + step
  return sum

@[noinline] def mirrored (xs : Array Float) (stop : Nat) : Array Float := Id.run do
  let mut ys := xs
  for i in [0:stop] do ys := ys.setIfInBounds i (xs.getD (xs.size - 1 - i) (-1) + ys.getD (i / 2) 0)
  return ys

@[noinline] def prefixSums (xs : Array Nat) : Array Nat := Id.run do
  let mut xs := xs
  for i in [1:xs.size] do xs := xs.set! i (xs[i - 1]! * 1000003 + xs[i]!)
  return xs

/-- It pushes twice in some turns, reads the size, and may end early. -/
@[noinline] def grown (room count last : Nat) : Array (UInt8 × String) := Id.run do
  let mut out := Array.emptyWithCapacity room
  for i in [0:count] do
    if i == last then break
    out := out.push (out.size.toUInt8, "a")
    if i % 3 == 0 then out := out.push (i.toUInt8, "b")
  return out

/-- The pushed number outgrows a word on the way, so the loop is left in mid-turn. -/
@[noinline] def powers (count : Nat) : Array Nat := Id.run do
  let mut out := Array.emptyWithCapacity (2 * count)
  let mut p := 1
  for i in [0:count] do
    out := out.push i
    p := p * 1000
    out := out.push p
  return out

@[noinline] def column (rows : Array (Array UInt8)) (i count : Nat) : Nat := Id.run do
  let mut sum := 0
  for j in [0:count] do sum := sum + ((rows.getD i #[]).getD j 7).toNat
  return sum

@[noinline] def swapped (a b : Array UInt8) (count : Nat) : Array UInt8 × Array UInt8 := Id.run do
  let mut a := a
  let mut b := b
  for i in [0:count] do (a, b) := (b, a.setIfInBounds i (b.getD i 9 + 1))
  return (a, b)

@[noinline] def history (xs : Array UInt8) : List (Array UInt8) := Id.run do
  let mut xs := xs
  let mut seen := []
  for i in [0:xs.size] do
    xs := xs.set! i 0
    seen := xs :: seen
  return seen

@[noinline] def downwards (xs : Array Nat) : Nat → Nat → Nat
  | 0, sum => sum
  | i + 1, sum => downwards xs i (sum * 2 + xs.getD i 5)

def report (extra : Nat) : List String := Id.run do
  let words := (Array.range (20 + extra)).map (·.toUInt32 + 1)
  let floats := (Array.range (6 + extra)).map (·.toFloat)
  let bytes := (Array.range (4 + extra)).map (·.toUInt8)
  let mut lines := []
  for (start, stop) in [(0, 0), (0, 20), (0, 21), (19, 20), (25, 3), (2 ^ 62 - 2, 2 ^ 62 + 1), (2 ^ 63 - 2, 2 ^ 63 + 2)] do
    lines := lines ++ [toString <| [(1, 1, 0, 0), (3, 1, 1, 0), (2, 1, 1, 0), (1, 2, 0, 0), (1, 1, 0, 1), (1, 0, 5, 2), (1, 2 ^ 61, 0, 0)].map
      fun (step, scale, shift, back) => sumAt words start stop step scale shift back]
  return lines ++ [0, 5, 6, 7].map (toString <| mirrored floats ·) ++ [toString floats]
    ++ [toString (prefixSums (Array.range (7 + extra))), toString (powers (9 + extra))]
    ++ [(0, 5, 9), (9, 5, 9), (10, 5, 9), (10, 5, 3), (10, 0, 0)].map (fun (room, count, last) => toString (grown room count last))
    ++ [toString <| [(0, 4), (0, 5), (1, 1), (2, 2)].map fun (i, count) => column #[bytes, #[]] i count]
    ++ [toString (swapped bytes bytes 4), toString (swapped (bytes.push 1) (bytes.map (· * 2)) 6), toString (history bytes)]
    ++ [toString <| [0, 4, 5].map (downwards (Array.range (4 + extra)) · 0)]
    ++ [toString ((prefixSums (Array.replicate (3000 + extra) 0)).size, (grown 9000 3000 2500).size, sumAt words 0 5000 1 0 3 0)]

def main (args : List String) : IO Unit := do
  (report args.length).forM IO.println
  -- A program with tasks runs its loops in strips.
  IO.println ((Task.spawn fun _ => report (args.length * 2)).get == report args.length)
