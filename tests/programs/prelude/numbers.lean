-- Numbers at the edges of their representations.
import Std.Data.Iterators

def put (parts : List String) : IO Unit := IO.println (" ".intercalate parts)

def nats : List Nat := [0, 1, 2, 10, 255, 2 ^ 32, 2 ^ 62 - 1, 2 ^ 62, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64 + 3, 10 ^ 30]
def ints : List Int := [0, 1, -1, 7, -7, 2 ^ 62 - 1, 2 ^ 62, -2 ^ 62, -2 ^ 62 - 1, -2 ^ 63, 2 ^ 64 + 3, -10 ^ 30]

def naturals : IO Unit := do
  for a in nats do
    put [s!"{a}: {a.log2} {a.sqrt} {a.pred} {a.nextPowerOfTwo} {a.testBit 1} {hash a} {(a : Int)} {Int.negSucc a}",
      s!"{a.toFloat} {a.toFloat32} {a ^ 0} {a ^ 2} {a ^ 3} {a <<< 1} {a <<< 70} {1 ^ (a % 999)} {a.toUInt16} {a.toInt8}",
      s!"{String.ofList (Nat.toDigits 16 a)} {a.toSuperscriptString} {a.toSubscriptString} {repr a}"]
    for b in nats do
      put ([a + b, a - b, a * b, a / b, a % b, a &&& b, a ||| b, a ^^^ b, a >>> min b 200, a.gcd b, a.lcm b].map toString
        ++ [reprStr (compare a b), toString (a == b), toString (decide (a ∣ b))])
  put [s!"{Nat.toDigits 1 3} {Nat.toDigits 0 3} {Nat.toDigits 20 19} {Nat.repeat (· * 2) 5 1}",
    s!"{Nat.fold 4 (fun i _ l => i :: l) []} {Nat.foldRev 4 (fun i _ l => i :: l) []} {Nat.any 3 fun i _ => i == 2}"]

def integers : IO Unit := do
  for a in ints do
    put [s!"{a}: {-a} {~~~a} {a.natAbs} {a.toNat} {a.toNat?} {a.sign} {hash a} {a ^ 3} {a >>> 1} {a >>> 63} {a <<< 3}",
      s!"{a.bmod 10} {a.bdiv 10} {a.bmod 0} {a.toInt8} {a.toInt64} {UInt32.ofInt a} {Int16.ofIntClamp a}",
      s!"{Float.ofInt a} {repr (some a)}"]
    for b in ints do
      put ([a + b, a - b, a * b, a / b, a % b, a.tdiv b, a.tmod b, a.fdiv b, a.fmod b, a.gcd b].map toString
        ++ [reprStr (compare a b), toString (a == b)])

def table [ToString α] [Add α] [Sub α] [Mul α] [Div α] [Mod α] [ShiftLeft α] [ShiftRight α] [XorOp α] [Neg α]
    [Complement α] [Max α] [Pow α Nat] [Hashable α] (values : List α) : IO Unit := do
  for a in values do
    put ([-a, ~~~a, a ^ 5].map toString ++ [toString (hash a)])
    for b in values do
      put ([a + b, a - b, a * b, a / b, a % b, a <<< b, a >>> b, a ^^^ b, max a b].map toString)

def fixedWidth : IO Unit := do
  table ([0, 1, 17, 65535] : List UInt16)
  table ([0, 1, -1, 9, -9, 127, -128] : List Int8)
  table ([0, -1, 65, Int64.maxValue, Int64.minValue] : List Int64)
  for a in ([0, -1, 300, -32768] : List Int16) do
    put [s!"{a.toInt8} {a.toInt64} {a.toUInt16} {a.abs} {a.toNatClampNeg} {a.toFloat} {repr (some a)}"]
  put [s!"{UInt8.ofNatClamp 300} {(200 : UInt8).toInt8} {(5 : USize) - 6} {(0 : UInt32).log2} {true.toUInt8} {mixHash 1 2}"]
  let i : Fin 5 := 3
  put [s!"{i + 4} {i - 4} {i * i} {-i} {i / 2} {i.rev} {i.succ} {i ||| 4} {i <<< 1} {Fin.foldr 3 (· :: ·) []}"]

def floats : IO Unit := do
  for x in ([0, -0.0, 0.5, -1.5, 127.9, -129, 3e9, 1e19, -1e19, 5e-324, 1 / 0, -1 / 0, 0 / 0] : List Float) do
    put [s!"{x}: {x.toInt8} {x.toInt32} {x.toInt64} {x.toUInt16} {x.toUSize} {x.frExp} {x.scaleB 3} {x.toBits}",
      s!"{x.toFloat32} {x.toFloat32.toBits} {x.isInf} {x.isFinite} {x.cbrt} {x.tanh} {x.log10} {repr (some x)}"]
  put [s!"{(0.1 : Float32) + 0.2} {((1 : Float32) / 3).toFloat.toBits} {Float.ofBits 0x400921FB54442D18}",
    s!"{(Float.ofScientific 123456789012345678901234567890 true 25).toBits} {(2 : Float32) ^ (0.5 : Float32)}"]

def random : IO Unit := do
  for seed in [0, 42, 2 ^ 70] do
    let g := mkStdGen seed
    put [s!"{repr (stdSplit g)} {(randBool g).1}"]
    IO.setRandSeed seed
    for (lo, hi) in [(0, 0), (0, 1), (1, 6), (100, 3), (0, 10 ^ 7), (0, 10 ^ 20), (0, 2147483), (0, 2 ^ 64)] do
      IO.print s!"{← IO.rand lo hi} "
    IO.println ""

def ranges : IO Unit := do
  put [s!"{(2...5).toList} {(2...=5).toArray} {(2<...5).toList} {(2<...=5).size} {(*...3).toList} {(*...=3).toList}",
    s!"{(5...2).isEmpty} {((-2 : Int)...2).toList} {((250 : UInt8)...*).toList} {('a'...='e').toList}",
    s!"{((*...*) : Std.Rii (Fin 3)).toList} {decide (5 ∈ 2...5)} {decide (5 ∈ 2...=5)} {[1:10:4].size}",
    s!"{((1...*).iter.map (· * 3) |>.filter (· % 2 == 0) |>.take 3).toList} {((0...10).iter.stepSize 4).toList}",
    s!"{((0...9).iter.drop 2 |>.takeWhile (· < 6) |>.zip #['a', 'b'].iter).toArray}",
    s!"{((1...4).iter.flatMap fun n => (0...n).iter).toList} {(1...=4).iter.fold (· * ·) 1}"]
  for i in (253 : UInt8)...=255 do IO.print s!"{i} "
  for i in 7...20, c in ['x', 'y'] do IO.print s!"{i}{c} "
  IO.println ""

def main : IO Unit := do
  naturals
  integers
  fixedWidth
  floats
  random
  ranges
