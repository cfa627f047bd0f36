-- Tasks that write to one file never tear each other's lines, short or long.
def main : IO Unit := IO.FS.withTempFile fun handle path => do
  let tasks : List (Task _) ← ['a', 'b', 'c', 'd'].mapM fun letter => IO.asTask do
    for i in [0:200] do handle.putStrLn ("".pushn letter (if i % 20 == 0 then 9000 + i else i + 1))
  for task in tasks do IO.ofExcept task.get
  handle.flush
  let lines ← IO.FS.lines path
  IO.println s!"{lines.size} lines, {lines.countP fun line => line.any (· != line.front)} torn"
