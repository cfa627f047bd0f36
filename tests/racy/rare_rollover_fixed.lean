-- The page is emptied in one step.
def log (page archive : IO.Ref Nat) (archives : Bool) : IO Unit := do
  for i in [0:1500] do
    page.modify (· + 1)
    if archives && i == 1100 then
      let lines ← page.swap 0
      archive.modify (· + lines)

def main : IO Unit := do
  let page ← IO.mkRef 0
  let archive ← IO.mkRef 0
  let tasks ← (List.range 3).mapM fun i => IO.asTask (log page archive (i == 1))
  for task in tasks do IO.ofExcept task.get
  IO.println ((← page.get) + (← archive.get))
