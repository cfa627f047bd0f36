-- A call marked `@[never_extract]` does not become a constant, so tickets do not repeat.
initialize issued : IO.Ref Nat ← IO.mkRef 0

@[never_extract, noinline] unsafe def ticket (step : Nat) : Nat :=
  if step == 0 then 0 else unsafeBaseIO (issued.modifyGet fun n => (n + step, n + step))

unsafe def main : IO Unit := do
  for _ in [0:3] do
    IO.println s!"{ticket 1} {ticket 10}"
