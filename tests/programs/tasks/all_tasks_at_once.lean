-- Tasks that only compute, but often read a shared reference, are not started faster than they finish.
def main : IO Unit := do
  let scale ← IO.mkRef 3
  let gauge ← IO.mkRef (0, 0)
  let jobs ← (List.range 400).mapM fun job => IO.asTask do
    gauge.modify fun (now, most) => (now + 1, max most (now + 1))
    let mut sum := job
    for step in [0:100000] do
      sum := sum + step * (← scale.get)
    gauge.modify fun (now, most) => (now - 1, most)
    return sum
  let mut total := 0
  for job in jobs do total := total + (← IO.ofExcept (← IO.wait job))
  IO.println s!"{total}; under half were under way at once: {decide ((← gauge.get).2 < 200)}"
