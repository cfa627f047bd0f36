-- Fills a table by dynamic programming, one cell of one row at a time. Argument: side.
def main (args : List String) : IO Unit := do
  let side := args[0]!.toNat!
  let mut table := Array.replicate side (Array.replicate side 1)
  for i in [1:side] do
    for j in [1:side] do
      table := table.set! i (table[i]!.set! j ((table[i - 1]![j]! + table[i]![j - 1]!) % 1000003))
  IO.println table.back!.back!
