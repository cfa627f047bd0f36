-- Equal pure calls run once. Each line shows a result, and a label for each call that ran.
initialize runs : IO.Ref (Array String) ← IO.mkRef #[]

@[noinline] unsafe def noteRun (label : String) (n : Nat) : Nat :=
  unsafeBaseIO (runs.modify (·.push label) *> pure (n + 1))

@[implemented_by noteRun] opaque work (label : String) (n : Nat) : Nat

@[noinline] def odd (n : Nat) : Bool := n % 2 == 1

@[noinline] def twice (f : Nat → Nat) (n : Nat) : Nat := f n + f (n + 1)

def report (result : Nat) : IO Unit := do
  let labels := (← runs.swap #[]).qsort (· < ·)
  IO.println s!"{result} {labels.toList}"

structure Wrapped where
  size : Nat
  items : Array Nat

@[noinline] def wrap (n : Nat) : Wrapped := ⟨work "wrap" n, #[n]⟩
@[inline] def viaInline (n extra : Nat) : Nat := work "inline" n + extra

@[noinline] def inOneTerm (n : Nat) := work "term" (n * 2 + 1) * work "term" (n * 2 + 1)
@[noinline] def afterAnd (n : Nat) := if !odd n && work "and" n > 0 then work "and" n else 0
@[noinline] def inLambda (n : Nat) := work "lambda" n + twice (fun x => twice (· + work "lambda" n) x) n
@[noinline] def ofClosure (f : Nat → Nat) (n : Nat) := f n + f n
@[noinline] def equalLambdas (n : Nat) := twice (work "equal") n + twice (fun x => work "other" x + n) n + twice (fun y => work "other" y + n) n
@[noinline] def fields (n : Nat) := (wrap n).size + ((wrap n).items.push 1).size + ((wrap n).items.push 2).size
@[noinline] def exposed (n : Nat) := viaInline n 1 + viaInline n 2

-- `foldl` has a default argument that names its array again.
@[noinline] def byDefault (n : Nat) := (if odd n then #[n] else #[work "default" n, 2]).foldl (· + ·) 0
@[noinline] def twoTests (n : Nat) :=
  (match n with | 0 => work "match" n | k + 1 => k) * (match n with | 0 => work "match" n | k + 1 => k)

@[noinline] def ofFound (n : Nat) := work "found" #[some 1][n]!.get! + work "found" #[some 1][n]!.get!
@[noinline] def inRun (n : Nat) :=
  (runST fun _ => pure (work "run" n)) + (runST fun _ => pure (work "run" n))

@[noinline] def ofHead (n : Nat) := if work "head" ([n].tail.headD 0) > 0 then work "head" ([n].tail.headD 0) else 0

-- The two pushes are one, or the first would copy the array.
def grow (a : Array Nat) : Nat → Array Nat
  | 0 => a
  | n + 1 => if (a.push n).size > 10000000 then #[] else grow (a.push n) n

@[noinline] def inLoop (n : Nat) : Nat := Id.run do
  let mut total := work "loop" n
  for i in [0:5] do
    if work "loop" n > i then total := total + i
  return total

@[noinline] def inState (n : Nat) : StateT Nat IO Nat := do
  if work "state" (← get) > n then IO.println "above"
  return work "other state" (← get) + work "other state" (← get)

inductive Rose where
  | node (children : List Rose)

partial def Rose.height : Rose → Nat
  | .node children =>
    if children.foldl (fun most c => max most c.height) 0 > 1000 then 0
    else children.foldl (fun most c => max most c.height) 0 + 1

def main (args : List String) : IO Unit := do
  let n := args.length
  for f in [inOneTerm, afterAnd, inLambda, ofClosure (work "closure"), equalLambdas, fields, exposed, byDefault, twoTests, ofFound, inRun, ofHead, inLoop] do
    report (f n)
  report (← (inState n).run' 4)
  report (Nat.repeat (fun below => Rose.node [below]) (80 + n) (.node [])).height
  report (grow #[] (500000 + n)).size
