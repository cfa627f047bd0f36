-- When a token's callbacks run, in which order, and what they see.
def say (text : String) : BaseIO Unit := discard (IO.println text).toBaseIO

@[noinline] def order : IO Unit := do
  let token ← IO.CancelToken.new
  for i in [0:3] do token.onSet (say s!"callback {i}")
  token.onSet do token.onSet (say "added by a callback"); say "added one"
  token.set
  token.set
  token.onSet do say s!"late, and set: {← token.isSet}"
  say "after the late one"

@[noinline] def setAgainInside : IO Unit := do
  let token ← IO.CancelToken.new
  token.onSet do say s!"the earlier sees {← token.isSet}"
  token.onSet do token.set; say s!"the later sees {← token.isSet}"
  token.set

@[noinline] def onlyPolled : IO Unit := do
  let token ← IO.CancelToken.new
  token.onSet (say "the token has died")
  for i in [0:3] do say s!"poll {i}: {← token.isSet}"
  say "no longer polled"

@[noinline] def polledByTask : IO Unit := do
  let token ← IO.CancelToken.new
  let gate : IO.Promise Unit ← IO.Promise.new
  let died : IO.Promise Unit ← IO.Promise.new
  token.onSet (died.resolve ())
  let task ← IO.asTask do
    let _ ← IO.wait gate.result?
    return (← died.isResolved, ← token.isSet)
  gate.resolve ()
  say s!"{← IO.ofExcept task.get}"
  let _ ← IO.wait died.result?

@[noinline] def chained : IO Unit := do
  let parent ← IO.CancelToken.new
  let child ← IO.CancelToken.new
  parent.onSet child.set
  let watcher ← IO.asTask do while !(← child.isSet) do IO.sleep 1
  parent.set
  IO.ofExcept watcher.get
  say s!"{← parent.isSet} {← child.isSet}"

def main : IO Unit := do order; setAgainInside; onlyPolled; polledByTask; chained
