-- A recursion in a monad of the program's own, which is a structure and can fail but never does.
-- Arguments: the depth, and perhaps `built`.
structure Action (α : Type) where
  run : Nat → Except String (α × Nat)

instance : Inhabited (Action α) := ⟨⟨fun _ => .error ""⟩⟩

instance : Monad Action where
  pure value := ⟨fun state => .ok (value, state)⟩
  bind action next := ⟨fun state => action.run state >>= fun (value, state) => (next value).run state⟩

partial def visit (depth : Nat) : Action Nat where
  run state :=
    if depth == 0 then .ok (state % 3, state + 1)
    else (do return (← visit (depth - 1)) + (← visit (depth - 1))).run state

/-- The same, but it builds each action before that runs. -/
def build : Nat → Action Nat
  | 0 => ⟨fun state => .ok (state % 3, state + 1)⟩
  | depth + 1 => return (← build depth) + (← build depth)

def main (args : List String) : IO Unit :=
  let depth := args[0]!.toNat!
  IO.println (if args.contains "built" then (build depth).run 0 else (visit depth).run 0).toOption
