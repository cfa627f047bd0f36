-- `toParent.x := v` sets one inherited field, and a metaprogram that nothing uses is passed over.
import Lean
open Lean

def unused : MetaM Unit := pure ()

structure Point where
  x : Nat
  y : Nat

structure Pixel extends Point where
  shade : Nat

def main : IO Unit := do
  let pixel : Pixel := { x := 1, y := 2, shade := 3 }
  let moved := { pixel with toPoint.x := 5 }
  IO.println s!"{moved.x} {moved.y} {moved.shade}"
