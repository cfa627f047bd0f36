-- Each way to keep a call from becoming a constant. A ticket that repeats was computed once.
initialize issued : IO.Ref Nat ← IO.mkRef 0

@[noinline] unsafe def ticket (step : Nat) : Nat :=
  if step == 0 then 0 else unsafeBaseIO (issued.modifyGet fun n => (n + step, n + step))

@[noinline] unsafe def extracted (n : Nat) := n + ticket 1

set_option compiler.extract_closed false in
@[noinline] unsafe def byOption (n : Nat) := n + ticket 2

@[noinline] unsafe def byHelper (n : Nat) := n + take 3
where @[never_extract, noinline] take (step : Nat) : Nat := ticket step

attribute [never_extract] ticket
@[noinline] unsafe def byLateAttribute (n : Nat) := n + ticket 4

unsafe def main (args : List String) : IO Unit := do
  for f in [extracted, byOption, byHelper, byLateAttribute] do
    let first ← IO.lazyPure fun _ => f args.length
    let second ← IO.lazyPure fun _ => f (args.length + 1) - 1
    IO.println (if first == second then "once" else "each time")
