-- Calls handlers from a table. They are written for any monad, and run in a state monad. Argument: calls.
def add [Monad m] [MonadState Nat m] (n : Nat) : m Unit := modify (· + n)
def halve [Monad m] [MonadState Nat m] (n : Nat) : m Unit := modify fun state => (state + n) / 2

@[noinline] def handlers (n : Nat) : Array (Nat → StateM Nat Unit) := (Array.replicate (n % 3 + 1) add).push halve

def main (args : List String) : IO Unit := do
  let calls := args[0]!.toNat!
  let table := handlers calls
  IO.println ((calls.forM fun i _ => table[i % table.size]! i).run 0).run.2
