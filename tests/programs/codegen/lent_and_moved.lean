-- One list is lent to a call and given to it as well. The callee may not free it while it still reads it.
@[noinline] def evens : List Nat → List Nat
  | [] => []
  | x :: xs => if x % 2 == 0 then x :: evens xs else evens xs

@[noinline] def compare' (kept : @& List Nat) (spent : List Nat) : List Nat :=
  let even := evens spent
  (even.length + kept.length) :: even

def main (args : List String) : IO Unit := do
  let xs := (List.range (9 + args.length)).map (· + 1)
  IO.println (compare' xs xs)
