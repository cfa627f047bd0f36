-- A `let` runs only in the branch that uses it. Each line shows a result, and a label for each call that ran.
initialize runs : IO.Ref (Array String) ← IO.mkRef #[]

@[noinline] unsafe def noteRun (label : String) (n : Nat) : Nat :=
  unsafeBaseIO (runs.modify (·.push label) *> pure (n + 1))

@[implemented_by noteRun] opaque work (label : String) (n : Nat) : Nat

@[noinline] def odd (n : Nat) : Bool := n % 2 == 1

@[noinline] def twice (f : Nat → Nat) (n : Nat) : Nat := f n + f (n + 1)

def report (result : Nat) : IO Unit := do
  let labels := (← runs.swap #[]).qsort (· < ·)
  IO.println s!"{result} {labels.toList}"

@[noinline] def beforeCall (n : Nat) := let x := work "call" n; let y := x * 2; if odd n then y else 0
@[noinline] def inOperand (n : Nat) := let x := work "operand" n; (if odd n then x else 7) + 1
@[noinline] def twoOfThree (n : Nat) := let x := work "arms" n; match n % 3 with | 0 => 5 | 1 => x | _ => x + 1
@[noinline] def inLambda (n : Nat) := let x := work "lambda" n; if odd n then twice (· + x) n else 0
@[noinline] def ofPair (n : Nat) := let p := (work "first" n, work "second" n); if odd n then p.1 else p.2
@[noinline] def ofFold (n : Nat) := let x := (List.range (n + 1)).foldl (fun _ i => work "fold" i) 0; if odd n then x else 0

@[noinline] def asDefault (n : Nat) := #[3].getD n (work "default" n)

@[noinline] def inOption (n : Nat) : Option Nat := do
  let x := work "option" n
  let half ← if odd n then some (n / 2) else none
  return x + half

@[noinline] def mayFail (n : Nat) : IO Unit := unless odd n do throw (.userError "even")

@[noinline] def pastEffects (n : Nat) : IO Nat := do
  let x := work "effects" n
  IO.print "["
  mayFail n
  IO.print "]"
  return x

@[noinline] def isLimit (limits : Array Nat) (n : Nat) : Bool := limits.any (· == n)

partial def search (limits : Array Nat) (n : Nat) : Nat :=
  let later := search limits (n + 1)
  if isLimit limits n then n else later

-- The read stays above the update, or each turn would copy the array.
@[noinline] def total (a : Array Nat) (i : Nat) : Nat := a[i]! + a[0]!
@[noinline] def bump (a : Array Nat) (i : Nat) : Array Nat := a.modify i (· + 1)

def sweep (a : Array Nat) (sum : Nat) : Nat → Nat
  | 0 => sum
  | i + 1 =>
    let before := total a i
    let a := bump a i
    if odd (a[i]! + i) then sweep a (sum + before) i else sweep a sum i

def main (args : List String) : IO Unit := do
  for n in [args.length, args.length + 1] do
    for f in [beforeCall, inOperand, twoOfThree, inLambda, ofPair, ofFold, asDefault, (inOption · |>.getD 0)] do
      report (f n)
    report (← try pastEffects n catch _ => pure 0)
  report (search #[9, 4] args.length)
  report (sweep (.replicate (400000 + args.length) 1) 0 400000)
