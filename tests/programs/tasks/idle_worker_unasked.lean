-- After many tiny tasks, another one goes to an idle worker although its owner only does big arithmetic.
-- That takes minutes and has no loop, so the task must be published before a primitive. It ends the program.
@[noinline] unsafe def announce (n : Nat) : Nat :=
  match unsafeIO (do IO.println s!"task {n} ran meanwhile"; IO.Process.exit 0 : IO Nat) with
  | .ok n => n
  | .error _ => 0

unsafe def main (args : List String) : IO Unit := do
  let mut odd := args.length
  for n in [0:20000] do
    odd := odd + (Task.spawn fun _ => n % 2).get
  let small ← IO.mkRef (Task.spawn fun _ => announce odd)
  let a := 7 ^ (1500 * odd) * 5 ^ (1500 * odd)
  let b := 11 ^ (1500 * odd) * 3 ^ (1500 * odd)
  IO.println ((a + 1).gcd b + (a + 2).gcd b + (a + 3).gcd b + (a + 4).gcd b + (a + 5).gcd b + (a + 6).gcd b).log2
  IO.println (← small.get).get
