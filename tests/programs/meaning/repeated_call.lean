-- A recursive call that is written twice is evaluated once, or this would take exponential time.
def largest : List Nat → Nat
  | [] => 0
  | x :: rest => if x > largest rest then x else largest rest

def main (args : List String) : IO Unit :=
  IO.println (largest (List.range (60 + args.length)))
