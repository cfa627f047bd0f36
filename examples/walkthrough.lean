def double : List Nat → List Nat
  | [] => []
  | x :: rest => 2 * x :: double rest

def total : List Nat → Nat → Nat
  | [], sum => sum
  | x :: rest, sum => total rest (sum + x)

def main (args : List String) : IO Unit :=
  IO.println (total (double (args.map String.length)) 0)
