-- Handles, directories and the errors that they report.
open System

def attempt (action : IO Unit) : IO Unit := do
  try action; IO.println "fine" catch e => IO.println e

def handles (dir : FilePath) : IO Unit := do
  let path := dir / "data"
  IO.FS.writeFile path "one\ntwo\nthree"
  let h ← IO.FS.Handle.mk path .readWrite
  IO.println (repr (← h.getLine))
  h.putStr "TWO"
  h.flush
  h.rewind
  IO.println s!"{← h.lines} {repr (← h.getLine)} {← h.read 4} {← h.isTty} {← h.tryLock}"
  let long := String.pushn "" 'é' 20000
  IO.FS.writeFile path (long ++ "\n" ++ long)
  IO.println s!"{(← IO.FS.lines path).map (· == long)} {(← IO.FS.readBinFile path).size} {repr (← path.metadata).type}"
  IO.FS.writeBinFile path ⟨#[97, 255, 98, 10, 195]⟩
  IO.println ((← IO.FS.lines path).map (·.toList.map Char.toNat))
  attempt (discard (IO.FS.withFile path .read (·.readToEnd)))
  attempt (IO.FS.withFile path .read (·.putStr "x"))
  attempt (discard (IO.FS.withFile path .append (·.getLine)))
  attempt (discard (IO.FS.Handle.mk path .writeNew))
  attempt (discard path.readDir)
  attempt (discard (path / "inside").metadata)

def directories (dir : FilePath) : IO Unit := do
  let missing := dir / "missing"
  IO.FS.createDirAll (dir / "a" / "b")
  IO.println ((← dir.walkDir).map toString).qsort
  for action in [discard (IO.FS.readFile dir), discard (IO.FS.Handle.mk dir .write), IO.FS.createDir dir,
      IO.FS.removeDir dir, IO.FS.removeDir missing, IO.FS.removeFile dir, IO.FS.rename missing dir,
      discard (IO.FS.realPath missing), discard (IO.FS.lines missing), IO.FS.writeFile (missing / "x") "",
      IO.FS.createDirAll (dir / "data" / "x")] do
    attempt action
  try IO.FS.writeFile "a\x00b" "" catch e => IO.println (repr (toString e))
  let kept ← IO.FS.withTempFile fun h path => do h.putStr "temporary"; h.flush; IO.println (← IO.FS.readFile path); return path
  IO.println s!"{← kept.pathExists} {← IO.getEnv "NO_SUCH_VARIABLE"} {(← IO.currentDir).isAbsolute}"

def main : IO Unit := do
  let dir : FilePath := "files.scratch"
  IO.FS.createDirAll dir
  try handles dir; directories dir finally IO.FS.removeDirAll dir
  for e in [IO.Error.otherError 1 "Detail", .resourceBusy 2 "Detail", .hardwareFault 3 "Detail", .unexpectedEof,
      .interrupted "f" 4 "Detail", .permissionDenied (some "f") 5 "Detail", .noSuchThing none 6 "Detail"] do
    IO.println e
