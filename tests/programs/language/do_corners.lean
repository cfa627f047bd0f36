-- Jumps and reassignments through nested blocks, loops and handlers, in several monads.

def nestedReturn (early : Bool) : IO Nat := do
  let a ← do
    if early then return 5
    pure 3
  let b ← (do
    if a == 3 then return 10
    pure 20)
  return a + b + (← do if a > 3 then return 7 else pure 100)

def firstSquareAbove (limit : Nat) : Nat := Id.run do
  let mut n := 0
  repeat
    n := n + 1
    if n * n > limit then return n * n

def scopes : IO Unit := do
  let x := "outer"
  let mut count := 0
  do
    let x := "inner"
    count := count + x.length
  if count > 0 then
    let x := "branch"
    count := count + x.length
  let y ← match count with
    | 0 => pure "none"
    | x + 1 => do count := x; pure s!"{x}"
  IO.println s!"{x} {y} {count}"
  if count > 0 then
    let some v := (none : Option Nat) | IO.println "missing"
    IO.println v
  IO.println "after"
  let mut (p, q) := (1, (2 : Int))
  (p, q) ← pure (p + 1, 7)
  ⟨p, _⟩ := (p * 10, ())
  p : Nat := p + 1
  q ← if p > 5 then pure (-q) else pure 0
  _ ← pure 3
  let mut some r := some 4 | return
  r := r + p
  IO.println (p, q, r)

def everyExit (limit : Nat) : ExceptT String (StateM (List String)) Nat := do
  let mut sum := 0
  for i in [0:10] do
    for j in [0:3] do
      let gain ← try
          sum := sum + 1
          if j == 1 then continue
          if i == 2 then break
          if i == 3 then throw "three"
          if i == limit then return sum
          pure 100
        catch e =>
          modify (e :: ·)
          if j == 2 then break
          sum := sum + 1000
          pure 0
        finally
          if i == limit then modify (s!"end {i} {j}" :: ·)
      sum := sum + gain
  throw s!"ran out at {sum}"

def typedHandlers (n : Nat) : ExceptT Nat (ExceptT String IO) String := do
  try
    if n == 0 then throwThe Nat 7
    if n == 1 then throwThe String "text"
    if n == 2 then throwThe IO.Error (.userError "io")
    return "none"
  catch e : Nat => return s!"number {e}"
  catch e : String => return s!"string {e}"
  catch e : IO.Error => return s!"error {e}"

def conditions : StateT Nat IO Unit := do
  let tick : StateT Nat IO Nat := modifyGet fun n => (n, n + 1)
  while (← tick) < 3 do IO.print "w"
  repeat IO.print "r" until (← tick) > 5
  if (← tick) > 0 then IO.print "a" else if (← tick) > 0 then IO.print "b"
  while let 0 ← (· / 10) <$> tick do IO.print "l"
  let mut i := 0
  let items := #[1, 2, 3]
  while h : i < items.size do
    IO.print items[i]
    i := i + 1
  IO.println s!" {← get}"

def total [Monad m] (xs : List (Nat × Nat)) (visit : Nat → m Bool) : m (Option Nat) := do
  let mut sum := 0
  for (a, b) in xs, weight in 1...*, _ in "abc".toList do
    unless ← visit a do return none
    sum := sum + weight * b
  return some sum

def positive (n : Int) : Option Int := do
  assert! n != 99
  if n ≤ 0 then none
  let rec double : Nat → Int | 0 => n | k + 1 => 2 * double k
  have k := 3
  return Int.natAbs (double k)

def main : IO Unit := do
  IO.println (← nestedReturn true, ← nestedReturn false, firstSquareAbove 50)
  scopes
  for limit in [1, 4, 20] do IO.println (repr ((everyExit limit).run.run []).run)
  for n in [0:4] do IO.println (repr (← (typedHandlers n).run.run))
  conditions.run' 0
  let pairs := [(1, 10), (2, 20), (3, 30), (4, 40)]
  IO.println (Id.run (total pairs (pure <| · < 9)), total pairs (some <| · < 2), ← total pairs fun _ => return true)
  IO.println (positive 2, positive 0)
  [1, 2].forM fun n => for k in [0:n] do IO.print k
  [1, 2].forM fun n => unless n == 1 do IO.println n
