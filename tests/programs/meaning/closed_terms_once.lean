-- A closed term runs once, unless the source says otherwise. Each line shows a result, and a label for each call that ran.
import Std.Data.HashMap

initialize runs : IO.Ref (Array String) ← IO.mkRef #[]

@[noinline] unsafe def noteRun (label : String) (n : Nat) : Nat :=
  unsafeBaseIO (runs.modify (·.push label) *> pure (n + 1))

@[implemented_by noteRun] opaque work (label : String) (n : Nat) : Nat

@[noinline] def odd (n : Nat) : Bool := n % 2 == 1

@[noinline] def twice (f : Nat → Nat) (n : Nat) : Nat := f n + f (n + 1)

def report (result : Nat) : IO Unit := do
  let labels := (← runs.swap #[]).qsort (· < ·)
  IO.println s!"{result} {labels.toList}"

def table (label : String) (size : Nat) : Array Nat := (Array.range size).map (work label)
@[inline] def lookUp (size n : Nat) : Nat := (table "inline" size)[n]!
@[never_extract, noinline] def marked (n : Nat) : Nat := work "marked" n + 1
@[inline] def viaInline (n : Nat) : Nat := marked n + 1
@[noinline] def viaPlain (n : Nat) : Nat := marked (n + 1) + 1
def plain (k n : Nat) : Nat := (table "plain" k).size + n

@[noinline] def allocating (n : Nat) := (table "read" 2)[n]! + ((table "updated" 2).push n).size
@[noinline] def inlined (n : Nat) := lookUp 3 n
@[noinline] def inTail (_ : Nat) := work "tail" 1
@[noinline] def inTwoPlaces (n : Nat) := work "tail" 1 + n
@[noinline] def ofLoop (n : Nat) := n + Id.run do
  let mut sum := 0
  for i in [0:2] do sum := sum + work "loop" i
  return sum
@[noinline] def ofTask (n : Nat) := (Task.spawn fun _ => work "task" 1).get + n
def sizes : Std.HashMap String Nat := .ofList [("rows", 2)]
@[noinline] def ofLookups (n : Nat) :=
  (table "map" sizes["rows"]!)[n]! + (table "default" (sizes.getD "columns" 1)).size + (table "text" "2".toNat!)[n]!
@[noinline] def neverRun (n : Nat) := if n > 100 then work "never" 1 else n
@[noinline] def large (n : Nat) := Id.run do
  let mut sum := 0
  for i in [0:300000] do sum := sum + (Array.replicate 300000 2)[i]!
  return sum + n

@[noinline] def direct (n : Nat) := marked 1 + marked 1 + n
@[noinline] def throughOthers (n : Nat) := viaInline 1 + viaPlain 1 + n
@[noinline] def withVariable (n : Nat) := plain 1 n

set_option compiler.extract_closed false in
@[noinline] def optedOut (n : Nat) := work "opted out" 1 + n

@[inline] def lookUpFor (n : Nat) : Nat := (table "for caller" 2)[n]!

set_option compiler.extract_closed false in
@[noinline] def callerOptedOut (n : Nat) := lookUpFor n

@[noinline] unsafe def readOnce (n : Nat) := n + unsafeBaseIO (runs.modify (·.push "unsafe") *> pure 1)

unsafe def main (args : List String) : IO Unit := do
  for n in [args.length, args.length + 1] do
    for f in [allocating, inlined, inTail, inTwoPlaces, ofLoop, ofTask, ofLookups, neverRun, large] do
      report (f n)
    for f in [direct, throughOthers, withVariable, optedOut, callerOptedOut, readOnce] do
      report (f n)
