def main (a : List String) : IO Unit := do
  let mut s := #[a]
  for x in a do
    if x.isEmpty then continue
    s := s.push [x]
  IO.print s.size
