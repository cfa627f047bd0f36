import Units
open Units Lean

def lookUp (name : String) : Except String Quantity :=
  table[name]?.getDM (throw s!"unknown unit '{name}'; choose from {table.keys}")

def convert (request : String) : Except String Json := do
  let [amount, source, target] := request.splitOn ":" | throw s!"expected AMOUNT:FROM:TO, got '{request}'"
  let some amount := amount.toNat? | throw s!"'{amount}' is no number"
  let (a, b) := (← lookUp source, ← lookUp target)
  if a.dimension != b.dimension then throw s!"{source} is {repr a.dimension}, but {target} is not"
  return json% {result: $(toString (amount.toFloat * a.factor / b.factor)), unit: $target, dimension: $(b.dimension)}

def main (requests : List String) : IO UInt32 := do
  for request in requests do
    match convert request with
    | .ok answer => IO.println answer.compress
    | .error why => IO.println s!"error: {why}"
  return 0
