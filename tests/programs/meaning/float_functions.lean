-- Each float function gives the same bits for a literal as for a value that only the running program knows.
macro "agree " zero:term:max f:term:max x:term:max : term => `(($f $x).toBits == ($f ($x + $zero)).toBits)
macro "everywhere " zero:term:max f:term:max : term =>
  `(agree $zero $f 0.3 && agree $zero $f 0.75 && agree $zero $f 2 && agree $zero $f 11 && agree $zero $f 27)

open Float in
def doubles (z : Float) : List Bool :=
  [everywhere z sin, everywhere z cos, everywhere z tan, everywhere z asin, everywhere z acos, everywhere z atan,
   everywhere z sinh, everywhere z cosh, everywhere z tanh, everywhere z asinh, everywhere z acosh,
   everywhere z atanh, everywhere z exp, everywhere z exp2, everywhere z log, everywhere z log2,
   everywhere z log10, everywhere z cbrt, everywhere z sqrt, everywhere z (pow 1.7), everywhere z (atan2 1.7)]

open Float32 in
def singles (z : Float32) : List Bool :=
  [everywhere z sin, everywhere z cos, everywhere z tan, everywhere z asin, everywhere z acos, everywhere z atan,
   everywhere z sinh, everywhere z cosh, everywhere z tanh, everywhere z asinh, everywhere z acosh,
   everywhere z atanh, everywhere z exp, everywhere z exp2, everywhere z log, everywhere z log2,
   everywhere z log10, everywhere z cbrt, everywhere z sqrt, everywhere z (pow 1.7), everywhere z (atan2 1.7)]

/-- For how many of 20,000 arguments the two differ. -/
@[inline] def differences (f g : Float → Float) : Nat := Id.run do
  let mut count := 0
  for i in [1:20001] do
    let x := i.toFloat / 997
    if (f x).toBits != (g x).toBits then count := count + 1
  return count

@[noinline] def apart (x : Float) (f : Float → Float) := f x

def main (args : List String) : IO Unit := do
  let z := args.length.toFloat
  IO.println (doubles z)
  IO.println (singles z.toFloat32)
  IO.println [differences (· ^ (2 : Float)) (· ^ (2 + z)), differences (· ^ (-1 : Float)) (· ^ (z - 1)),
    differences (· ^ (0.5 : Float)) (· ^ (0.5 + z)), differences (Float.pow 2) (Float.pow (2 + z)),
    differences (Float.pow 8) (Float.pow (8 + z)), differences (Float.pow 10) (Float.pow (10 + z)),
    differences (fun x => (x.toFloat32.pow 2).toFloat) (fun x => (x.toFloat32.pow (2 + z.toFloat32)).toFloat),
    differences (fun x => x.sin - x.cos) (fun x => apart x Float.sin - (x + z).cos),
    differences (fun x => x * x - 0.1) (fun x => Float.ofBits (x * x).toBits - 0.1)]
  IO.println [(0 / 0 : Float).toBits, (z / z).toBits, (-(z / z)).toBits, (Float.sqrt (-1)).toBits]
  IO.println [(Float.ofBits 0x7ff0000000000001).pow z, (Float32.pow 1 (.ofBits 0x7f800001)).toFloat]
  IO.println ([5000000000, -5000000000].map fun (e : Int) => [(-0.0 : Float), -1.0].map (·.scaleB e))
