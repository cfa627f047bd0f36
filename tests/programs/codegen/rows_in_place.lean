/-! A row that leaves its table early must never be missed by a reader of that table. -/
abbrev Table := Array (Array Nat)

@[noinline] def put (t : Table) (i j v : Nat) := t.set! i (t[i]!.set! j v)
@[noinline] def putIfThere (t : Table) (i v : Nat) := t.setIfInBounds i ((t.getD i #[]).push v)
@[noinline] def elsewhere (t : Table) (i k : Nat) := t.set! k (t[i]!.push 1)
@[noinline] def readsAfter (t : Table) (i k : Nat) := t.set! i ((t[i]!.push 2).push t[k]!.size)
@[noinline] def keepsBoth (t : Table) (i : Nat) := (t.set! i (t[i]!.push 3), t)
@[noinline] def keepsRow (t : Table) (i : Nat) := (t.set! i (t[i]!.push 4), t[i]!)
@[noinline] def sometimes (t : Table) (i limit : Nat) : Table :=
  let row := t[i]!.push 5
  if row.size > limit then t else t.set! i row
@[noinline] def orNothing (t : Table) (i limit : Nat) : Option Table :=
  let row := t[i]!.push 6
  if row.size > limit then none else some (t.set! i row)
@[noinline] def twoWays (t : Table) (i k : Nat) : Table :=
  let row := t[i]!.push 7
  if row.size % 2 == 0 then t.set! i row else t.set! k row
@[noinline] def twice (t : Table) (i : Nat) : Table × Table :=
  let row := t[i]!.push 8
  (t.set! i row, t.set! i (row.push 9))
@[noinline] def fill (t : Table) (i count : Nat) : Table := Id.run do
  let mut row := t[i]!
  for v in [0:count] do row := row.push v
  return t.set! i row
@[noinline] def versions (t : Table) (i count : Nat) : List Table :=
  (List.range count).map fun v => t.set! i (t[i]!.push v)
@[noinline] def deep (c : Array Table) (i j k v : Nat) := c.set! i (c[i]!.set! j (c[i]![j]!.set! k v))

def main (args : List String) : IO Unit := do
  for i in [0:3] do
    for k in [0:2] do
      let fresh (_ : Unit) : IO Table := IO.lazyPure fun _ => #[#[args.length], #[i, k], #[]]
      IO.println (putIfThere (← fresh ()) (i + k) 1, elsewhere (← fresh ()) i k, readsAfter (← fresh ()) i k)
      IO.println (keepsBoth (← fresh ()) i, keepsRow (← fresh ()) i, twice (← fresh ()) i)
      IO.println (sometimes (← fresh ()) i (k + 1), orNothing (← fresh ()) i (k + 1), twoWays (← fresh ()) i k)
      IO.println (fill (← fresh ()) i k, versions (← fresh ()) i 2, deep #[← fresh (), ← fresh ()] k 1 k i)
      let shared ← fresh ()
      IO.println (put shared 1 k 9, put (← fresh ()) 1 k 9, shared)
