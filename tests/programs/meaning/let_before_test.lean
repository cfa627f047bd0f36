-- A `let` that only one branch uses is evaluated only there, also when the test is a call, or this search would never end.
def digitSum (n : Nat) : Nat := if n < 10 then n else n % 10 + digitSum (n / 10)

partial def firstWithSum (wanted n : Nat) : Nat :=
  let later := firstWithSum wanted (n + 1)
  if digitSum n == wanted then n else later

def main (args : List String) : IO Unit :=
  IO.println (firstWithSum 20 args.length)
