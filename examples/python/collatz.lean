import Parallel

partial def steps (n : UInt64) (count : UInt32 := 0) : UInt32 :=
  if n == 1 then count else steps (if n % 2 == 0 then n / 2 else 3 * n + 1) (count + 1)

@[export collatz_steps] def allSteps (starts : Array UInt64) : IO (Array UInt32) := do
  if starts.contains 0 then throw (IO.userError "0 never reaches 1")
  return Parallel.map steps starts
