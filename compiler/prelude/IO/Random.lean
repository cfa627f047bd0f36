/-! Pseudo-random numbers: L'Ecuyer's combined generator of 1988, which gives Lean's sequence for a seed. -/

class RandomGen (g : Type) where
  range : g → Nat × Nat
  next : g → Nat × g
  split : g → g × g

structure StdGen where
  s1 : Nat
  s2 : Nat

@[inline] private def firstModulus : Nat := 2147483563
@[inline] private def secondModulus : Nat := 2147483399

def stdRange : Nat × Nat := (1, firstModulus - 1)
def mkStdGen (s : Nat := 0) : StdGen :=
  ⟨s % (firstModulus - 1) + 1, s / (firstModulus - 1) % (secondModulus - 1) + 1⟩

def stdNext (g : StdGen) : Nat × StdGen :=
  let s1 := g.s1 * 40014 % firstModulus
  let s2 := g.s2 * 40692 % secondModulus
  (if s2 < s1 then s1 - s2 else s1 + (firstModulus - 1) - s2, ⟨s1, s2⟩)

def stdSplit (g : StdGen) : StdGen × StdGen :=
  let next := (stdNext g).2
  (⟨g.s1 % (firstModulus - 1) + 1, next.s2⟩, ⟨next.s1, if g.s2 = 1 then secondModulus - 1 else g.s2 - 1⟩)

instance : Inhabited StdGen := ⟨mkStdGen⟩
instance : Repr StdGen := ⟨fun g _ => .text s!"⟨{g.s1}, {g.s2}⟩"⟩
instance : RandomGen StdGen := ⟨fun _ => stdRange, stdNext, stdSplit⟩

/-- Draws digits in the generator's base until they cover `wanted` values. -/
private def drawDigits [RandomGen gen] (least base wanted value : Nat) (g : gen) : Nat × gen :=
  if wanted = 0 then (value, g)
  else
    let (digit, g) := RandomGen.next g
    drawDigits least base (wanted / base - 1) (value * base + (digit - least)) g

/-- Draws from a thousand times the interval, which keeps the bias of the remainder small. -/
def randNat [RandomGen gen] (g : gen) (lo hi : Nat) : Nat × gen :=
  let (least, greatest) := RandomGen.range g
  let count := max lo hi - min lo hi + 1
  let (value, g) := drawDigits least (greatest - least + 1) (1000 * count) 0 g
  (min lo hi + value % count, g)

def randBool [RandomGen gen] (g : gen) : Bool × gen := let (value, g) := randNat g 0 1; (value == 1, g)

@[noinline] def IO.stdGenRef : IO.Ref StdGen := unsafeBaseIO do IO.mkRef (mkStdGen (← IO.randomWord).toNat)
def IO.setRandSeed (n : Nat) : BaseIO Unit := IO.stdGenRef.set (mkStdGen n)
def IO.rand (lo hi : Nat) : BaseIO Nat := IO.stdGenRef.modifyGet (randNat · lo hi)
