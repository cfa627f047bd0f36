/-! Calls C in each way that Lean can with scalars. The same two files build under Lean. -/
inductive Colour | red | green | blue
  deriving Repr, Inhabited

structure Metres where
  value : Float
  deriving Inhabited

@[extern "mix"] opaque mix (a : UInt8) (b : UInt16) (c : UInt32) (d : UInt64) (e : USize) : UInt64
@[extern "cbrt"] opaque cubeRoot (x : Float) : Float
@[extern "halve"] opaque halve (x : Float32) : Float32
@[extern "negate"] opaque negate (x : Int32) : Int32
@[extern "is_vowel"] opaque isVowel (c : Char) (wantsY : Bool) : Bool
@[extern "next_colour"] opaque Colour.next (colour : Colour) : Colour
@[extern "twice_as_far"] opaque twiceAsFar (length : Metres) : Metres
@[extern "divide"] opaque divide (a b : UInt32) (h : b ≠ 0) : UInt32
@[extern "answer"] opaque answer : Unit → UInt32
@[extern c "linked"] def linked (x : UInt32) : UInt32 := x
@[extern "tick"] opaque tick : BaseIO UInt32
@[extern "reset"] opaque reset (to : UInt32) : IO Unit
@[extern "checked_root"] opaque checkedRoot (x : Float) : IO Float
@[extern "square_in_c"] opaque squareInC (x : UInt32) : UInt32
@[export lean_product] def product (a b : UInt32) : UInt32 := a * b

def main : IO Unit := do
  IO.println (mix 1 2 3 4 5, cubeRoot 27, halve 3, negate 5, isVowel 'y' true, isVowel 'y' false)
  IO.println (repr Colour.blue.next, (twiceAsFar ⟨1.5⟩).value, divide 7 2 (by decide), answer ())
  IO.println (linked 1, squareInC 12)
  reset 10
  for _ in [0:100] do discard tick
  IO.println (← tick)
  IO.println (← checkedRoot 2.25)
  try discard (checkedRoot (-1)) catch error => IO.println s!"caught: {error}"
