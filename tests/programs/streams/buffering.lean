-- What of a file's text has reached the system after each write, and how reads and writes share a position.
def main : IO Unit := do
  let path : System.FilePath := "file"
  let output ← IO.FS.Handle.mk path .write
  for size in [10, 4000, 86, 1, 4094, 3, 5000, 20000, 0, 3000000, 7] do
    output.putStr ("".pushn 'x' size)
    IO.print s!"{(← path.metadata).byteSize} "
  output.flush
  IO.println (← path.metadata).byteSize

  let input ← IO.FS.Handle.mk path .read
  for size in [0, 5, 20000, 16384, 2000000, 50000000, 1] do IO.print s!"{(← input.read size).size} "
  IO.println s!"{(← (input.putStr "x").toBaseIO).toBool} {(← (output.read 1).toBaseIO).toBool}"

  let text := String.join ((List.range 30000).map fun i => s!"line {i}\n")
  IO.FS.writeFile path text
  let both ← IO.FS.Handle.mk path .readWrite
  IO.print (← both.getLine)
  both.putStr "LINE"
  IO.print (← both.getLine)
  IO.println ((← both.read 100000).toList == (text.toUTF8.extract 14 100014).toList)
  both.rewind
  IO.println (String.fromUTF8! (← both.read 20))
  IO.FS.removeFile path

  for size in [0, 1, 300, 2000000] do IO.print s!"{(← IO.getRandomBytes size).size} "
  IO.println ((← IO.getRandomBytes 300).toList.drop 268 != List.replicate 32 0)
