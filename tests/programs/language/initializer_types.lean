/-! An initializer runs once and in its turn, however little its value says and whether or not it is read. -/

structure Marker where
  deriving Inhabited
structure Wrapper where
  unit : Unit
  deriving Inhabited
structure Point where
  x : Float
  y : Float
  deriving Inhabited

def announce (name : String) (value : α) : IO α := do
  IO.println name
  return value

initialize IO.println "anonymous"
initialize unit : Unit ← announce "unit" ()
initialize units : Unit × Unit ← announce "units" ((), ())
initialize marker : Marker ← announce "marker" {}
initialize wrapper : Wrapper ← announce "wrapper" ⟨()⟩
initialize flag : Bool ← announce "flag" true
initialize point : Point ← announce "point" ⟨1, 2⟩
initialize nothing : Option Nat ← announce "nothing" none
initialize small : Fin 1 ← announce "small" 0

def main : IO Unit := do
  IO.println "main"
  IO.println (flag, point.y)
