-- A chain of continuations, each of which updates a whole list, starts when a promise is resolved.
-- Arguments: links, length of the list.
def main (args : List String) : IO Unit := do
  let [links, length] := args.map String.toNat! | throw (.userError "usage: chain LINKS LENGTH")
  let start ← IO.Promise.new (α := List Nat)
  let last ← IO.mkRef start.result!
  for _ in [0:links] do last.modify (·.map (List.map (· + 1)))
  discard <| IO.asTask (start.resolve (List.range length))
  IO.println (← IO.wait (← last.get)).sum
