-- Inlining a call with a literal argument makes no constant of a lazy stream, which would keep every cell.
inductive Flow where
  | stop
  | next (value : Nat) (rest : Thunk Flow)

instance : Inhabited Flow := ⟨.stop⟩

@[noinline] partial def counting (n : Nat) : Flow := .next n (.mk fun _ => counting (n + 1))

def addUp : Nat → Flow → Nat → Nat
  | left + 1, .next value rest, sum => addUp left rest.get (sum + value)
  | _, _, sum => sum

def series (start count : Nat) : Nat := addUp count (counting start) 0

def peakMegabytes : IO Nat := do
  let line := (← IO.FS.lines "/proc/self/status").find? (·.startsWith "VmHWM")
  return (String.ofList ((line.getD "0").toList.filter Char.isDigit)).toNat! / 1024

def main (args : List String) : IO Unit := do
  for count in [10, 6000000 + args.length] do
    IO.println (series 1 count)
  IO.println s!"under 100 MB: {decide ((← peakMegabytes) < 100)}"
